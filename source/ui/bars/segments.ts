// Fits the pieces of a bar to a width.
import {clip, joined, type Line, line, spread, type Text, widthOf} from '../draw/line.ts';

export type Segment = {
	readonly long: Text;
	/** Used when the long form does not fit. */
	readonly short?: Text;
	/** The lowest is dropped first. A segment with none is never dropped. */
	readonly priority?: number;
};

const gap = '  ';

/** One line if the segments can be dropped or shortened into it; else they flow onto more. */
export function fitSegments(
	left: readonly Segment[],
	right: readonly Segment[],
	width: number,
): Line[] {
	const priorities = [...left, ...right].flatMap(({priority}) => priority ?? []);
	const forms = [
		...[...new Set(priorities)].sort((a, b) => a - b).map((least) => ({least, isShort: false})),
		{least: Infinity, isShort: false},
		{least: Infinity, isShort: true},
	];
	const textsOf = (
		segments: readonly Segment[],
		{least, isShort}: (typeof forms)[number],
	): Text[] =>
		segments
			.filter(({priority = Infinity}) => priority >= least)
			.map(({long, short = long}) => (isShort ? short : long));
	for (const form of forms) {
		const start = line(' ', joined(textsOf(left, form), gap));
		const end = joined(textsOf(right, form), gap);
		const room = width - widthOf(start) - widthOf(end);
		if (room >= gap.length || (end.length === 0 && room >= 0)) {
			return [spread(start, line(end, room > gap.length && ' '), width)];
		}
	}
	const pieces = textsOf([...left, ...right], {least: Infinity, isShort: true});
	return flow(pieces, gap, width - 1).map((each) => line(' ', joined(each, gap)));
}

/** Deals pieces onto lines, as many as fit on each. The first line may have less room. */
export function flow(
	pieces: readonly Text[],
	separator: string,
	width: number,
	firstWidth = width,
): Line[][] {
	const lines: Line[][] = [];
	let room = 0;
	for (const piece of pieces.map((each) => line(each)).filter((each) => widthOf(each) > 0)) {
		if (lines.length === 0 || widthOf(piece) > room) {
			room = lines.length === 0 ? firstWidth : width;
			lines.push([]);
		}
		lines.at(-1)?.push(clip(piece, room));
		room -= widthOf(piece) + separator.length;
	}
	return lines;
}
