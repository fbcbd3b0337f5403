// Adds up what sessions and days cost, for the rule `spend_limit`.
import {type Cost, roundDollars} from '../pricing/cost.ts';
import {Findings} from '../sentinel/findings.ts';
import {spendLimit} from '../sentinel/limit-rules.ts';
import type {Rules, SpendLimits} from '../sentinel/rules.ts';
import {getOrCreate} from '../store/collections.ts';
import {periodFinder} from '../text/calendar.ts';
import type {Episodes, RowId} from '../timeline/episodes.ts';
import type {Timeline} from '../timeline/timeline.ts';
import type {Subject} from '../timeline/vocabulary.ts';
import type {Row} from './events.ts';

export type Spender = {
	/** Where a finding goes, and whom it names. */
	readonly timeline: Timeline;
	readonly subject: Subject;
	/** Missing for a harness's tokens, which count toward their day alone. */
	readonly session?: string | undefined;
};

type Sum = {usd: number; hasPassed: boolean};

export class Budget {
	readonly #rules: Rules;
	readonly #sums = new Map<string, Sum>();
	readonly #dayAt = periodFinder('day');

	constructor(rules: Rules) {
		this.#rules = rules;
	}

	spend(row: Row, {usd}: Cost, {timeline, subject, session}: Spender): void {
		if (!this.#rules.findings?.spend_limit) return;
		const add = (scope: keyof SpendLimits, name: string, clearsAt?: number): void => {
			const sum = this.#sumOf(scope, name);
			sum.usd = roundDollars(sum.usd + usd);
			const concern = sum.hasPassed ? undefined : spendLimit(this.#rules, scope, sum.usd);
			if (!concern) return;
			sum.hasPassed = true;
			const occasion = {at: row.at, subject, origin: row, clearsAt};
			new Findings(timeline, this.#rules).raise(concern, occasion);
		};
		const day = this.#dayAt(row.at);
		add('day', day.date, day.end);
		if (session !== undefined) add('session', session);
	}

	/** Takes back a harness's total, which a later total or a transcript replaces. */
	refund(usage: Episodes<'usage'>, row: RowId): void {
		if (!this.#rules.findings?.spend_limit) return;
		this.#sumOf('day', this.#dayAt(usage.start.get(row)).date).usd -= usage.costOf(row)?.usd ?? 0;
	}

	#sumOf(scope: keyof SpendLimits, name: string): Sum {
		return getOrCreate(this.#sums, `${scope} ${name}`, () => ({usd: 0, hasPassed: false}));
	}
}
