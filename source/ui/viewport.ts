// Which rows of a table are in view in its pane.
import {clamp} from '../store/numbers.ts';
import type {Cursor, Sort, TableId} from './state.ts';
import type {TableData, TableRow} from './table.ts';

/** A pane's place on the screen. */
export type Area = {
	readonly id: TableId;
	readonly x: number;
	readonly y: number;
	readonly width: number;
	readonly height: number;
	readonly isBoxed: boolean;
};

export type Viewport = Area & {
	readonly table: TableData;
	readonly sort: Sort | undefined;
	readonly showsHeadings: boolean;
	/** How many rows there is room for. */
	readonly length: number;
	readonly rows: readonly TableRow[];
	/** The position of the selected row in the table. */
	readonly selected: number;
	/** How many rows are scrolled out of view, above and below. */
	readonly above: number;
	readonly below: number;
	/** The rows that are not pinned, and so scroll. */
	readonly scrolling: readonly TableRow[];
};

/** The cursor, and the mark of a derived or synthetic row. */
export const gutter = 2;

/** The cells that a pane's rows have. */
export const roomForRows = (width: number, isBoxed: boolean): number =>
	width - gutter - (isBoxed ? 3 : 0);

export const chromeOf = (table: TableData, isBoxed: boolean): number =>
	(isBoxed ? 2 : 1) + (table.footerHeight ?? 0);

export const hasHeadings = (table: TableData): boolean =>
	Boolean(table.hasHeadings) && table.rows.length > 0;

/** The cursor's row, else the one that took its place. */
export function indexOf({rows}: TableData, cursor: Cursor | undefined): number {
	if (!cursor) return 0;
	if (rows[cursor.index]?.key === cursor.key) return cursor.index;
	const index = rows.findIndex(({key}) => key === cursor.key);
	return index >= 0 ? index : clamp(cursor.index, 0, rows.length - 1);
}

/** In a small pane, the headings give their line to a row that is not yet over. */
export function pageOf(table: TableData, area: Area): Pick<Viewport, 'length' | 'showsHeadings'> {
	const room = Math.max(0, area.height - chromeOf(table, area.isBoxed));
	const current = table.rows.filter(({isPast}) => !isPast).length;
	const pinned = table.rows.filter(({isPinned}) => isPinned).length;
	const isRoomy = room > (area.isBoxed ? 3 : 8) && (pinned < room - 1 || pinned > room);
	const rowsFirst = table.needsHeadings ? 1 : Math.max(1, current);
	const showsHeadings = hasHeadings(table) && (room > rowsFirst || isRoomy);
	return {length: room - Number(showsHeadings), showsHeadings};
}

/** The cursor needs a line too. If even the rows that cannot wait do not fit, all rows scroll. */
function pinnedRows({rows}: TableData, selected: TableRow, room: number): readonly TableRow[] {
	const all = rows.filter(({isPinned}) => isPinned);
	const fits = (pinned: readonly TableRow[]): boolean =>
		pinned.length + Number(!pinned.includes(selected)) <= room;
	return [all, all.filter(({canWait}) => !canWait)].find(fits) ?? [];
}

export function viewportOf(
	table: TableData,
	area: Area,
	cursor: Cursor | undefined,
	sort: Sort | undefined,
): Viewport {
	const page = pageOf(table, area);
	const selected = indexOf(table, cursor);
	const selectedRow = table.rows[selected] as TableRow;
	const pinned = pinnedRows(table, selectedRow, page.length);
	const scrolling =
		pinned.length > 0 ? table.rows.filter((row) => !pinned.includes(row)) : table.rows;
	const room = page.length - pinned.length;
	const position = table.isProse ? -1 : scrolling.indexOf(selectedRow);
	const scroll = cursor?.scroll ?? (position < room ? 0 : position - Math.floor(room / 2));
	const toCursor = position < 0 ? scroll : clamp(scroll, position - room + 1, position);
	const above = clamp(toCursor, 0, scrolling.length - room);
	const inView = new Set([...pinned, ...scrolling.slice(above, above + room)]);
	const rows = table.rows.filter((row) => inView.has(row));
	const below = table.rows.length - above - rows.length;
	return {...area, ...page, table, sort, rows, selected, above, below, scrolling};
}
