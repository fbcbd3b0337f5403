import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';

type Items<Item> = {
	isOpen(item: Item, at: number): boolean;
	/** With `hadNoGap`, no silence before the row was long enough to matter. */
	renew(item: Item, row: LogRow, hadNoGap: boolean): void;
};

/**
 * The items that one agent holds. Its progress counts on all of them, but a row must not cost more
 * as they grow in number. So progress that comes before any of them has stalled is kept pending,
 * and applied to an item when that is next looked at.
 */
export class Backlog<Item> {
	/** Each item, with the latest progress that was applied to it or came before it was added. */
	readonly #applied = new Map<Item, LogRow | undefined>();
	readonly #limit: number;
	readonly #items: Items<Item>;
	#pending: LogRow | undefined;
	/** No item has been silent since before this time. */
	#quietSince = endOfTime;
	#newest = startOfTime;

	/** `limit` is the silence after which an item stalls or is lost. */
	constructor(limit: number, items: Items<Item>) {
		this.#limit = limit;
		this.#items = items;
	}

	get items(): Item[] {
		return [...this.#applied.keys()];
	}

	add(item: Item, at: number): void {
		this.#applied.set(item, this.#pending);
		this.#quietSince = Math.min(this.#quietSince, at);
		this.#newest = Math.max(this.#newest, at);
	}

	delete(item: Item): void {
		this.#applied.delete(item);
	}

	progress(row: LogRow): void {
		// A live row that comes late would move the deadlines back. A rebuild soon puts it in its place.
		if (row.at < this.#newest) return;
		if (row.at < this.#quietSince + this.#limit) this.#pending = row;
		else {
			this.flush();
			for (const item of this.#applied.keys()) {
				if (this.#items.isOpen(item, row.at)) this.#apply(item, row, false);
				else this.delete(item);
			}
		}
		this.#quietSince = row.at;
		this.#newest = row.at;
	}

	/** Lost items are dropped on the way, so that they are not looked at again. */
	hasOpenItem(at: number): boolean {
		for (const item of this.#applied.keys()) {
			this.bringUpToDate(item);
			if (this.#items.isOpen(item, at)) return true;
			this.delete(item);
		}
		return false;
	}

	bringUpToDate(item: Item): void {
		const row = this.#pending;
		if (row && this.#applied.has(item) && this.#applied.get(item) !== row)
			this.#apply(item, row, true);
	}

	flush(): void {
		if (!this.#pending) return;
		for (const item of this.#applied.keys()) this.bringUpToDate(item);
		this.#pending = undefined;
	}

	#apply(item: Item, row: LogRow, hadNoGap: boolean): void {
		this.#applied.set(item, row);
		this.#items.renew(item, row, hadNoGap);
	}
}
