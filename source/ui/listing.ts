// What every pane and overlay is: a title over rows. Drawing, scrolling, selection and the text
// filter are the same for all of them.
import type {Fact} from '../crew/fact.ts';
import type {Provenance} from '../crew/facts.ts';
import {clamp} from '../store/collections.ts';
import {plural} from '../text/words.ts';
import type {Column} from './draw/columns.ts';
import {type Line, line, type Text, type Tone, textOf} from './draw/line.ts';

/** What a row stands for. */
export type Target = {
	readonly agent?: string | undefined;
	readonly work?: string | undefined;
	readonly fact?: Fact | undefined;
	/** One of several tmux panes that the agent may be in. */
	readonly pane?: string | undefined;
	/** Where the playhead goes for it, if not to the start of its fact. */
	readonly time?: number | undefined;
};

export type Row = {
	/** Selection follows this while rows move. */
	readonly key: string;
	/** On demand, because only the rows in view are drawn. */
	readonly cells: () => readonly Text[];
	/** It takes no notice of the columns. A second cell stands to the right. */
	readonly isWide?: boolean;
	/** It is over, and so is dimmed and the first to lose its room. */
	readonly isPast?: boolean;
	readonly provenance?: Provenance | undefined;
	readonly target?: Target | undefined;
};

export type Listing = {
	readonly title: string;
	/** The count after the title. */
	readonly count?: Text;
	/** What follows the count, where there is room. */
	readonly remark?: string | false | undefined;
	/** The colour of its frame, when something in it needs a person. */
	readonly tone?: Tone | undefined;
	readonly columns: readonly Column[];
	readonly rows: readonly Row[];
	/** Said in place of rows. */
	readonly empty: string;
	/** A line under the rows that does not scroll. */
	readonly footer?: () => Line;
	/** Its rows are only read, so the keys scroll it and select nothing. */
	readonly isProse?: boolean;
};

export type Cursor = {readonly key: string; readonly index: number};

/** The cursor's row, else the one that took its place. */
export function indexOf({rows}: Listing, cursor: Cursor | undefined): number {
	if (!cursor) return 0;
	if (rows[cursor.index]?.key === cursor.key) return cursor.index;
	const index = rows.findIndex(({key}) => key === cursor.key);
	return index >= 0 ? index : clamp(cursor.index, 0, rows.length - 1);
}

export function matching(listing: Listing, text: string): Listing {
	const words = text.toLowerCase().split(' ').filter(Boolean);
	if (words.length === 0 || listing.rows.length === 0) return listing;
	const rows = listing.rows.filter(({cells, target}) => {
		const shown = cells().map((cell) => textOf(line(cell)));
		const content = [...shown, target?.agent, target?.work].join(' ').toLowerCase();
		return words.every((word) => content.includes(word));
	});
	return {...listing, rows, remark: `${plural(rows.length, 'row')} found`, empty: 'no match'};
}

export function wideRow(key: string, text: Text): Row {
	return {key, cells: () => [text], isWide: true};
}

/** The parts of a row that follow from its fact. */
export function rowOf(fact: Fact): Omit<Row, 'cells'> {
	return {
		key: fact.key,
		isPast: fact.end !== undefined,
		provenance: fact.provenance,
		target: {fact, agent: fact.agent, work: fact.work},
	};
}

export const notRecorded = 'not recorded';
