// Remembers each session as it was tracked, and how far each of its files was read. A file goes on
// from there only if it still begins with the very bytes that were read.

import fs from 'node:fs';
import {crc32} from 'node:zlib';
import {versionAt, versionOf} from '../system/stat.ts';
import {second} from '../text/duration.ts';
import type {CacheStore} from './cache-store.ts';
import type {Entry, Tracked} from './checkpoint.ts';
import {Checkpoint} from './checkpoint.ts';

/** A place after a whole line. `checksum` is the CRC-32 of all the bytes before it. */
export type Position = {
	readonly offset: number;
	readonly line: number;
	readonly checksum: number;
	readonly lacksNewline: boolean;
};

/** A file, with the name under which it is shown, since the timeline holds that too. */
type Named = {readonly path: string; readonly name: string};

type Progress<Saved> = {readonly position: Position; readonly source: Saved};

type CachedFile<Saved> = Progress<Saved> & {
	readonly key: string;
	/** While the file has this version, its bytes need no checking. */
	readonly version: string | undefined;
};

type Found<Saved> = Progress<Saved> & {readonly checkpoint: Checkpoint};

/** `stats` are from before the file was read. */
type Read<Saved> = Progress<Saved> & {readonly file: Named; readonly stats: fs.Stats};

export type Unsaved = {readonly tracked: Tracked; save(): Uint8Array};

/** What the cache must know of a parser's state: the version of each other file that it looked at. */
type Consulting = {readonly consulted: ReadonlyMap<string, string | undefined>};

/** File times are coarse, so a file that has only just changed can change again under the same time. */
const settlesAfter = 2 * second;

/** One entry holds all of a session's files, and lies under the key of the one that is read first. */
export class SessionCache<Saved extends Consulting> {
	readonly #store: CacheStore;
	readonly #keyPrefix: string;
	/** The entries that were opened, by the key of each of their files, until all is tracked. */
	readonly #opened = new Map<string, Checkpoint<CachedFile<Saved>>>();

	/** The same bytes give another timeline in another build, and under other `settings`. */
	constructor(store: CacheStore, settings: unknown) {
		this.#store = store;
		this.#keyPrefix = `${CREW_TOP_BUILD} ${JSON.stringify(settings)}`;
	}

	find(file: Named, descriptor: number, stats: fs.Stats): Found<Saved> | undefined {
		const key = this.#keyOf(file);
		const checkpoint = this.#opened.get(key) ?? this.#open(key);
		const cached = checkpoint?.entry.files.find((each) => each.key === key);
		if (!checkpoint || !cached) return undefined;
		const isUsable =
			[...cached.source.consulted].every(([other, was]) => versionAt(other) === was) &&
			(cached.version === versionOf(stats) || goesOnFrom(cached.position, descriptor, stats));
		return isUsable ? {...cached, checkpoint} : undefined;
	}

	/**
	 * Notes how far a session's files have been read. `session` is its checkpoint if that has had all
	 * their rows, and else what to make one of. Returns nothing if the cache cannot be written.
	 */
	keep(read: readonly Read<Saved>[], session: Checkpoint | Unsaved): Checkpoint | undefined {
		const files = read.map(({file, stats, position, source}): CachedFile<Saved> => {
			const isSettled = Date.now() - stats.ctimeMs > settlesAfter && position.offset === stats.size;
			return {
				key: this.#keyOf(file),
				position,
				source,
				version: isSettled ? versionOf(stats) : undefined,
			};
		});
		if (session instanceof Checkpoint) {
			const versionsOf = (list: readonly unknown[]): string =>
				(list as CachedFile<Saved>[])
					.map(({version, position}) => `${version} ${position.offset}`)
					.sort()
					.join();
			const isSame = versionsOf(files) === versionsOf(session.entry.files);
			session.entry = {...session.entry, files};
			if (!isSame) session.save();
			return session;
		}
		if (this.#store.trouble) return undefined;
		const entry = {
			files,
			tracked: session.tracked,
			trackerId: `${process.pid} ${performance.now()}`,
			presents: new Map(),
		};
		const checkpoint = new Checkpoint(this.#store, files[0]?.key ?? '', entry);
		checkpoint.saveTracker(session.save());
		checkpoint.save();
		return this.#store.trouble ? undefined : checkpoint;
	}

	/** All that was found has been tracked. */
	close(): void {
		this.#opened.clear();
		this.#store.trim();
	}

	#open(key: string): Checkpoint<CachedFile<Saved>> | undefined {
		const entry = this.#store.get(key) as Entry<CachedFile<Saved>> | undefined;
		const checkpoint = entry && new Checkpoint(this.#store, key, entry);
		if (checkpoint) for (const file of entry.files) this.#opened.set(file.key, checkpoint);
		return checkpoint;
	}

	#keyOf({path, name}: Named): string {
		return `${this.#keyPrefix} ${name} ${path}`;
	}
}

const chunk = Buffer.allocUnsafe(64 * 1024);

/** A last line that lacked its newline was taken as whole, so only its end may come next. */
function goesOnFrom(
	{offset, checksum, lacksNewline}: Position,
	descriptor: number,
	{size}: fs.Stats,
): boolean {
	if (offset > size) return false;
	if (lacksNewline && offset < size) {
		fs.readSync(descriptor, chunk, 0, 1, offset);
		if (!/[\r\n]/.test(chunk.toString('latin1', 0, 1))) return false;
	}
	let actual = 0;
	for (let start = 0, count = 1; start < offset && count > 0; start += count) {
		count = fs.readSync(descriptor, chunk, 0, Math.min(chunk.length, offset - start), start);
		actual = crc32(chunk.subarray(0, count), actual);
	}
	return actual === checksum;
}
