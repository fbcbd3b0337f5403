// Searches a table of episodes by time. A summary of each block lets a search pass over most of
// them, or use their counts.

import {type BlockSummary, summaryOf, type Tally, talliesOf} from './block-summary.ts';
import {type Block, type Episode, isShownAt, shownUntil} from './episode.ts';
import type {Label} from './labels.ts';
import type {Subject, TableName, WorkId} from './vocabulary.ts';

/** A view's time, window and filters, with the ids that one timeline uses. */
export type Selection = {
	readonly at: number;
	readonly since: number;
	readonly agents?: ReadonlySet<string> | undefined;
	readonly sprints?: ReadonlySet<string> | undefined;
	/** Applies to lists of episodes. Tallies ignore it. */
	readonly work?: ReadonlySet<WorkId | undefined> | undefined;
};

export type Span = Pick<Label, 'agent' | 'kind' | 'outcome'> & {
	readonly start: number;
	readonly end: number;
};

export class EpisodeIndex<Name extends TableName = TableName> {
	readonly #summaries: readonly BlockSummary[];

	constructor(blocks: readonly Block<Name>[]) {
		this.#summaries = blocks.map((block) => summaryOf(block));
	}

	/** The episodes going on at the selection's time. */
	open(selection: Selection): Episode<Name>[] {
		const {at} = selection;
		return this.blocks(selection)
			.filter(({settled}) => settled > at)
			.flatMap((block) => this.#select(block, selection, (end) => end > at));
	}

	/** The episodes that had started, less those that had ended before the window. */
	*started(selection: Selection): Generator<Episode<Name>> {
		for (const block of this.blocks(selection))
			yield* this.#select(block, selection, (end) => end >= selection.since);
	}

	/** The `limit` episodes that ended last, newest first. */
	lastEnded(selection: Selection, limit: number): Episode<Name>[] {
		const endsBy = (block: BlockSummary): number => Math.min(block.lastChange, selection.at);
		let last: Episode<Name>[] = [];
		for (const block of this.blocks(selection).sort((a, b) => endsBy(b) - endsBy(a))) {
			if (last.length === limit && (last.at(-1) as Episode).end > endsBy(block)) break;
			last = [...last, ...this.ended(block, selection).reverse()]
				.sort((a, b) => b.end - a.end)
				.slice(0, limit);
		}
		return last;
	}

	/** Counts of the episodes that ended inside the window. A label may have several. */
	tally(selection: Selection): Tally[] {
		const tallies: Tally[] = [];
		for (const block of this.blocks(selection)) {
			const isWhole = liesInside(block, selection);
			for (const tally of isWhole ? block.tallies() : talliesOf(this.ended(block, selection)))
				if (involves(tally, selection.agents)) tallies.push(tally);
		}
		return tallies;
	}

	/** The start and end of each episode that `started` gives. */
	spans(selection: Selection, resolution: number): Span[] {
		return this.#coarsely(selection, resolution, (block) =>
			this.#select(block, selection, (end) => end >= selection.since).map((episode) =>
				spanOf(episode, episode.start, episode.end),
			),
		);
	}

	/** The times at which `open` gives each version of a selected episode. */
	openSpans(selection: Selection, resolution: number): Span[] {
		return this.#coarsely(selection, resolution, ({episodes}) =>
			[...episodes]
				.filter(({from, end, subject}) => from < end && matches(subject, selection))
				.map((episode) => spanOf(episode, episode.from, shownUntil(episode))),
		);
	}

	/** The blocks that may hold an episode of the selection. */
	blocks({at, since, sprints}: Selection): BlockSummary[] {
		const wanted = sprints && [...sprints];
		return this.#summaries.filter(
			(block) =>
				block.firstShown <= at &&
				block.settled >= since &&
				(!wanted || wanted.some((sprint) => block.sprints.has(sprint))),
		);
	}

	/** The block's episodes that ended inside the window. */
	ended(block: BlockSummary, selection: Selection): Episode<Name>[] {
		return this.#select(block, selection, (end) => end <= selection.at && end >= selection.since);
	}

	/**
	 * A block that covers less than `resolution` milliseconds would be drawn as one dot, so it gives
	 * just one short span for each label.
	 */
	#coarsely(
		selection: Selection,
		resolution: number,
		spansOf: (block: BlockSummary) => Span[],
	): Span[] {
		return this.blocks(selection).flatMap((block) => {
			const fitsOneDot = block.settled - block.firstShown < resolution;
			if (!fitsOneDot || !liesInside(block, selection)) return spansOf(block);
			return block
				.tallies()
				.filter((tally) => involves(tally, selection.agents))
				.map(({agent, kind, outcome, lastEnd: end}) => ({
					agent,
					kind,
					outcome,
					start: end - 1,
					end,
				}));
		});
	}

	#select(
		{episodes}: BlockSummary,
		selection: Selection,
		accepts: (end: number) => boolean,
	): Episode<Name>[] {
		const selected: Episode<Name>[] = [];
		for (const episode of episodes as Block<Name>) {
			const isShown = isShownAt(episode, selection.at) && accepts(episode.end);
			if (isShown && matches(episode.subject, selection)) selected.push(episode);
		}
		return selected;
	}
}

/** Whether it passes the selection's filters. */
export function matches(subject: Subject, {agents, sprints, work}: Selection): boolean {
	return (
		(!work || work.has(subject.work)) &&
		(!sprints || hasName(sprints, subject.sprint)) &&
		involves(subject, agents)
	);
}

/** Whether all of the block had ended inside the window, and in the selection's sprints. */
export function liesInside(block: BlockSummary, {at, since, sprints}: Selection): boolean {
	return (
		block.settled <= at &&
		block.firstEnd >= since &&
		(!sprints || [...block.sprints].every((sprint) => hasName(sprints, sprint)))
	);
}

function spanOf({subject, kind, outcome}: Episode, start: number, end: number): Span {
	return {agent: subject.agent, kind, outcome, start, end};
}

function hasName(names: ReadonlySet<string>, name: string | undefined): boolean {
	return name !== undefined && names.has(name);
}

function involves({agent, peer}: Subject, agents: ReadonlySet<string> | undefined): boolean {
	return !agents || hasName(agents, agent) || hasName(agents, peer);
}
