// What GitHub billed. The log has it as a running total, at each checkpoint and each shutdown. Newer
// logs also give each call's own bill, which stays right when a rewind takes the call out of the total.

import {fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {addTo} from '../../store/maps.ts';
import {sum} from '../../store/numbers.ts';
import type {UsageChange} from '../../tracking/events.ts';

const unitsPerDollar = 1e11;

type State = {
	/** The latest running total. */
	total: number;
	/** The part of it that earlier processes ran up, if the totals have run on since the last shutdown. */
	inherited: number;
	/** The last shutdown's totals by model, until a checkpoint outdates them. */
	byModel: Map<string, number> | undefined;
	/** The calls' own bills since the last total, by model. */
	itemised: Map<string | undefined, number>;
};

export class Bills {
	readonly #state: State;

	constructor(memory: Memory) {
		this.#state = memory.remember<State>('bills', {
			total: 0,
			inherited: 0,
			byModel: new Map(),
			itemised: new Map(),
		});
	}

	/** One call's own bill in dollars, if its record has one. */
	itemise({copilotUsage, model}: JsonObject): number | undefined {
		const units = unitsOf(fieldsOf(copilotUsage).totalNanoAiu);
		if (units === 0) return undefined;
		addTo(this.#state.itemised, textOf(model), units);
		return units / unitsPerDollar;
	}

	/** A total of 0 says that GitHub does not bill the session by use. */
	checkpoint({totalNanoAiu}: JsonObject): UsageChange[] {
		const total = unitsOf(totalNanoAiu);
		if (total === 0) return [];
		this.#state.byModel = undefined;
		return [this.#billOf(this.#advanceTo(total))];
	}

	/** `hasRestarted`: its tokens show that this process has counted from zero. */
	shutdown({totalNanoAiu, modelMetrics}: JsonObject, hasRestarted = false): UsageChange[] {
		const state = this.#state;
		// If it gives no total, that of the process's last checkpoint stands.
		const total = unitsOf(totalNanoAiu) || (state.byModel ? 0 : state.total);
		if (total === 0) return [];
		const isFromZero = hasRestarted || total < state.total;
		const before = isFromZero ? new Map<string, number>() : state.byModel;
		const gain = this.#advanceTo(total) + (hasRestarted ? state.inherited : 0);
		state.inherited = total;
		state.byModel = new Map(
			Object.entries(fieldsOf(modelMetrics)).map(([model, metrics]) => [
				model,
				unitsOf(fieldsOf(metrics).totalNanoAiu),
			]),
		);
		const gains = [...state.byModel].map(([model, units]) => ({
			model,
			units: units - (before?.get(model) ?? 0),
		}));
		if (!before || sum(gains.map(({units}) => units)) !== gain) return [this.#billOf(gain)];
		// The last bill is for the calls of all other models.
		return [...gains.map(({units, model}) => this.#billOf(units, model)), this.#billOf(0)];
	}

	/** What the calls' own bills leave of a sum, for one model or for all. */
	#billOf(units: number, model?: string): UsageChange {
		const {itemised} = this.#state;
		const known = model === undefined ? sum(itemised.values()) : (itemised.get(model) ?? 0);
		if (model === undefined) itemised.clear();
		else itemised.delete(model);
		return {type: 'bill', usd: Math.max(0, units - known) / unitsPerDollar, model};
	}

	/** Returns what has been billed since the total before. One that is lower has started again. */
	#advanceTo(total: number): number {
		const state = this.#state;
		const before = state.total;
		state.total = total;
		if (total >= before) return total - before;
		state.inherited = 0;
		return total;
	}
}

const unitsOf = (value: unknown): number =>
	typeof value === 'number' && value > 0 && value < 1e18 ? value : 0;
