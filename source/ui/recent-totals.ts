// Adding up time and money reads the whole window, which is too slow to do for every frame.

import type {CrewQuery} from '../crew/query/query.ts';
import type {TimeWindow} from '../crew/query/view.ts';
import {readElsewhereFrom} from '../crew/totals/away.ts';
import {type Grouping, type TotalsTable, totalsBy} from '../crew/totals/totals.ts';
import {second} from '../text/duration.ts';

type Request = {
	readonly query: CrewQuery;
	readonly grouping: Grouping;
	readonly window: TimeWindow;
	/** The view is live or playing, and so changes with no key pressed. */
	readonly isMoving: boolean;
};

/** `at` is the time up to which the sums go. */
type Sums = TotalsTable & {readonly at: number};

export type ShownTotals = {
	/** Missing while they are put off. */
	readonly sums: Sums | undefined;
	/** When to ask again, if the sums are missing or out of date. */
	readonly dueAt?: number;
	/** New sums wait for the other sessions, which tell when the person was away. */
	readonly needsActivityElsewhere?: boolean;
};

type Latest = {key: string; query: CrewQuery; sums: Sums; took: number; restsUntil: number};

const shortestRest = 2 * second;
/** It rests this many times as long as the sums took, which bounds their share of the processor. */
const restFactor = 30;
/** Sums that take longer than this many milliseconds would make a key feel slow. */
const slow = 80;
/** Slow sums wait until the keys have left the view alone for this many milliseconds. */
const pause = 250;

/** The latest sums. New rows and the passing of time renew them only after a rest. */
export class RecentTotals {
	readonly #now: () => number;
	#latest: Latest | undefined;
	#putOff: {key: string; dueAt: number} | undefined;

	constructor(now = Date.now) {
		this.#now = now;
	}

	of({query, grouping, window, isMoving}: Request): ShownTotals {
		const {at, since, filter} = query.view;
		const key = JSON.stringify([grouping, window, filter, isMoving || at]);
		const latest = this.#latest;
		const now = this.#now();
		const canBeShown = latest?.key === key && latest.sums.at <= at;
		if (canBeShown) {
			const {sums, query: before, restsUntil} = latest;
			this.#putOff = undefined;
			if (before.crew === query.crew && before.view.at === at && before.view.since === since)
				return {sums};
			if (now < restsUntil) return {sums, dueAt: restsUntil};
		} else if (latest && latest.took > slow) {
			if (this.#putOff?.key !== key) this.#putOff = {key, dueAt: now + pause};
			if (now < this.#putOff.dueAt) return {sums: undefined, dueAt: this.#putOff.dueAt};
		}
		if (readElsewhereFrom(query) !== undefined)
			return {sums: canBeShown ? latest.sums : undefined, needsActivityElsewhere: true};
		const sums = {...totalsBy(query, grouping), at};
		const took = this.#now() - now;
		const restsUntil = now + took + Math.max(shortestRest, restFactor * took);
		this.#latest = {key, query, sums, took, restsUntil};
		this.#putOff = undefined;
		return {sums};
	}
}
