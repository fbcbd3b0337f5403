import type {Reader, RowStore} from '../../parsing/format.ts';
import {compareText} from '../../store/order.ts';
import {watchHeap} from '../../system/heap.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../../tracking/events.ts';
import {isTimeToYield, yieldToEvents} from '../bytes/pacing.ts';
import type {Source} from '../rows/source.ts';
import {Copies} from './copies.ts';
import type {Batch} from './time-order.ts';
import {TimeOrder} from './time-order.ts';

/** One pass over a unit's rows, in time order. */
export class Reading<Tracker extends Reader<LogRow>> {
	readonly tracker: Tracker;
	/** The time of the newest row read. */
	frontier: number;
	/** How many of each source's rows it has had. */
	readonly taken = new Map<Source, number>();
	readonly #alreadyRead: ReadonlySet<LogRow> | undefined;
	readonly #copies = new Copies();

	/** The last two are for a tracker that goes on from where another left off. */
	constructor(tracker: Tracker, frontier = startOfTime, alreadyRead?: ReadonlySet<LogRow>) {
		this.tracker = tracker;
		this.frontier = frontier;
		this.#alreadyRead = alreadyRead;
	}

	knows(source: Source): boolean {
		return this.taken.has(source);
	}

	/** The rows that it has not had yet. Of rows with one time, those of the older source come first. */
	pending(parts: ReadonlyMap<Source, RowStore<LogRow>>): Batch[] {
		return [...parts]
			.map(([source, rows]) => ({source, rows, first: this.taken.get(source) ?? 0}))
			.filter(({rows, first}) => first < rows.length)
			.sort(
				({source: a}, {source: b}) => a.oldest - b.oldest || compareText(a.file.path, b.file.path),
			);
	}

	async read(batches: readonly Batch[], onProgress?: (share: number) => void): Promise<void> {
		const {tracker} = this;
		const order = new TimeOrder(batches);
		for (const {source, rows} of batches) this.taken.set(source, rows.length);
		for (let position = 0; tracker.lookAhead && position < order.length; position++)
			tracker.lookAhead(order.at(position)[1]);
		for (let position = 0; position < order.length; position++) {
			const [source, row] = order.at(position);
			watchHeap();
			if (row.at > this.frontier) this.frontier = row.at;
			const isCopy = source.keepsHistory && this.#copies.isCopy(source, row);
			if (!isCopy && !this.#alreadyRead?.has(row)) tracker.read(row);
			if (position % 256 === 255 && isTimeToYield()) {
				onProgress?.(position / order.length);
				await yieldToEvents();
			}
		}
	}
}
