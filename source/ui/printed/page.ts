// A table that is printed once, under a title and above its notes. It does without Ink, which
// takes longer to load than a small log takes to read.

import type {CrewQuery} from '../../crew/query/query.ts';
import {unreadNotes} from '../../crew/query/unread.ts';
import {describeWindow, nothingRecentNote, type TimeWindow} from '../../crew/query/view.ts';
import {unreadElsewhereNote} from '../../crew/totals/away.ts';
import {bold, line, span, wrap} from '../../terminal/styled-text.ts';
import {paint, type Theme} from '../../terminal/theme.ts';
import {formatWithYear, formatZone} from '../../text/clock.ts';
import {phrase} from '../../text/words.ts';
import {fitToRows, lineAcross} from '../column-widths.ts';
import type {Column, TableRow} from '../table.ts';

export type Page = {
	readonly title: string;
	readonly columns: readonly Column[];
	readonly rows: readonly TableRow[];
	readonly notes: readonly (string | false | undefined)[];
};

const gap = 2;

export function printPage(
	{title, columns, rows, notes}: Page,
	theme: Theme,
	width: number,
): string {
	const fitted = fitToRows(columns, rows, {room: width, gap, sort: undefined, showsHeadings: true});
	const paragraphs = [
		wrap(title, width).map((text) => line(bold(text))),
		rows.length > 0
			? [lineAcross(fitted, gap), ...rows.map((row) => lineAcross(fitted, gap, row))]
			: [],
		notes.flatMap((note) => (note ? wrap(note, width) : [])).map((text) => line(span(text))),
	];
	return paragraphs
		.filter((lines) => lines.length > 0)
		.map((lines) => lines.map((each) => `${paint(each, theme).trimEnd()}\n`).join(''))
		.join('\n');
}

/** `last 30d, up to 3 Nov 2026 02:30 UTC` */
export function describeView({crew, view}: CrewQuery, window: TimeWindow): string {
	const {at} = view;
	const end = `${formatWithYear(at)} ${formatZone(at)}`;
	return phrase(
		[describeWindow(window, at), `up to ${end}${crew.isSynthetic ? ' (synthetic)' : ''}`],
		', ',
	);
}

/** Why a page may show less than there is. */
export function omissionNotes({crew, view}: CrewQuery): Page['notes'] {
	return [nothingRecentNote(crew, view), ...unreadNotes(crew.unread), unreadElsewhereNote(view)];
}
