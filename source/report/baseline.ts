// A *baseline* is what a report is compared with.

import type {CrewQuery} from '../crew/query/query.ts';
import type {Unread} from '../crew/query/unread.ts';
import type {View} from '../crew/query/view.ts';
import {listWaits} from '../crew/snapshot/waits.ts';
import {timeSpans} from '../crew/totals/time-spent.ts';
import {totalsBy} from '../crew/totals/totals.ts';
import {greatest, least} from '../store/numbers.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {type KeyFigures, keyFigures} from './key-figures.ts';

type Subject =
	/** All is on record from `recordedFrom` on. */
	| {readonly kind: 'period'; readonly recordedFrom: number}
	| {readonly kind: 'sprint' | 'source'; readonly name: string};

export type Baseline = Subject & {
	readonly view: View;
	/** From its first activity to its last, where times of work are recorded. */
	readonly active: {readonly start: number; readonly end: number} | undefined;
	/** Missing if nothing at all is recorded in it. */
	readonly figures: KeyFigures | undefined;
	readonly isSynthetic: boolean;
	readonly unread: readonly Unread[];
};

/** A period that is only partly on record would make any other look larger. */
export const isPartlyRecorded = (baseline: Baseline): boolean =>
	baseline.kind === 'period' && baseline.recordedFrom > baseline.view.since;

/** The period of the same length that ends as the view's begins. */
export function previousPeriod({at, since}: View): Omit<View, 'filter'> | undefined {
	if (since === startOfTime || since >= at) return undefined;
	// A view includes both of its ends, and nothing may count in both periods.
	return {since: since - (at - since), at: since - 1, awayKnownUntil: at};
}

export function baselineOf(query: CrewQuery, subject: Subject): Baseline {
	const spans = timeSpans(query).filter(({use}) => use !== 'awaiting');
	const {rows, total} = totalsBy(query, 'project', spans);
	const [start, end] = [
		least(spans.map((one) => one.start)),
		greatest(spans.map((one) => one.end)),
	];
	return {
		...subject,
		view: query.view,
		active: spans.length > 0 ? {start, end} : undefined,
		figures: rows.length > 0 ? keyFigures(query, total, listWaits(query)) : undefined,
		isSynthetic: query.crew.isSynthetic,
		unread: query.crew.unread,
	};
}
