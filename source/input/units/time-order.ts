import type {LogRow, RowStore} from '../../parsing/format.ts';
import {partitionPoint} from '../../store/order.ts';
import type {Source} from '../rows/source.ts';

/** The rows of a source from `first` on. */
export type Batch = {
	readonly source: Source;
	readonly rows: RowStore<LogRow>;
	readonly first: number;
};

/** The rows of several batches in one time order. Rows that share a time keep the order given. */
export class TimeOrder {
	readonly length: number = 0;
	readonly #batches: readonly Batch[];
	readonly #offsets: number[] = [];
	/** Missing where the rows are in order as they are, which saves 40 MB on a million rows. */
	readonly #order: number[] | undefined;

	constructor(batches: readonly Batch[]) {
		this.#batches = batches;
		for (const {rows, first} of batches) {
			this.#offsets.push(this.length);
			this.length += rows.length - first;
		}
		if (isInOrder(batches)) return;
		const times = new Float64Array(this.length);
		let position = 0;
		for (const {rows, first} of batches) {
			for (let index = first; index < rows.length; index++) times[position++] = rows.timeAt(index);
		}
		const timeOf = (index: number): number => times[index] as number;
		// A plain array's sort is stable, and takes linear time on what is nearly in order.
		this.#order = Array.from(times.keys()).sort((a, b) => timeOf(a) - timeOf(b) || 0);
	}

	at(position: number): [Source, LogRow] {
		const index = this.#order ? (this.#order[position] as number) : position;
		const offsets = this.#offsets;
		const batch = partitionPoint(offsets.length, (each) => (offsets[each] as number) <= index) - 1;
		const {source, rows, first} = this.#batches[batch] as Batch;
		return [source, rows.rowAt(first + index - (offsets[batch] as number))];
	}
}

function isInOrder(batches: readonly Batch[]): boolean {
	let last = -Infinity;
	for (const {rows, first} of batches) {
		for (let index = first; index < rows.length; index++) {
			const time = rows.timeAt(index);
			if (time < last) return false;
			last = time;
		}
	}
	return true;
}

export function earliestIn({rows, first}: Batch): number {
	let earliest = Infinity;
	for (let index = first; index < rows.length; index++)
		earliest = Math.min(earliest, rows.timeAt(index));
	return earliest;
}
