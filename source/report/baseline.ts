// A *baseline* is what a report is compared with.

import type {Crew} from '../crew/query/crew.ts';
import type {CrewQuery} from '../crew/query/query.ts';
import type {Unread} from '../crew/query/unread.ts';
import type {View} from '../crew/query/view.ts';
import {listWaits} from '../crew/snapshot/waits.ts';
import {timeSpans} from '../crew/totals/time-spent.ts';
import {totalsBy} from '../crew/totals/totals.ts';
import {programs} from '../programs/registry.ts';
import {groupBy} from '../store/maps.ts';
import {greatest, least} from '../store/numbers.ts';
import {latestProfile} from '../timeline/agent-history.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import {type KeyFigures, keyFigures} from './key-figures.ts';

type Subject =
	{readonly kind: 'period'} | {readonly kind: 'sprint' | 'source'; readonly name: string};

export type Baseline = Subject & {
	readonly view: View;
	/** Set for a period that is only partly on record: when that part begins. */
	readonly recordedFrom: number | undefined;
	/** From its first activity to its last, where times of work are recorded. */
	readonly active: {readonly start: number; readonly end: number} | undefined;
	/** Missing if nothing at all is recorded in it. */
	readonly figures: KeyFigures | undefined;
	readonly isSynthetic: boolean;
	readonly unread: readonly Unread[];
};

/** The period of the same length that ends as the view's begins. */
export function previousPeriod({at, since}: View): Pick<View, 'at' | 'since'> | undefined {
	if (since === startOfTime || since >= at) return undefined;
	// A view includes both of its ends, and nothing may count in both periods.
	return {since: since - (at - since), at: since - 1};
}

/** From when nothing is missing from the crew, as far as it shows. */
export function recordBegins(crew: Crew): number {
	const byProgram = groupBy(crew.agents(), ({history}) => latestProfile(history).program);
	// A program deletes its oldest transcripts first, however far back another's go.
	const deletedUpTo = programs.map(({name, program: {deletesAfter}}) => {
		const ends = byProgram.get(name)?.map(({history}) => history.signs.at(-1));
		return ends && deletesAfter ? Math.min(least(ends), Date.now() - deletesAfter) : undefined;
	});
	return greatest([crew.start ?? endOfTime, ...deletedUpTo]);
}

export function baselineOf(query: CrewQuery, subject: Subject): Baseline {
	const spans = timeSpans(query).filter(({use}) => use !== 'awaiting');
	const {rows, total} = totalsBy(query, 'project', spans);
	const [start, end] = [
		least(spans.map((one) => one.start)),
		greatest(spans.map((one) => one.end)),
	];
	const recordedFrom = recordBegins(query.crew);
	return {
		...subject,
		view: query.view,
		recordedFrom:
			subject.kind === 'period' && recordedFrom > query.view.since ? recordedFrom : undefined,
		active: spans.length > 0 ? {start, end} : undefined,
		figures: rows.length > 0 ? keyFigures(query, total, listWaits(query)) : undefined,
		isSynthetic: query.crew.isSynthetic,
		unread: query.crew.unread,
	};
}
