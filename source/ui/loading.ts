import {bold, clip, dim, type Line, line, span} from './draw/line.ts';
import type {Size} from './state.ts';

/** The screen while a long log is read. */
export function loadingLines(percent: number, {width, height}: Size): Line[] {
	const length = Math.max(1, Math.min(50, width - 8));
	const filled = Math.floor((percent * length) / 100);
	const bar = [span('█'.repeat(filled), 'accent'), dim('░'.repeat(length - filled))];
	return [
		line(' ', bold('crew-top'), '  Reading'),
		[],
		line(' ', bar, ` ${percent}%`),
		[],
		line(' ', bold('q'), dim(' quit')),
	]
		.slice(0, height)
		.map((each) => clip(each, width));
}
