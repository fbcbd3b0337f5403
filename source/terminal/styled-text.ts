// A *line* is a list of spans, each a text in one tone. Widths are in terminal cells.
import stringWidth from 'string-width';
import {plainText} from '../text/plain.ts';

export type Tone = 'plain' | 'dim' | 'good' | 'warn' | 'bad' | 'ask' | 'accent';

export type Span = {
	readonly text: string;
	readonly width: number;
	readonly tone: Tone;
	readonly weight: 'bold' | 'badge' | undefined;
	/** When its line is too long, it is cut before the line's end is. */
	readonly givesWay?: boolean;
	/** It is cut to its first character, before the span that gives way becomes unreadable. */
	readonly isSecondary?: boolean;
};

export type Line = readonly Span[];

/** What can be made into a line. The falsy ones are left out. */
export type Text = string | Span | false | undefined | readonly Text[];

// Latin, arrows, boxes and blocks take one cell each, and are nearly all that is ever measured.
const narrow = /^[ -~\u00A0-\u00AC\u00AE-\u024F‖…←-↓≠─-▟■▲▶▸▾◆○●]*$/;
// Terminals disagree on the width of emoji that are joined, toned or forced into colour.
const emojiModifiers =
	/\uFE0F|\u20E3|(?<=\p{Extended_Pictographic})\p{Emoji_Modifier}|\u200D\p{Extended_Pictographic}/gu;

/** The only way into a line, so that no text from a log can act on the terminal. */
export function span(raw: string, tone: Tone = 'plain', weight?: Span['weight']): Span {
	if (narrow.test(raw)) return {text: raw, width: raw.length, tone, weight};
	const text = plainText(raw.slice(0, longestText)).replace(emojiModifiers, '');
	return {text, width: stringWidth(text), tone, weight};
}

/** More than any screen shows, and little enough to measure quickly. */
const longestText = 2000;

export const dim = (text: string): Span => span(text, 'dim');

export const bold = (text: string, tone?: Tone): Span => span(text, tone, 'bold');

export const badge = (text: string, tone: Tone): Span => span(` ${text} `, tone, 'badge');

export const spaces = (count: number): Span => span(' '.repeat(Math.max(0, count)));

export function line(...parts: readonly Text[]): Line {
	const spans: Span[] = [];
	gather(parts, spans);
	return spans;
}

function gather(part: Text, spans: Span[]): void {
	if (!part) return;
	if (typeof part === 'string') spans.push(span(part));
	else if ('text' in part) spans.push(part);
	else for (const each of part) gather(each, spans);
}

export function joined(parts: readonly Text[], separator: Text): Line {
	const present = parts.map((part) => line(part)).filter((part) => widthOf(part) > 0);
	return line(present.map((part, index) => [index > 0 && separator, part]));
}

export const widthOf = (spans: Line): number => spans.reduce((total, {width}) => total + width, 0);

export const textOf = (spans: Line): string => spans.map(({text}) => text).join('');

/** A span that gives way keeps this much, or it would say nothing at all. */
const leastKept = 4;
const leastReadable = 8;

/** The line cut to `width`, with a mark where it was cut. */
export function clip(spans: Line, width: number): Line {
	const excess = widthOf(spans) - width;
	if (excess <= 0) return spans;
	const isCramped = spans.some((each) => each.givesWay && each.width - excess < leastReadable);
	if (isCramped && spans.some((each) => each.isSecondary && each.width > 2))
		return clip(
			spans.flatMap((each) => (each.isSecondary ? cutEnd([each], 2) : each)),
			width,
		);
	const shortened = spans.flatMap((each) =>
		each.givesWay ? cutEnd([each], Math.max(leastKept, each.width - excess)) : each,
	);
	return cutEnd(shortened, width);
}

function cutEnd(spans: Line, width: number): Line {
	if (widthOf(spans) <= width) return spans;
	const kept: Span[] = [];
	let room = width - 1;
	for (const each of spans) {
		if (room < 0) break;
		kept.push(each.width <= room ? each : span(`${head(each, room)}…`, each.tone, each.weight));
		room -= each.width;
	}
	return kept;
}

/** The line cut or padded to exactly `width`. */
export function fit(spans: Line, width: number, align: 'left' | 'right' = 'left'): Line {
	const clipped = clip(spans, width);
	const padding = spaces(width - widthOf(clipped));
	return align === 'left' ? [...clipped, padding] : [padding, ...clipped];
}

/** `left` and `right` at either end of `width`. The left gives way. */
export function spread(left: Line, right: Line, width: number): Line {
	const end = clip(right, width);
	const start = clip(left, width - widthOf(end));
	const gap = width - widthOf(start) - widthOf(end);
	return [...start, spaces(gap), ...end];
}

/** Breaks text into lines of at most `width`, between words where it can. */
export function wrap(text: string, width: number): string[] {
	const lines: string[] = [];
	let rest = span(text.slice(0, longestText));
	while (rest.width > width && width > 1) {
		const fitting = head(rest, width);
		const space = rest.text.lastIndexOf(' ', fitting.length);
		const end = space > 0 ? space : Math.max(1, fitting.length);
		lines.push(rest.text.slice(0, end));
		rest = span(rest.text.slice(end).trimStart());
	}
	return [...lines, rest.text];
}

let graphemes: Intl.Segmenter | undefined;

/** As much of the span's start as fits in `width`. */
function head({text}: Span, width: number): string {
	if (narrow.test(text)) return text.slice(0, width);
	graphemes ??= new Intl.Segmenter();
	let used = 0;
	for (const {segment, index} of graphemes.segment(text)) {
		used += span(segment).width;
		if (used > width) return text.slice(0, index);
	}
	return text;
}
