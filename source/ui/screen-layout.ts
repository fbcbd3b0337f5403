// Shares the screen's lines between the bars and the panes.
import {clamp} from '../store/numbers.ts';
import {needsYouLines} from './bars/needs-you.ts';
import {topLines} from './bars/top-line.ts';
import {highLimitLines} from './bars/usage-limits.ts';
import {type Layout, layOut, type Request, shapeOf} from './layout.ts';
import type {ScreenModel} from './screen-model.ts';

/** `table` gives a table with all its rows, since what is folded away depends on the layout. */
export function layOutScreen(model: ScreenModel, table: Request['table']): Layout {
	const {active, choices, size} = model;
	const {width, height} = size;
	const shape = shapeOf(size);
	const isStill = model.mode === 'still';
	const alarmLines = {boxes: height >= 30 ? 2 : 1, stack: 3, single: clamp(height - 10, 1, 3)};
	const lines = [
		...topLines(model),
		...needsYouLines(model, isStill ? Infinity : alarmLines[shape]),
		...highLimitLines(model.snapshot, width),
	];
	const top = lines.slice(0, Math.max(0, height - 1));
	const hasCountStrip = shape === 'single' && active === choices.focus && top.length + 2 < height;
	const first = top.length + Number(hasCountStrip);
	const wantsTimeline = !isStill && !model.isLive;
	const alone = active !== choices.focus || choices.isZoomed ? active : undefined;
	const request = {shape, width, top: first, focus: choices.focus, alone, wantsTimeline, table};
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
