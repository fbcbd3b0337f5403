// The key figures of a report.

import {type Fact, lengthOf} from '../crew/query/fact.ts';
import type {CrewQuery} from '../crew/query/query.ts';
import {awayDuringWaits} from '../crew/totals/away.ts';
import type {Totals} from '../crew/totals/totals.ts';
import type {Cost} from '../pricing/cost.ts';
import {median} from '../store/numbers.ts';

/** Times are in milliseconds. What is not recorded is `undefined`. */
export type KeyFigures = {
	readonly cost: Cost | undefined;
	readonly working: number | undefined;
	readonly waiting: number | undefined;
	/** The part of `waiting` during which the person was away. */
	readonly away: number;
	/** The median length of the waits that were answered with no time away, if any was. */
	readonly answerTime: number | undefined;
	readonly answers: number;
	readonly isLowerBound: boolean;
};

export function keyFigures(
	query: CrewQuery,
	{time, waitingAway = 0, cost, isLowerBound}: Totals,
	waits: readonly Fact<'waits'>[],
): KeyFigures {
	// A ledger of finished work does not say when anyone was at it.
	const hasRuns = query.crew.projects.some(({timeline}) => timeline.blocks.runs.length > 0);
	const awayDuring = awayDuringWaits(query, waits);
	const lengths = waits
		.filter(wasAnswered)
		.filter((wait) => awayDuring(wait) === 0)
		.map((wait) => lengthOf(wait, query.view.at));
	return {
		cost,
		working: hasRuns ? time.working : undefined,
		waiting: hasRuns || time.waiting ? time.waiting : undefined,
		away: waitingAway,
		answerTime: median(lengths),
		answers: lengths.length,
		isLowerBound,
	};
}

/** No answer lifts a usage limit. */
function wasAnswered({end, outcome, note}: Fact<'waits'>): boolean {
	return end !== undefined && outcome !== 'lost' && note.reason !== 'limit';
}
