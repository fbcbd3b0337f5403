import type {MouseEvent} from '../../terminal/keyboard.ts';
import {paneInStripAt} from '../bars/count-strip.tsx';
import {fitColumns} from '../column-widths.ts';
import {foldKey} from '../panes/agents.tsx';
import {paneScale, stripScale, timeAt} from '../panes/timeline.tsx';
import {type Changes, type PaneId, paneIds} from '../state.ts';
import type {ViewModel} from '../view-model.ts';
import {gutter, type Viewport} from '../viewport.ts';
import {seek} from './playback.ts';
import {scrollBy, select} from './selection.ts';
import {sortBy} from './sorting.ts';

const rowsPerNotch = 3;

function viewportAt(model: ViewModel, {x, y}: MouseEvent): Viewport | undefined {
	const area = model.layout.bands
		.flat()
		.find(
			(each) => x >= each.x && x < each.x + each.width && y >= each.y && y < each.y + each.height,
		);
	return area && model.viewport(area.id);
}

/** Scrolls the pane under the pointer, and leaves the focus where it is. */
export function wheel(model: ViewModel, event: MouseEvent & {type: 'wheel'}): Changes {
	const viewport = viewportAt(model, event) ?? model.viewport(model.active);
	return scrollBy(model, viewport, event.direction * rowsPerNotch);
}

/** Focuses the pane, and then selects the row, sorts by the heading or seeks to the time. */
export function click(model: ViewModel, event: MouseEvent): Changes {
	const {scene, state, layout} = model;
	if (layout.hasTimelineStrip && event.y === scene.world.size.height - 2) {
		const time = timeAt(stripScale(scene), event.x);
		return time === undefined ? {} : seek(scene, time);
	}
	if (layout.hasCountStrip && event.y === layout.top.length) {
		return {focus: paneInStripAt(scene, event.x) ?? state.focus};
	}
	const viewport = viewportAt(model, event);
	if (!viewport) return {};
	const {id, showsHeadings, table} = viewport;
	// The timeline under an overlay is only for seeking.
	const mayFocus = model.active === state.focus && paneIds.includes(id as PaneId);
	const focus = mayFocus ? {focus: id as PaneId} : {};
	const x = event.x - viewport.x - Number(viewport.isBoxed) - gutter;
	const line = event.y - viewport.y - 1;
	if (showsHeadings && line === 0) return {...focus, ...sortAt(model, viewport, x)};
	const row = table.isProse ? undefined : viewport.rows[line - Number(showsHeadings)];
	const time = id === 'timeline' && line >= 0 ? timeAt(paneScale(scene), x) : undefined;
	return {
		...focus,
		...(row && select(model, viewport, row)),
		...(row?.key === foldKey && {showsIdle: !state.showsIdle}),
		...(time !== undefined && seek(scene, time)),
	};
}

/** A second click on a heading reverses the order. */
function sortAt(model: ViewModel, viewport: Viewport, x: number): Changes {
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
