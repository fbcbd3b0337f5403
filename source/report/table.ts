// Builds a report's table from its items, and a function for each column.
import {type Column, compact, type Optional, type Table} from './document.ts';

export type ColumnOf<Item> = Column & {readonly cell: (item: Item) => string | undefined};

export function text<Item>(heading: string, cell: ColumnOf<Item>['cell']): ColumnOf<Item> {
	return {heading, cell};
}

export function prose<Item>(heading: string, cell: ColumnOf<Item>['cell']): ColumnOf<Item> {
	return {heading, cell, isProse: true};
}

export function code<Item>(heading: string, cell: ColumnOf<Item>['cell']): ColumnOf<Item> {
	return {heading, cell, isCode: true};
}

export function amount<Item>(heading: string, cell: ColumnOf<Item>['cell']): ColumnOf<Item> {
	return {heading, cell, align: 'right'};
}

/** A column with nothing in it is left out, as is a table with no rows. */
export function table<Item>(
	items: readonly Item[],
	columns: readonly Optional<ColumnOf<Item>>[],
): Table | undefined {
	if (items.length === 0) return undefined;
	const filled = compact(columns)
		.map(({cell, ...column}) => ({column, cells: items.map((item) => cell(item) ?? '')}))
		.filter(({cells}) => cells.some(Boolean));
	return {
		type: 'table',
		columns: filled.map(({column}) => column),
		rows: items.map((_, row) => filled.map(({cells}) => cells[row] as string)),
	};
}
