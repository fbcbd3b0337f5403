import type {MouseEvent} from '../../terminal/keyboard.ts';
import {paneInStripAt} from '../bars/count-strip.tsx';
import {fitColumns} from '../column-widths.ts';
import {viewportIn} from '../cursor.ts';
import {foldKey} from '../panes/agents.tsx';
import {paneScale, stripScale, timeAt} from '../panes/timeline.tsx';
import type {ScreenModel} from '../screen-model.ts';
import {type Changes, type Cursors, type PaneId, paneIds} from '../state.ts';
import {gutter, type Viewport} from '../viewport.ts';
import {seek} from './playback.ts';
import {scrollBy, select} from './selection.ts';
import {sortBy} from './sorting.ts';

const rowsPerNotch = 3;

function viewportAt(
	model: ScreenModel,
	cursors: Cursors,
	{x, y}: MouseEvent,
): Viewport | undefined {
	const area = model
		.layout()
		.bands.flat()
		.find(
			(each) => x >= each.x && x < each.x + each.width && y >= each.y && y < each.y + each.height,
		);
	return area && viewportIn(model, cursors, area.id);
}

/** Scrolls the pane under the pointer, and leaves the focus where it is. */
export function wheel(
	model: ScreenModel,
	cursors: Cursors,
	event: MouseEvent & {type: 'wheel'},
): Changes {
	const viewport = viewportAt(model, cursors, event) ?? viewportIn(model, cursors);
	return scrollBy(viewport, event.direction * rowsPerNotch);
}

/** Focuses the pane, and then selects the row, sorts by the heading or seeks to the time. */
export function click(model: ScreenModel, cursors: Cursors, event: MouseEvent): Changes {
	const {choices} = model;
	const layout = model.layout();
	if (layout.hasTimelineStrip && event.y === model.size.height - 2) {
		const time = timeAt(stripScale(model), event.x);
		return time === undefined ? {} : seek(model, time);
	}
	if (layout.hasCountStrip && event.y === layout.top.length) {
		return {focus: paneInStripAt(model, event.x) ?? choices.focus};
	}
	const viewport = viewportAt(model, cursors, event);
	if (!viewport) return {};
	const {id, showsHeadings, table} = viewport;
	// The timeline under an overlay is only for seeking.
	const mayFocus = model.active === choices.focus && paneIds.includes(id as PaneId);
	const focus = mayFocus ? {focus: id as PaneId} : {};
	const x = event.x - viewport.x - Number(viewport.isBoxed) - gutter;
	const line = event.y - viewport.y - 1;
	if (showsHeadings && line === 0) return {...focus, ...sortAt(model, viewport, x)};
	const row = table.isProse ? undefined : viewport.rows[line - Number(showsHeadings)];
	const time = id === 'timeline' && line >= 0 ? timeAt(paneScale(model), x) : undefined;
	return {
		...focus,
		...(row && select(viewport, row)),
		...(row?.key === foldKey && {showsIdle: !choices.showsIdle}),
		...(time !== undefined && seek(model, time)),
	};
}

/** A second click on a heading reverses the order. */
function sortAt(model: ScreenModel, viewport: Viewport, x: number): Changes {
	const {columns, gap} = fitColumns(viewport);
	let end = 0;
	for (const {column, width} of columns) {
		end += width + gap;
		if (x >= end) continue;
		const isReversed = viewport.sort?.column === column.name && !viewport.sort.isReversed;
		return sortBy(model, viewport.id, {column: column.name, isReversed});
	}
	return {};
}
