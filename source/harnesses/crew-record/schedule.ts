import {IntegerColumn, NumberColumn, ValueColumn} from '../../store/column.ts';

export type Step<Item> = (at: number, item: Item) => void;

/**
 * Steps that are added in any order and taken in time order. A long record has millions, so they
 * are kept in columns, and those of one kind should share their function.
 */
export class Schedule {
	readonly #times = new NumberColumn();
	readonly #ranks = new IntegerColumn();
	readonly #items = new ValueColumn<unknown>();
	readonly #steps = new ValueColumn<Step<never>>();
	#length = 0;

	/** Of steps that share an instant, the lowest `rank` comes first. */
	add<Item>(at: number, rank: number, item: Item, step: Step<Item>): void {
		const index = this.#length++;
		this.#times.set(index, at);
		this.#ranks.set(index, rank);
		this.#items.set(index, item);
		this.#steps.set(index, step);
	}

	run(): void {
		const [times, ranks] = [this.#times, this.#ranks];
		const order = Array.from({length: this.#length}, (_, index) => index);
		order.sort((a, b) => times.get(a) - times.get(b) || ranks.get(a) - ranks.get(b));
		for (const index of order) {
			const step = this.#steps.get(index) as Step<unknown>;
			step(times.get(index), this.#items.get(index));
		}
	}
}
