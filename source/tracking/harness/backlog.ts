import {endOfTime} from '../../crew/facts.ts';
import type {Row} from '../events.ts';

type Items<Item> = {
	isOpen(item: Item, at: number): boolean;
	/** With `isUnbroken`, no silence before the row was long enough to matter. */
	renew(item: Item, row: Row, isUnbroken: boolean): void;
};

/**
 * The items that one agent holds. Its progress counts on all of them, but a row must not cost more
 * as they grow in number. So progress that comes before any of them has stalled is only noted, and
 * is passed on when an item is next looked at.
 */
export class Backlog<Item> {
	/** Each item, with the latest progress that it knows of, or that came before it was added. */
	readonly #told = new Map<Item, Row | undefined>();
	readonly #limit: number;
	readonly #items: Items<Item>;
	#untold: Row | undefined;
	/** No item has been silent since before this time. */
	#quietSince = endOfTime;

	/** `limit` is the silence after which an item stalls or is lost. */
	constructor(limit: number, items: Items<Item>) {
		this.#limit = limit;
		this.#items = items;
	}

	add(item: Item, at: number): void {
		this.#told.set(item, this.#untold);
		this.#quietSince = Math.min(this.#quietSince, at);
	}

	delete(item: Item): void {
		this.#told.delete(item);
	}

	progress(row: Row): void {
		if (row.at < this.#quietSince + this.#limit) {
			if (row.at >= (this.#untold ?? row).at) this.#untold = row;
		} else {
			this.flush();
			for (const item of this.#told.keys()) {
				if (this.#isOpen(item, row.at)) this.#tell(item, row, false);
			}
		}
		this.#quietSince = row.at;
	}

	hasOpenItem(at: number): boolean {
		for (const item of this.#told.keys()) {
			this.bringUpToDate(item);
			if (this.#isOpen(item, at)) return true;
		}
		return false;
	}

	bringUpToDate(item: Item): void {
		const row = this.#untold;
		if (row && this.#told.has(item) && this.#told.get(item) !== row) this.#tell(item, row, true);
	}

	flush(): void {
		if (!this.#untold) return;
		for (const item of this.#told.keys()) this.bringUpToDate(item);
		this.#untold = undefined;
	}

	#tell(item: Item, row: Row, isUnbroken: boolean): void {
		this.#told.set(item, row);
		this.#items.renew(item, row, isUnbroken);
	}

	/** An item that is lost leaves the backlog, until something brings it back. */
	#isOpen(item: Item, at: number): boolean {
		const isOpen = this.#items.isOpen(item, at);
		if (!isOpen) this.delete(item);
		return isOpen;
	}
}
