import {partitionPoint} from '../store/collections.ts';

/** Times in ascending order. */
export class SortedTimes {
	readonly #times: number[] = [];

	/** Returns the index at which it was inserted. */
	add(time: number): number {
		const position = this.countUpTo(time);
		if (position === this.#times.length) this.#times.push(time);
		else this.#times.splice(position, 0, time);
		return position;
	}

	countUpTo(time: number): number {
		const times = this.#times;
		if (times.length === 0 || time >= (times[times.length - 1] as number)) return times.length;
		return partitionPoint(times.length, (index) => (times[index] as number) <= time);
	}

	lastUpTo(time: number): number | undefined {
		const count = this.countUpTo(time);
		return count > 0 ? this.#times[count - 1] : undefined;
	}

	firstAfter(time: number): number | undefined {
		return this.#times[this.countUpTo(time)];
	}

	all(): readonly number[] {
		return this.#times;
	}
}

/** A value that changes over time. */
export class Series<Value> {
	readonly #times = new SortedTimes();
	readonly #values: (Value | undefined)[] = [];

	set(time: number, value: Value | undefined): void {
		if (value === this.at(time)) return;
		// Of two values set at the same time, keep the second.
		if (this.#times.lastUpTo(time) === time) {
			this.#values[this.#times.countUpTo(time) - 1] = value;
			return;
		}
		const position = this.#times.add(time);
		if (position === this.#values.length) this.#values.push(value);
		else this.#values.splice(position, 0, value);
	}

	at(time: number): Value | undefined {
		const count = this.#times.countUpTo(time);
		return count > 0 ? this.#values[count - 1] : undefined;
	}

	changes(): [time: number, value: Value | undefined][] {
		return this.#times.all().map((time, position) => [time, this.#values[position]]);
	}
}
