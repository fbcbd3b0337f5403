// A report's structure, shared by Markdown and HTML. All text is plain: each renderer escapes it.
import type {MarkKind} from '../crew/snapshot/lanes.ts';
import type {StateInterval} from '../crew/snapshot/state-intervals.ts';

/** A sentence, whose `lead` is set in bold. */
export type Point = {
	readonly lead: string;
	readonly rest: string;
	readonly tone?: Tone | undefined;
	readonly command?: Command | undefined;
};

/** A shell command that shows more. Where it `needsPaths`, the reader has to fill them in. */
export type Command = {readonly text: string; readonly needsPaths: boolean};

export type Tone = 'held' | 'critical' | 'stalled' | 'waiting' | 'notice';

export type Figure = {
	readonly label: string;
	/** An amount, or words such as "not recorded". */
	readonly value: string;
	readonly detail?: string | undefined;
	/** The value that it is compared with. */
	readonly baseline?: string | undefined;
	/** `up 20%` */
	readonly change?: string | undefined;
};

/** Stacked bars, one for each day or week. */
export type Chart = {
	readonly title: string;
	readonly series: readonly {readonly name: string; readonly style: string}[];
	/** Each has a value for each series, and `text` says them in words. */
	readonly bars: readonly {
		readonly label: string;
		readonly values: readonly number[];
		readonly text: string;
	}[];
	readonly formatValue: (value: number) => string;
};

export type Column = {
	readonly heading: string;
	readonly align?: 'right' | undefined;
	/** Holds sentences, which may wrap. */
	readonly isProse?: boolean | undefined;
	/** Holds lines of text to be copied as they are. */
	readonly isCode?: boolean | undefined;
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
	| {readonly type: 'figures'; readonly figures: readonly Figure[]; readonly baselineName: string}
	| {readonly type: 'chart'; readonly chart: Chart}
	| {readonly type: 'picture'; readonly picture: Picture}
	| Table;

export type Table = {
	readonly type: 'table';
	readonly columns: readonly Column[];
	readonly rows: readonly (readonly string[])[];
};

export type Optional<Value> = Value | false | undefined | '';

export type Section = {
	readonly heading: string;
	readonly blocks: readonly Block[];
	/** It is for looking things up, so a page shows only its heading until it is opened. */
	readonly isFolded?: boolean;
};

export type Report = {
	readonly title: string;
	readonly opening: readonly Block[];
	readonly sections: readonly Section[];
};

export const notRecorded = 'not recorded';

export const paragraph = (text: string): Block => ({type: 'paragraph', text});

/** Small print on the block before it. */
export const footnote = (text: string): Block => ({type: 'footnote', text});

export const subheading = (text: string): Block => ({type: 'subheading', text});

export const pointList = (points: readonly Point[]): Block | undefined =>
	points.length > 0 ? {type: 'points', points} : undefined;

/** Drops the empty and false values. */
export function compact<Value>(values: readonly Optional<Value>[]): Value[] {
	return values.filter((value): value is Value => Boolean(value));
}

export function section(heading: string, blocks: readonly Optional<Block>[]): Section {
	return {heading, blocks: compact(blocks)};
}

export const folded = (open: Section | undefined): Section | undefined =>
	open && {...open, isFolded: true};
