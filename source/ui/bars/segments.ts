// Fits the pieces of a bar to a width.
import {
	clip,
	joined,
	type Line,
	line,
	spread,
	type Text,
	widthOf,
} from '../../terminal/styled-text.ts';

export type Segment = {
	readonly long: Text;
	/** Used when the long form does not fit. */
	readonly short?: Text;
	/** The lowest is dropped first, or shortened if it can be. A segment with none is never dropped. */
	readonly priority?: number;
	/** It is left out, short form and all, before the bar would take a second line. */
	readonly isOptional?: boolean;
};

const gap = '  ';

/** One line if dropping segments, and then shortening them in order, gives one; else more. */
export function fitSegments(
	left: readonly Segment[],
	right: readonly Segment[],
	width: number,
): Line[] {
	const all = [...left, ...right];
	const optional = all.find(({isOptional}) => isOptional);
	const texts = new Map(all.map((segment) => [segment, segment.long]));
	const priorities = [...new Set(all.flatMap(({priority}) => priority ?? []))].sort();
	const savings = [
		...priorities.map((lowest) => all.filter(({priority}) => priority === lowest)),
		...all.filter(({short}) => short).map((segment) => [segment]),
	];
	const textsOf = (segments: readonly Segment[]): Text[] => segments.map((each) => texts.get(each));
	for (const segments of [[], ...savings]) {
		for (const segment of segments) texts.set(segment, segment.short);
		const start = line(' ', joined(textsOf(left), gap));
		const end = joined(textsOf(right), gap);
		const room = width - widthOf(start) - widthOf(end);
		if (room >= gap.length) return [spread(start, line(end, room > gap.length && ' '), width)];
	}
	if (optional) {
		const without = (segments: readonly Segment[]) => segments.filter((each) => each !== optional);
		return fitSegments(without(left), without(right), width);
	}
	return flow(textsOf(all), gap, width - 1).map((pieces) => line(' ', joined(pieces, gap)));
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
