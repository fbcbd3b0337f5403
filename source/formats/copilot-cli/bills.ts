// What GitHub billed. The log has it as a running total, at each checkpoint and each shutdown.
import {fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import {sum} from '../../store/collections.ts';
import type {UsageChange} from '../../tracking/events.ts';

const unitsPerDollar = 1e11;

type State = {
	total: number;
	/** The totals by model, while no checkpoint has come since the shutdown that gave them. */
	byModel: Map<string, number> | undefined;
};

export class Bills {
	readonly #state: State;

	constructor(memory: Memory) {
		this.#state = memory.remember<State>('bills', {total: 0, byModel: new Map()});
	}

	/** A total of 0 says that GitHub does not bill the session by use. */
	read({totalNanoAiu, modelMetrics}: JsonObject, hasRestarted = false): UsageChange[] {
		const total = unitsOf(totalNanoAiu);
		if (total === 0) return [];
		const state = this.#state;
		const isFresh = total < state.total || (hasRestarted && state.byModel !== undefined);
		const gain = isFresh ? total : total - state.total;
		const before = isFresh ? new Map<string, number>() : state.byModel;
		const totals = Object.entries(fieldsOf(modelMetrics)).map(
			([model, metrics]) => [model, unitsOf(fieldsOf(metrics).totalNanoAiu)] as const,
		);
		state.total = total;
		state.byModel = totals.length > 0 ? new Map(totals) : undefined;
		const gains = totals.map(([model, units]) => ({
			model,
			units: units - (before?.get(model) ?? 0),
		}));
		const isItemised = before && sum(gains.map(({units}) => units)) === gain;
		// The last one covers the calls of any other model.
		const bills = isItemised ? [...gains, {units: 0}] : [{units: gain}];
		return bills.map(({units, ...rest}) => ({type: 'bill', usd: units / unitsPerDollar, ...rest}));
	}
}

const unitsOf = (value: unknown): number =>
	typeof value === 'number' && value > 0 && value < 1e18 ? value : 0;
