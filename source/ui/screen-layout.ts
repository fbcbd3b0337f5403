// Shares the screen's lines between the bars and the panes.

import {clamp} from '../store/numbers.ts';
import {hostLines} from './bars/hosts.ts';
import {needsYouLines} from './bars/needs-you.ts';
import {topLines} from './bars/top-line.ts';
import {highLimitLines} from './bars/usage-limits.ts';
import {type Layout, layOut, linesInUse, type Request, shapeOf} from './layout.ts';
import type {ScreenModel} from './screen-model.ts';

/** `table` gives a table with all its rows, since what is folded away depends on the layout. */
export function layOutScreen(model: ScreenModel, table: Request['table']): Layout {
	const {active, choices, size, isPeeking} = model;
	const {width, height} = size;
	const shape = shapeOf(size);
	const isStill = model.mode === 'still';
	const wantsTimeline = !isStill && !model.isLive && !isPeeking;
	const alone = active !== choices.focus || choices.isZoomed ? active : undefined;
	const panes = {shape, width, focus: choices.focus, alone, isPeeking, wantsTimeline, table};
	const [above, below] = [
		topLines(model),
		[...hostLines(model), ...highLimitLines(model.snapshot, width)],
	];
	const free = height - above.length - below.length - 1;
	const alarmLines = isStill ? Infinity : linesForAlarms({...panes, top: 0, height: free}, height);
	const top = [...above, ...needsYouLines(model, alarmLines), ...below].slice(
		0,
		Math.max(0, height - 1),
	);
	const hasCountStrip =
		shape === 'single' && active === choices.focus && !isPeeking && top.length + 2 < height;
	const first = top.length + Number(hasCountStrip);
	const request = {...panes, top: first};
	const room = height - first - 1;
	const bands = room > 1 ? layOut({...request, height: room}) : [];
	const hasTimelineStrip =
		wantsTimeline &&
		active !== 'help' &&
		// Time and money need their headings and notes as well as a row.
		room >= (active === 'totals' ? 8 : 5) &&
		!bands.flat().some(({id}) => id === 'timeline');
	if (!hasTimelineStrip) return {top, hasCountStrip, bands, hasTimelineStrip};
	return {top, hasCountStrip, bands: layOut({...request, height: room - 1}), hasTimelineStrip};
}

/** How many lines "needs you" may take. `request` has the room that it shares with the panes. */
function linesForAlarms(request: Request, screenHeight: number): number {
	const {shape, height, alone, isPeeking} = request;
	if (isPeeking || alone === 'help') return 1;
	if (shape === 'single') return clamp(screenHeight - 10, 1, 3);
	if (shape === 'boxes') return screenHeight >= 30 ? 2 : 1;
	// In a side pane it also takes the lines that would otherwise be empty.
	return alone ? 3 : Math.max(3, height - linesInUse(request) - 1);
}
