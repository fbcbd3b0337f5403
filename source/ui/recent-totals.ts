// Adding up time and money reads the whole window, which is too slow to do for every frame.

import type {CrewQuery} from '../crew/query.ts';
import {type Grouping, type TotalsTable, totalsBy} from '../crew/totals.ts';
import type {TimeWindow} from '../crew/view.ts';
import {second} from '../text/duration.ts';

type Request = {
	readonly query: CrewQuery;
	readonly grouping: Grouping;
	readonly window: TimeWindow;
	/** The view is live or playing, and so changes with no key pressed. */
	readonly isMoving: boolean;
};

/** `at` is the time up to which the sums go. */
export type DatedTotals = TotalsTable & {readonly at: number};

const shortestRest = 2 * second;
/** It rests this many times as long as the sums took, which bounds their share of the processor. */
const restFactor = 30;

/** The latest sums. New rows and the passing of time renew them only after a rest. */
export class RecentTotals {
	/** When to draw again, if the sums last given were out of date. */
	dueAt: number | undefined;
	#latest: {key: string; query: CrewQuery; totals: DatedTotals; restsUntil: number} | undefined;

	of({query, grouping, window, isMoving}: Request): DatedTotals {
		const {at, since, filter} = query.view;
		const key = JSON.stringify([grouping, window, filter, isMoving || at]);
		const latest = this.#latest;
		const began = Date.now();
		this.dueAt = undefined;
		if (latest?.key === key && latest.totals.at <= at) {
			const {crew, view} = latest.query;
			if (crew === query.crew && view.at === at && view.since === since) return latest.totals;
			if (began < latest.restsUntil) {
				this.dueAt = latest.restsUntil;
				return latest.totals;
			}
		}
		const totals = {...totalsBy(query, grouping), at};
		const ended = Date.now();
		const restsUntil = ended + Math.max(shortestRest, restFactor * (ended - began));
		this.#latest = {key, query, totals, restsUntil};
		return totals;
	}
}
