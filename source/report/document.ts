// A report before it is given a markup. All text in it is plain: each renderer escapes it.
import type {MarkKind} from '../crew/lanes.ts';
import type {StateInterval} from '../crew/state-intervals.ts';

/** A sentence, whose `lead` is set in bold. */
export type Point = {
	readonly lead: string;
	readonly rest: string;
	readonly tone?: Tone | undefined;
};

export type Tone = 'held' | 'critical' | 'stalled' | 'waiting' | 'notice';

/** A missing value is one that no source records. */
export type Figure = {readonly label: string; readonly value: string | undefined};

export type Column = {
	readonly heading: string;
	readonly align?: 'right' | undefined;
	/** Holds sentences, which may wrap. */
	readonly isProse?: boolean | undefined;
};

export type Mark = {readonly kind: MarkKind; readonly time: number; readonly text: () => string};

export type Lane = {
	readonly name: string;
	readonly intervals: readonly StateInterval[];
	readonly marks: readonly Mark[];
};

export type Picture = {
	readonly start: number;
	readonly end: number;
	readonly lanes: readonly Lane[];
};

export type Block =
	| {readonly type: 'paragraph' | 'footnote' | 'subheading'; readonly text: string}
	| {readonly type: 'points'; readonly points: readonly Point[]}
	| {readonly type: 'figures'; readonly figures: readonly Figure[]}
	| {readonly type: 'picture'; readonly picture: Picture}
	| Table;

export type Table = {
	readonly type: 'table';
	readonly columns: readonly Column[];
	readonly rows: readonly (readonly string[])[];
};

type Optional<Value> = Value | false | undefined | '';

export type Section = {readonly heading: string; readonly blocks: readonly Block[]};

export type Report = {
	readonly title: string;
	readonly opening: readonly Block[];
	readonly sections: readonly Section[];
};

export const notRecorded = 'Not recorded.';

export const paragraph = (text: string): Block => ({type: 'paragraph', text});

/** Small print on the block before it. */
export const footnote = (text: string): Block => ({type: 'footnote', text});

export const subheading = (text: string): Block => ({type: 'subheading', text});

export function compact<Value>(values: readonly Optional<Value>[]): Value[] {
	return values.filter((value): value is Value => Boolean(value));
}

export function section(heading: string, blocks: readonly Optional<Block>[]): Section {
	return {heading, blocks: compact(blocks)};
}

type ColumnOf<Item> = Column & {readonly cell: (item: Item) => string | undefined};

export function text<Item>(heading: string, cell: ColumnOf<Item>['cell']): ColumnOf<Item> {
	return {heading, cell};
}

export function prose<Item>(heading: string, cell: ColumnOf<Item>['cell']): ColumnOf<Item> {
	return {heading, cell, isProse: true};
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
