// Searches a table of episodes by time. Rows arrive roughly in time order, so a summary of each
// block of rows lets a search skip most blocks, or use their precomputed counts.

import {addCosts, type Cost} from '../../pricing/cost.ts';
import {getOrCreate, groupBy} from '../../store/collections.ts';
import {blockSize} from '../../store/column.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import type {Label} from '../../timeline/labels.ts';
import {
	addTokens,
	endOfTime,
	startOfTime,
	type Tokens,
	type WorkId,
} from '../../timeline/vocabulary.ts';

/** A view's time, window and filters, with the ids that one timeline uses. */
export type Selection = {
	readonly at: number;
	readonly since: number;
	readonly agents?: ReadonlySet<string> | undefined;
	readonly sprints?: ReadonlySet<string> | undefined;
	/** Applies to lists of rows. Tallies ignore it. */
	readonly work?: ReadonlySet<WorkId | undefined> | undefined;
};

/** The ended episodes of one label. */
export type Tally = {
	count: number;
	lastEnd: number;
	tokens: Tokens | undefined;
	cost: Cost | undefined;
};

export type Span = {readonly label: Label; readonly start: number; readonly end: number};

export type Block = {
	readonly first: RowId;
	readonly last: RowId;
	/** No row is known before this. */
	firstKnown: number;
	/** No row is open, or replaced, after this. */
	settled: number;
	/** The last start, end or replacement that is not `endOfTime`. */
	lastChange: number;
	firstEnd: number;
	readonly sprints: Set<string | undefined>;
	/** Counts of the rows' final versions, by label. Valid from `settled` on. */
	readonly tallies: Map<number, Tally>;
};

/** Counts are also cached for each group of this many consecutive blocks. */
export const blocksPerGroup = 16;

const blockGroupOf = ({first}: Block): number => Math.floor(first / blockSize / blocksPerGroup);

export class EpisodeIndex {
	readonly #table: Episodes;
	readonly #blocks: Block[] = [];
	readonly #groupTallies = new Map<number, Map<number, Tally>>();

	constructor(table: Episodes) {
		this.#table = table;
	}

	/** The episodes going on at the selection's time. */
	open(selection: Selection): RowId[] {
		const {at} = selection;
		const blocks = this.blocks(selection).filter((block) => block.settled > at);
		return this.#rows(blocks, selection, (end) => end > at);
	}

	/** The episodes that had started, less those that had ended before the window. */
	started(selection: Selection): RowId[] {
		return this.#rows(this.blocks(selection), selection, (end) => end >= selection.since);
	}

	/** The `limit` episodes that ended last, newest first. */
	lastEnded(selection: Selection, limit: number): RowId[] {
		const {end} = this.#table;
		const endsBy = (block: Block): number => Math.min(block.lastChange, selection.at);
		let rows: RowId[] = [];
		for (const block of this.blocks(selection).sort((a, b) => endsBy(b) - endsBy(a))) {
			if (rows.length === limit && end.get(rows.at(-1) as RowId) > endsBy(block)) break;
			rows = [...rows, ...this.ended(block, selection)]
				.sort((a, b) => end.get(b) - end.get(a) || b - a)
				.slice(0, limit);
		}
		return rows;
	}

