// Remembers, for each transcript, how far it was read and what came of it. An entry is used only
// if the file still begins with the very bytes that it was made from.
import type fs from 'node:fs';
import type {Format} from '../parsing/format.ts';
import {versionAt, versionOf} from '../system/stat.ts';
import {second} from '../text/duration.ts';
import type {CacheStore} from './cache-store.ts';
import {checksumOf, type Position} from './files/tail.ts';
import type {SavedSource} from './rows/source.ts';

/** How much of a transcript is kept. tracking/outline.ts says what an `outline` is good for. */
export type Detail = 'whole' | 'outline';

type Entry = {
	readonly position: Position;
	readonly source: SavedSource;
	/** While the file has this version, its bytes need no checking. */
	readonly version: string | undefined;
};

/** File times are coarse, so a file that has only just changed can change again under the same time. */
const settlesAfter = 2 * second;

export class LogCache {
	readonly #store: CacheStore;
	/** The same bytes give other rows in another build, or under `--format`. */
	readonly #keyPrefix: string;

	constructor(store: CacheStore, formats: readonly Format[], detail: Detail) {
		this.#store = store;
		this.#keyPrefix = `${CREW_TOP_BUILD} ${formats.map(({name}) => name)} ${detail} `;
	}

	find(file: string, descriptor: number, stats: fs.Stats): Entry | undefined {
		const entry = this.#store.get(this.#keyPrefix + file) as Entry | undefined;
		if (!entry) return undefined;
		const {position, source, version} = entry;
		if ([...source.consulted].some(([other, was]) => versionAt(other) !== was)) return undefined;
		if (version === versionOf(stats)) return entry;
		const {offset, checksum} = position;
		if (offset > stats.size || checksumOf(descriptor, offset) !== checksum) return undefined;
		if (trustedVersion(stats, position)) this.keep(file, stats, position, source);
		return entry;
	}

	/** `stats` are from before the file was read. With no position or no source, nothing is kept. */
	keep(file: string, stats: fs.Stats, position?: Position, source?: SavedSource): void {
		if (!position || !source) return;
		const entry: Entry = {position, source, version: trustedVersion(stats, position)};
		this.#store.set(this.#keyPrefix + file, entry);
	}
}

function trustedVersion(stats: fs.Stats, {offset}: Position): string | undefined {
	const isSettled = Date.now() - stats.ctimeMs > settlesAfter;
	return isSettled && offset === stats.size ? versionOf(stats) : undefined;
}
