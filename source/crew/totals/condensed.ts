// `stats` may add up a year of sessions, and needs a small part of each.

import {costOf} from '../../pricing/cost.ts';
import type {Pricer} from '../../pricing/pricer.ts';
import {addTokens, noTokens} from '../../pricing/tokens.ts';
import {groupBy} from '../../store/maps.ts';
import {minute, second} from '../../text/duration.ts';
import type {Episode, EpisodeLists} from '../../timeline/episode.ts';
import {byTable} from '../../timeline/episode.ts';
import {countUpTo, emptySeries} from '../../timeline/series.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {stepsOf} from '../../timeline/steps.ts';
import {commission, endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import {pricedUsage} from '../passes/prices.ts';
import {isMarkOfPerson} from './away.ts';

/** Every time zone's days begin at a multiple of this. */
const quarterHour = 15 * minute;

/**
 * A timeline with the same totals in every grouping, provided that all of it lies inside the view and
 * that it is no fork and has none.
 */
export function condensed(session: SessionTimeline, pricer: Pricer): SessionTimeline {
	const {runs, pauses, stalls, cyber, waits, nudges, deliveries, marks, work} = session.episodes;
	return {
		...session,
		// The ids are needed to tell whether it is a fork, and the times are not.
		steps: {ids: stepsOf(session).ids, times: []},
		agents: session.agents.map(([id, history]) => [
			id,
			{...history, signs: sparse(history.signs), context: emptySeries(), doing: emptySeries()},
		]),
		episodes: {
			...byTable<EpisodeLists>(() => []),
			runs,
			pauses,
			stalls,
			cyber,
			nudges,
			// With the nudges and the waits, these tell when the person was away.
			deliveries: deliveries.filter(({kind}) => kind === commission),
			marks: marks.filter(isMarkOfPerson),
			waits: waits.filter(({kind}) => kind === 'waiting'),
			// A harness may take a sub-agent's errand for one of its own tasks.
			work: work.filter(({subject}) => subject.agent !== session.id),
			usage: summedUsage(session, pricer),
		},
		edits: [],
		bills: [],
	};
}

/** Enough of the signs that any sleep which one of them disproves is still disproved. */
function sparse(signs: readonly number[]): number[] {
	const kept: number[] = [];
	for (const [index, sign] of signs.entries()) {
		const gapWithout = (signs[index + 1] ?? endOfTime) - (kept.at(-1) ?? startOfTime);
		if (gapWithout >= 45 * second) kept.push(sign);
	}
	return kept;
}

/** One priced sum for the calls that no grouping tells apart. */
function summedUsage({episodes, bills}: SessionTimeline, pricer: Pricer): Episode<'usage'>[] {
	const runStarts = episodes.runs.map(({start}) => start);
	const calls = pricedUsage(episodes.usage, pricer, ...bills).filter(
		({until}) => until === endOfTime,
	);
	const groups = groupBy(calls, ({subject: {agent, sprint}, kind, start}) =>
		[agent, sprint, kind, Math.floor(start / quarterHour), countUpTo(runStarts, start)].join('\n'),
	);
	return [...groups.values()].map((same) => ({
		...(same[0] as Episode<'usage'>),
		note: undefined,
		tokens: same.map(({tokens}) => tokens ?? noTokens).reduce(addTokens),
		cost: costOf(same),
	}));
}
