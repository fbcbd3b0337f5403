// Some programs learn what their calls used or cost only later, as a total. A *ledger* keeps one
// session's calls until then, and corrects them in place, so that each keeps its time and its agent.
import {exactCost, noCost, roundDollars} from '../pricing/cost.ts';
import {sum} from '../store/collections.ts';
import type {Episodes, RowId} from '../timeline/episodes.ts';
import {noTokens} from '../timeline/vocabulary.ts';
import type {Agent} from './agent/agent.ts';
import type {Row, UsageChange} from './events.ts';

type Entry = {row: RowId; isBilled: boolean; readonly isPartial: boolean};

export class Ledger {
	readonly #session: Agent;
	readonly #table: Episodes<'usage'>;
	#entries: Entry[] = [];
	/** What was billed for partial counts that have been dropped. The next bill passes it on. */
	#carried = 0;

	constructor(session: Agent) {
		this.#session = session;
		this.#table = session.project.timeline.tables.usage;
	}

	add(row: RowId, isPartial = false): void {
		this.#entries.push({row, isPartial, isBilled: false});
	}

	/** Returns the dollars that this adds to the session's cost, which may be negative. */
	change(row: Row, change: UsageChange): number {
		return change.type === 'bill'
			? this.#bill(row, change.usd, change.model)
			: this.#dropPartial(row.at, change.since);
	}

	#dropPartial(at: number, since: number): number {
		const isDropped = ({row, isPartial}: Entry): boolean =>
			isPartial && this.#table.start.get(row) >= since;
		const dropped = this.#entries.filter(isDropped);
		const dollars = this.#dollarsOf(dropped);
		this.#entries = this.#entries.filter((entry) => !isDropped(entry));
		this.#carried += this.#dollarsOf(dropped.filter(({isBilled}) => isBilled));
		for (const {row} of dropped) this.#table.withdraw(row, at);
		return -dollars;
	}

	#bill(row: Row, usd: number, model: string | undefined): number {
		const amount = usd + this.#carried;
		this.#carried = 0;
		const isDue = (entry: Entry): boolean =>
			!entry.isBilled && (model === undefined || this.#table.labelOf(entry.row).kind === model);
		if (amount > 0 && !this.#entries.some(isDue)) {
			this.add(this.#session.usage.spend(row, model, {tokens: noTokens, cost: noCost}));
		}
		const due = this.#entries.filter(isDue);
		const before = this.#dollarsOf(due);
		const weights = this.#weightsOf(due);
		let [amountLeft, weightLeft] = [amount, sum(weights)];
		for (const [index, entry] of due.entries()) {
			const weight = weights[index] as number;
			const share = roundDollars(
				weightLeft > weight ? (amountLeft * weight) / weightLeft : amountLeft,
			);
			entry.row = this.#table.revise(entry.row, row.at, {cost: exactCost(share)});
			entry.isBilled = true;
			amountLeft -= share;
			weightLeft -= weight;
		}
		this.#entries = this.#entries.filter(({isBilled, isPartial}) => isPartial || !isBilled);
		return amount - before;
	}

	/** A bill is shared out by list price, or by tokens if one of the calls has no price. */
	#weightsOf(entries: readonly Entry[]): number[] {
		const prices = entries.map((entry) => this.#dollarsOf([entry]));
		if (prices.every((usd) => usd > 0)) return prices;
		return entries.map(({row}) => sum([...(this.#table.tokensOf(row) ?? noTokens)]));
	}

	#dollarsOf(entries: readonly Entry[]): number {
		return sum(entries.map(({row}) => this.#table.costOf(row)?.usd ?? 0));
	}
}
