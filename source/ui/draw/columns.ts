// Fits a table's columns to a width: empty ones go, then the least important, then the rest shrink.
import {greatest, sum} from '../../store/collections.ts';
import {fit, joined, type Line, spaces, span, widthOf} from './line.ts';

export type Column = {
	readonly heading?: string;
	/** The lowest is dropped first. A column with none is never dropped. */
	readonly priority?: number;
	/** It may be cut to this before any column is dropped. By default it is not cut. */
	readonly least?: number;
	readonly align?: 'right';
};

/** One width a column; 0 for those left out. */
export type Widths = readonly number[];

const gap = 2;
const narrowest = 6;

export function fitColumns(
	columns: readonly Column[],
	rows: readonly (readonly Line[])[],
	width: number,
	hasHeadings: boolean,
): Widths {
	const measured = columns.map((column, index) => {
		const widest = greatest(rows.map((cells) => widthOf(cells[index] ?? [])));
		const heading = hasHeadings ? span(column.heading ?? '').width : 0;
		const whole = widest > 0 ? Math.max(widest, heading) : 0;
		const least = Math.min(whole, column.least ?? whole);
		return {
			priority: column.priority,
			mayCut: column.least !== undefined,
			whole,
			least,
			width: least,
		};
	});
	const spare = (): number =>
		width + gap - sum(measured.map((column) => (column.width > 0 ? column.width + gap : 0)));

	const droppable = measured
		.filter(({priority}) => priority !== undefined)
		.sort((a, b) => (a.priority as number) - (b.priority as number));
	for (const column of droppable) column.width = 0;
	for (const column of droppable.reverse()) {
		if (column.least + gap <= spare()) column.width = column.least;
	}

	const kept = measured.filter((column) => column.width > 0);
	while (spare() < 0 && kept.some((column) => column.width > 1)) {
		// A long name is cut well below its least before the state beside it loses a letter.
		const yielding = kept.filter((column) => column.mayCut && column.width > narrowest);
		(yielding.length > 0 ? yielding : kept).reduce((a, b) => (b.width > a.width ? b : a)).width--;
	}
	for (let room = spare(); room > 0; room--) {
		const cut = kept.filter((column) => column.width < column.whole);
		if (cut.length === 0) break;
		cut.reduce((a, b) => (b.width < a.width ? b : a)).width++;
	}
	return measured.map((column) => column.width);
}

export function drawCells(
	columns: readonly Column[],
	cells: readonly Line[],
	widths: Widths,
): Line {
	const fitted = widths.map((width, index) =>
		fit(cells[index] ?? [], width, columns[index]?.align),
	);
	return joined(fitted, spaces(gap));
}
