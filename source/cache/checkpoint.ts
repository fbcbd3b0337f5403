import type {Digest} from '../store/digest.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import type {CacheStore} from './cache-store.ts';

/** A session as it was tracked from all the rows of its files, up to where each was read. */
export type Tracked = {
	/** The time of the newest row that it has had. */
	readonly frontier: number;
	/** The keys by which rows find the session. */
	readonly keys: readonly string[];
	/** Stands for the rows that it has had from files that are not cached, such as a list of names. */
	readonly sideRows: Digest;
};

/** What the cache has of one session. Its tracker is large, and lies in an entry of its own. */
export type Entry<File> = {
	readonly files: readonly File[];
	readonly tracked: Tracked;
	readonly trackerId: string;
	/** See timeline/present.ts. The key stands for what its processes said. */
	readonly presents: Map<Digest, readonly SessionTimeline[]>;
};

export class Checkpoint<File = unknown> {
	entry: Entry<File>;
	readonly #store: CacheStore;
	readonly #key: string;

	constructor(store: CacheStore, key: string, entry: Entry<File>) {
		this.entry = entry;
		this.#store = store;
		this.#key = key;
	}

	/** Missing if it has been trimmed away, or replaced by another crew-top's. */
	loadTracker(): Uint8Array | undefined {
		const [id, bytes] = (this.#store.get(`${this.#key} tracker`) ?? []) as [string?, Uint8Array?];
		return id === this.entry.trackerId ? bytes : undefined;
	}

	saveTracker(bytes: Uint8Array): void {
		this.#store.set(`${this.#key} tracker`, [this.entry.trackerId, bytes]);
	}

	savePresent(key: Digest, present: readonly SessionTimeline[]): void {
		this.entry.presents.set(key, present);
		this.save();
	}

	save(): void {
		this.#store.set(this.#key, this.entry);
	}
}
