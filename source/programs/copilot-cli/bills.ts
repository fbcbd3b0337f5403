// What GitHub billed. The log has it as a running total, at each checkpoint and each shutdown.
import {fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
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
};

export class Bills {
	readonly #state: State;

	constructor(memory: Memory) {
		this.#state = memory.remember<State>('bills', {total: 0, inherited: 0, byModel: new Map()});
	}

	/** A total of 0 says that GitHub does not bill the session by use. */
	checkpoint({totalNanoAiu}: JsonObject): UsageChange[] {
		const total = unitsOf(totalNanoAiu);
		if (total === 0) return [];
		this.#state.byModel = undefined;
		return [billOf(this.#advanceTo(total))];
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
		if (!before || sum(gains.map(({units}) => units)) !== gain) return [billOf(gain)];
		const forOtherModels = billOf(0);
		return [...gains.map(({units, model}) => billOf(units, model)), forOtherModels];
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

const billOf = (units: number, model?: string): UsageChange => ({
	type: 'bill',
	usd: units / unitsPerDollar,
	model,
});

const unitsOf = (value: unknown): number =>
	typeof value === 'number' && value > 0 && value < 1e18 ? value : 0;