	/** Counts of the episodes that ended inside the window. */
	tally(selection: Selection): [Label, Tally][] {
		const {at, since, agents, sprints} = selection;
		const tallies = new Map<number, Tally>();
		const countsInFull = (block: Block): boolean =>
			block.settled <= at &&
			block.firstEnd >= since &&
			(!sprints || [...block.sprints].every((sprint) => hasName(sprints, sprint)));
		for (const [blockGroup, blocks] of groupBy(this.blocks(selection), blockGroupOf)) {
			if (blocks.length === blocksPerGroup && blocks.every(countsInFull)) {
				mergeAll(
					tallies,
					getOrCreate(this.#groupTallies, blockGroup, () => talliesOf(blocks)),
				);
				continue;
			}
			for (const block of blocks) {
				if (countsInFull(block)) mergeAll(tallies, block.tallies);
				else for (const row of this.ended(block, selection)) this.#count(tallies, row);
			}
		}
		return [...tallies]
			.map(([label, tally]): [Label, Tally] => [this.#table.labels.get(label), tally])
			.filter(([label]) => involves(label, agents));
	}

	/** The start and end of each selected episode, as known at the selection's time. */
	spans(selection: Selection, resolution: number): Span[] {
		const table = this.#table;
		return this.#coarsely(selection, resolution, (block) =>
			this.#rows([block], selection, (end) => end >= selection.since).map((row) => ({
				label: table.labelOf(row),
				start: table.start.get(row),
				end: table.end.get(row),
			})),
		);
	}

	/** The times at which `open` gives each selected row, including those replaced since. */
	openSpans(selection: Selection, resolution: number): Span[] {
		const table = this.#table;
		return this.#coarsely(selection, resolution, ({first, last}) => {
			const spans: Span[] = [];
			for (let row = first; row <= last; row++) {
				const start = table.from.get(row);
				const end = Math.min(table.end.get(row), table.until.get(row));
				if (start < end && this.matches(row, selection))
					spans.push({label: table.labelOf(row), start, end});
			}
			return spans;
		});
	}

	/** The blocks that may hold a row of the selection. */
	blocks({at, since, sprints}: Selection): Block[] {
		for (const index of this.#table.changedBlocks) {
			const block = this.#summarise(index);
			this.#blocks[index] = block;
			this.#groupTallies.delete(blockGroupOf(block));
		}
		this.#table.changedBlocks.clear();
		const wanted = sprints && [...sprints];
		return this.#blocks.filter(
			(block) =>
				block.firstKnown <= at &&
				block.settled >= since &&
				(!wanted || wanted.some((sprint) => block.sprints.has(sprint))),
		);
	}

	/** The block's episodes that ended inside the window. */
	ended(block: Block, selection: Selection): RowId[] {
		return this.#rows([block], selection, (end) => end <= selection.at && end >= selection.since);
	}

	/** Whether the row passes the selection's filters, whatever its time. */
	matches(row: RowId, {agents, sprints, work}: Selection): boolean {
		return (
			(!work || work.has(this.#table.work.get(row))) &&
			(!sprints || hasName(sprints, this.#table.sprint.get(row))) &&
			(!agents || involves(this.#table.labelOf(row), agents))
		);
	}

	/**
	 * A block that covers less than `resolution` milliseconds would be drawn as one dot, so it gives
	 * just one short span for each label.
	 */
	#coarsely(selection: Selection, resolution: number, spansOf: (block: Block) => Span[]): Span[] {
		const {at, since, agents, sprints} = selection;
		return this.blocks(selection).flatMap((block) => {
			const fitsOneDot = block.settled - block.firstKnown < resolution;
			if (!fitsOneDot || block.settled > at || block.firstEnd < since || sprints)
				return spansOf(block);
			return [...block.tallies]
				.map(([id, {lastEnd}]) => ({
					label: this.#table.labels.get(id),
					start: lastEnd - 1,
					end: lastEnd,
				}))
				.filter(({label}) => involves(label, agents));
		});
	}

	#rows(blocks: Block[], selection: Selection, accepts: (end: number) => boolean): RowId[] {
		const {at} = selection;
		const rows: RowId[] = [];
		for (const {first, last} of blocks) {
			const from = this.#table.from.block(first / blockSize);
			const until = this.#table.until.block(first / blockSize);
			const end = this.#table.end.block(first / blockSize);
			for (let offset = 0; offset <= last - first; offset++) {
				const known = (from[offset] as number) <= at && at < (until[offset] as number);
				if (known && accepts(end[offset] as number) && this.matches(first + offset, selection)) {
					rows.push(first + offset);
				}
			}
		}
		return rows;
	}

	#summarise(index: number): Block {
		const table = this.#table;
		const block: Block = {
			first: index * blockSize,
			last: Math.min((index + 1) * blockSize, table.length) - 1,
			firstKnown: endOfTime,
			settled: startOfTime,
			lastChange: startOfTime,
			firstEnd: endOfTime,
			sprints: new Set(),
			tallies: new Map(),
		};
		for (let row = block.first; row <= block.last; row++) {
			const from = table.from.get(row);
			const until = table.until.get(row);
			if (until <= from) continue;
			const end = table.end.get(row);
			const settled = until === endOfTime ? Math.max(from, end) : until;
			block.firstKnown = Math.min(block.firstKnown, from);
			block.settled = Math.max(block.settled, settled);
			block.lastChange = Math.max(block.lastChange, settled === endOfTime ? from : settled);
			block.sprints.add(table.sprint.get(row));
			if (until === endOfTime) {
				block.firstEnd = Math.min(block.firstEnd, end);
				this.#count(block.tallies, row);
			}
		}
		return block;
	}

	#count(tallies: Map<number, Tally>, row: RowId): void {
		const table = this.#table;
		const tally = {
			count: 1,
			lastEnd: table.end.get(row),
			tokens: table.tokensOf(row),
			cost: table.costOf(row),
		};
		merge(tallies, table.label.get(row), tally);
	}
}

function talliesOf(blocks: readonly Block[]): Map<number, Tally> {
	const tallies = new Map<number, Tally>();
	for (const block of blocks) mergeAll(tallies, block.tallies);
	return tallies;
}

function mergeAll(tallies: Map<number, Tally>, more: ReadonlyMap<number, Tally>): void {
	for (const [label, tally] of more) merge(tallies, label, tally);
}

function merge(tallies: Map<number, Tally>, label: number, more: Tally): void {
	const tally = tallies.get(label);
	if (!tally) {
		tallies.set(label, {
			count: more.count,
			lastEnd: more.lastEnd,
			tokens: more.tokens,
			cost: more.cost,
		});
		return;
	}
	tally.count += more.count;
	tally.lastEnd = Math.max(tally.lastEnd, more.lastEnd);
	if (tally.tokens && more.tokens) tally.tokens = addTokens(tally.tokens, more.tokens);
	if (tally.cost && more.cost) tally.cost = addCosts(tally.cost, more.cost);
}

function hasName(names: ReadonlySet<string>, name: string | undefined): boolean {
	return name !== undefined && names.has(name);
}

function involves(label: Label, agents: ReadonlySet<string> | undefined): boolean {
	return !agents || hasName(agents, label.agent) || hasName(agents, label.peer);
}
