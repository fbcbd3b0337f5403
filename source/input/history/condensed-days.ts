// Kept sessions in the form that `stats` needs, cached by the day on which they ended. Unpacking a year
// of files takes several times as long as adding them up.

import type {CacheStore} from '../../cache/cache-store.ts';
import {condensed} from '../../crew/totals/condensed.ts';
import type {Entry} from '../../history/file-names.ts';
import type {HistoryStore} from '../../history/history-store.ts';
import type {KeptSession} from '../../history/kept-session.ts';
import {keptSessionIn} from '../../history/kept-session.ts';
import type {Prices} from '../../pricing/price.ts';
import {Pricer} from '../../pricing/pricer.ts';
import {groupBy} from '../../store/maps.ts';
import {greatest} from '../../store/numbers.ts';
import {versionAt} from '../../system/stat.ts';
import {day} from '../../text/duration.ts';

type CachedDay = {readonly version: string; readonly sessions: Map<string, KeptSession>};

export class CondensedDays {
	readonly #store: HistoryStore;
	readonly #cache: CacheStore | undefined;
	readonly #prices: Prices | undefined;
	readonly #pricer: Pricer;

	constructor(store: HistoryStore, cache: CacheStore | undefined, prices: Prices | undefined) {
		this.#store = store;
		this.#cache = cache;
		this.#prices = prices;
		this.#pricer = new Pricer(prices);
	}

	/** By key. One that cannot be read is left out. */
	read(keys: readonly string[]): Map<string, KeptSession> {
		const dayOf = (key: string): number =>
			Math.floor(greatest(this.#filesOf(key).map(({lastAt}) => lastAt)) / day);
		return new Map([...groupBy(keys, dayOf)].flatMap((ofDay) => [...this.#readDay(...ofDay)]));
	}

	#readDay(dayNumber: number, keys: readonly string[]): Map<string, KeptSession> {
		const folder = this.#store.files;
		const cacheKey = `${CREW_TOP_BUILD} ${folder.path} ${dayNumber}`;
		const files = keys.flatMap((key) => this.#filesOf(key).map(({file}) => file));
		const version = JSON.stringify([this.#prices, files, files.map(versionAt)]);
		const cached = this.#cache?.get(cacheKey) as CachedDay | undefined;
		if (cached?.version === version) return cached.sessions;

		const sessions = new Map<string, KeptSession>();
		for (const key of keys) {
			const kept = keptSessionIn(this.#store.sessions.read(key));
			if (kept) sessions.set(key, {...kept, timeline: condensed(kept.timeline, this.#pricer)});
		}
		// A file that cannot be read is to be named each time.
		if (!files.some((file) => folder.unread.has(file)))
			this.#cache?.set(cacheKey, {version, sessions});
		return sessions;
	}

	#filesOf(key: string): readonly Entry[] {
		return this.#store.files.entries.get(key) ?? [];
	}
}
