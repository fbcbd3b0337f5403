// What every pane and overlay shows: typed rows under columns. Filtering by text and sorting are
// the same for all of them.
import type {Fact} from '../crew/query/fact.ts';
import {compareText} from '../store/order.ts';
import {line, type Text, textOf} from '../terminal/styled-text.ts';
import type {Provenance} from '../timeline/vocabulary.ts';
import type {Sort, Target} from './state.ts';

export type TableRow = {
	/** Selection follows this while rows move. */
	readonly key: string;
	readonly target?: Target | undefined;
	readonly provenance?: Provenance | undefined;
	/** A search finds it by this too. */
	readonly host?: string | undefined;
	/** It is over, and so is dimmed and the first to lose its room. */
	readonly isPast?: boolean | undefined;
	/** Its host is unreachable, so it may be out of date, and is dimmed. */
	readonly isStale?: boolean | undefined;
	/** It needs the person, and stays in view while the others scroll. */
	readonly isPinned?: boolean | undefined;
	/** It would need the person, had they not dismissed it. */
	readonly isDismissed?: boolean | undefined;
	/** Of the pinned rows, these are let go first, where they do not all fit. */
	readonly canWait?: boolean | undefined;
	/** It stays under the row above it when the table is sorted. */
	readonly isNested?: boolean | undefined;
	/** It sums the other rows, and stays last when they are sorted. */
	readonly isTotal?: boolean | undefined;
};

/** A row that takes no notice of the columns. Its text is made only if it is in view. */
export type TextRow = TableRow & {readonly text: () => Text};

export type Column<R extends TableRow = TableRow> = {
	readonly name: string;
	/** Its cells explain themselves, so its name shows only when the table is sorted by it. */
	readonly hidesHeading?: boolean;
	/** The lowest is dropped first. A column with none is never dropped. */
	readonly priority?: number | undefined;
	/** It may be cut to this before any column is dropped. By default it is not cut. */
	readonly minWidth?: number;
	readonly align?: 'right';
	cell(row: R): Text;
	/** The greatest comes first. A column with none is sorted by its text, from A to Z. */
	rank?(row: R): number | undefined;
};

export type TableData<R extends TableRow = TableRow> = {
	readonly columns: readonly Column<R>[];
	readonly rows: readonly (R | TextRow)[];
	readonly hasHeadings?: boolean;
	/** Its figures mean nothing without the headings, which therefore give way to no row. */
	readonly needsHeadings?: boolean;
	/** Its rows are only read, so the keys scroll it and select nothing. */
	readonly isProse?: boolean;
	/** The lines that its pane keeps under the rows. */
	readonly footerHeight?: number;
};

export type FactRow<F extends Fact = Fact> = TableRow & {readonly fact: F};

export function factRow<F extends Fact>(fact: F): FactRow<F> {
	const {key, provenance, agent, work, end} = fact;
	return {key, fact, provenance, isPast: end !== undefined, target: {fact, agent, work}};
}

export const isTextRow = (row: TableRow): row is TextRow => 'text' in row;

export const notRecorded = 'not recorded';

export function filtered(table: TableData, text: string): TableData {
	const words = text.toLowerCase().split(' ').filter(Boolean);
	if (words.length === 0) return table;
	const rows = table.rows.filter((row) => {
		const cells = isTextRow(row) ? [row.text()] : table.columns.map((column) => column.cell(row));
		const shown = cells.map((cell) => textOf(line(cell)));
		const content = [
			...shown,
			row.target?.agent,
			row.target?.work,
			row.target?.fact?.host,
			row.host,
		]
			.join(' ')
			.toLowerCase();
		return words.every((word) => content.includes(word));
	});
	return {...table, rows};
}

/** What the row is sorted by in this column, if it has anything there. */
export function sortValue(column: Column, row: TableRow): number | string | undefined {
	if (isTextRow(row)) return undefined;
	if (column.rank) return column.rank(row);
	return textOf(line(column.cell(row))).toLowerCase() || undefined;
}

/** Rows with nothing in the column come last either way. */
export function sorted(table: TableData, {column: name, isReversed}: Sort = {}): TableData {
	const column = table.columns.find((each) => each.name === name);
	if (!column && !isReversed) return table;
	const groups: {value: number | string | undefined; rows: TableRow[]}[] = [];
	for (const row of table.rows) {
		if (row.isTotal) continue;
		const above = row.isNested ? groups.at(-1) : undefined;
		if (above) above.rows.push(row);
		else groups.push({value: column ? sortValue(column, row) : -groups.length, rows: [row]});
	}
	groups.sort(({value: a}, {value: b}) => {
		if (a === undefined || b === undefined)
			return Number(a === undefined) - Number(b === undefined);
		const order = typeof a === 'number' ? Number(b) - a : compareText(a, String(b));
		return isReversed ? -order : order;
	});
	const totals = table.rows.filter(({isTotal}) => isTotal);
	return {...table, rows: [...groups.flatMap(({rows}) => rows), ...totals]};
}

/** `↓` where the greatest or the last in the alphabet comes first. */
export function sortArrow(column: Column | undefined, {isReversed}: Sort): string {
	return Boolean(column?.rank ?? !column) === Boolean(isReversed) ? '↑' : '↓';
}
