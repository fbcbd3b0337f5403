// Remembers each session as it was tracked, and how far each of its files was read. A file goes on
// from there only if it still begins with the very bytes that were read.

import fs from 'node:fs';
import {crc32} from 'node:zlib';
import type {Digest} from '../store/digest.ts';
import {versionAt, versionOf} from '../system/stat.ts';
import {second} from '../text/duration.ts';
import type {CacheStore} from './cache-store.ts';

/** A session's tracker, and so its timeline, after all the rows of its files up to their positions. */
export type Checkpoint = {
	readonly tracker: Uint8Array;
	/** The time of the newest row that it has had. */
	readonly frontier: number;
	/** The keys by which rows find the session. */
	readonly keys: readonly string[];
	readonly fileCount: number;
	/** Stands for the rows that it has had from files that are not cached, such as a list of names. */
	readonly otherRows: Digest;
};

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
	readonly checkpoint: Checkpoint;
};

/** What the cache must know of a parser's state: the version of each other file that it looked at. */
type Consulting = {readonly consulted: ReadonlyMap<string, string | undefined>};

/** File times are coarse, so a file that has only just changed can change again under the same time. */
const settlesAfter = 2 * second;

/** One entry holds all of a session's files, and lies under the key of the one that is read first. */
export class SessionCache<Saved extends Consulting> {
	readonly #store: CacheStore;
	readonly #keyPrefix: string;
	/** The files of the entries that were opened, until their session has been tracked. */
	readonly #opened = new Map<string, CachedFile<Saved>>();

	/** The same bytes give another timeline in another build, and under other `settings`. */
	constructor(store: CacheStore, settings: unknown) {
		this.#store = store;
		this.#keyPrefix = `${CREW_TOP_BUILD} ${JSON.stringify(settings)}`;
	}

	find(file: Named, descriptor: number, stats: fs.Stats): CachedFile<Saved> | undefined {
		const key = this.#keyOf(file);
		const entry = this.#opened.has(key)
			? []
			: (this.#store.get(key) as CachedFile<Saved>[] | undefined);
		for (const each of entry ?? []) this.#opened.set(each.key, each);
		const cached = this.#opened.get(key);
		if (!cached) return undefined;
		const isUsable =
			[...cached.source.consulted].every(([other, was]) => versionAt(other) === was) &&
			(cached.version === versionOf(stats) || goesOnFrom(cached.position, descriptor, stats));
		if (!isUsable) this.#opened.delete(key);
		return isUsable ? cached : undefined;
	}

	/** Each file's `stats` are from before it was read. Writes nothing if the entry is as it was. */
	keep(
		read: readonly (Progress<Saved> & {readonly file: Named; readonly stats: fs.Stats})[],
		create: () => Checkpoint,
	): Checkpoint | undefined {
		const files = read.map(({file, stats, position, source}) => {
			const isSettled = Date.now() - stats.ctimeMs > settlesAfter && position.offset === stats.size;
			return {
				key: this.#keyOf(file),
				position,
				source,
				version: isSettled ? versionOf(stats) : undefined,
			};
		});
		const kept = files.map(({key, version, position}) => {
			const before = this.#opened.get(key);
			const isSame = before?.position.offset === position.offset && before.version === version;
			return isSame ? before.checkpoint : undefined;
		});
		if (kept[0]?.fileCount === files.length && kept.every((each) => each === kept[0]))
			return kept[0];
		const checkpoint = create();
		this.#store.set(
			files[0]?.key ?? '',
			files.map((file) => ({...file, checkpoint})),
		);
		return checkpoint;
	}

	/** All that was found has been tracked. */
	close(): void {
		this.#opened.clear();
		this.#store.trim();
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
