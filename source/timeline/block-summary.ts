// What a search needs to know of a block to pass over it, or to count it without reading it.
import {addCosts, type Cost} from '../pricing/cost.ts';
import {addTokens, type Tokens} from '../pricing/tokens.ts';
import {lazy, memoized} from '../store/memoized.ts';
import type {Block, Episode} from './episode.ts';
import {type Label, Labels} from './labels.ts';
import {endOfTime, startOfTime} from './vocabulary.ts';

export type BlockSummary = {
	readonly episodes: Block;
	/** No episode is shown before this. */
	readonly firstShown: number;
	/** None is open, or replaced, after this. */
	readonly settled: number;
	/** The last start, end or replacement that is not `endOfTime`. */
	readonly lastChange: number;
	readonly firstEnd: number;
	readonly sprints: ReadonlySet<string | undefined>;
	/** Counts of the episodes' final versions. They hold from `settled` on. */
	readonly tallies: () => readonly Tally[];
};

/** The ended episodes of one label. */
export type Tally = Label & {
	count: number;
	lastEnd: number;
	tokens: Tokens | undefined;
	cost: Cost | undefined;
};

export const summaryOf = memoized((episodes: Block): BlockSummary => {
	let [firstShown, firstEnd] = [endOfTime, endOfTime];
	let [settled, lastChange] = [startOfTime, startOfTime];
	const sprints = new Set<string | undefined>();
	for (const {subject, from, until, end} of episodes) {
		const settles = until === endOfTime ? Math.max(from, end) : until;
		firstShown = Math.min(firstShown, from);
		settled = Math.max(settled, settles);
		lastChange = Math.max(lastChange, settles === endOfTime ? from : settles);
		if (until === endOfTime) firstEnd = Math.min(firstEnd, end);
		sprints.add(subject.sprint);
	}
	const tallies = lazy(() => talliesOf([...episodes].filter(({until}) => until === endOfTime)));
	return {episodes, firstShown, settled, lastChange, firstEnd, sprints, tallies};
});

export function talliesOf(episodes: readonly Episode[]): Tally[] {
	const labels = new Labels();
	const tallies: Tally[] = [];
	for (const episode of episodes) {
		const id = labels.idOf(episode);
		const {end, tokens, cost} = episode;
		const tally = tallies[id];
		if (!tally) {
			// Spelled out, since objects that are spread and then added to do not share one shape in V8.
			const {agent, peer, kind, outcome, file} = labels.get(id);
			tallies[id] = {agent, peer, kind, outcome, file, count: 1, lastEnd: end, tokens, cost};
			continue;
		}
		tally.count++;
		tally.lastEnd = Math.max(tally.lastEnd, end);
		if (tally.tokens && tokens) tally.tokens = addTokens(tally.tokens, tokens);
		if (tally.cost && cost) tally.cost = addCosts(tally.cost, cost);
	}
	return tallies;
}
