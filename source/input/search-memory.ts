// What the search for files has learned from the disk. A file event then costs one look at its own
// path: most leave the search's result as it is, and for the rest it is repeated from memory.
import type fs from 'node:fs';
import path from 'node:path';
import type {Disk, DiskEntry, Repositories} from '../parsing/format.ts';
import {getOrCreate} from '../store/collections.ts';
import {statOf} from '../system/stat.ts';
import {disk} from './disk.ts';

/** A path that was asked about, or that leads to one. */
type Known = {
	inside?: Map<string, Known>;
	listing?: Map<string, DiskEntry>;
	/** Null if the path was missing. */
	modifiedAt?: number | null;
	/** The search read its last line, so more lines may tell it something else. */
	wasReadToEnd?: boolean;
};

/**
 * A `folder` has come, gone or changed in some unknown way. A `new file` has appeared in a folder
 * that was listed. A `changed answer` is about a file that the search had looked at.
 */
export type News = 'folder' | 'new file' | 'changed answer';

export class SearchMemory {
	/** The folder in which each transcript's session began. */
	readonly startingFolders = new Map<string, string>();
	readonly disk: Disk & Repositories = {
		...disk,
		list: (folder) => {
			const known = this.#at(folder);
			known.listing ??= new Map(disk.list(folder).map((entry) => [entry.name, entry]));
			return [...known.listing.values()];
		},
		modifiedAt: (file) => {
			const known = this.#at(file);
			if (known.modifiedAt === undefined) known.modifiedAt = disk.modifiedAt(file) ?? null;
			return known.modifiedAt ?? undefined;
		},
		lines: (file) => this.#lines(file),
	};
	readonly #top: Known = {};

	/** It is news if this folder, or one above it, comes or goes. */
	expect(folder: string): void {
		this.#at(folder).inside ??= new Map();
	}

	/** Looks at a path that has changed. Files last changed before `since` were passed over. */
	update(changed: string, since: number): News | undefined {
		const name = path.basename(changed);
		const parent = this.#find(path.dirname(changed));
		const known = parent?.inside?.get(name);
		if (!known && !parent?.listing) return undefined;

		const stats = statOf(changed);
		const isFolder = stats?.isDirectory() ?? false;
		const isNew = stats && parent?.listing?.has(name) === false;
		if (stats) parent?.listing?.set(name, {path: changed, name, isFolder});
		else parent?.listing?.delete(name);

		const news = known && newsOf(known, stats, since);
		if (news || isFolder) parent?.inside?.delete(name);
		else if (known?.modifiedAt !== undefined) known.modifiedAt = stats?.mtimeMs ?? null;
		if (isFolder) return 'folder';
		return news ?? (isNew ? 'new file' : undefined);
	}

	/** Stays one line ahead, since whoever stops at a half-written line has also reached the end. */
	*#lines(file: string): Iterable<string> {
		let previous: string | undefined;
		for (const line of disk.lines(file)) {
			if (previous !== undefined) yield previous;
			previous = line;
		}
		this.#at(file).wasReadToEnd = true;
		if (previous !== undefined) yield previous;
	}

	#at(file: string): Known {
		let known = this.#top;
		for (const name of namesIn(file)) {
			known.inside ??= new Map();
			known = getOrCreate(known.inside, name, () => ({}));
		}
		return known;
	}

	#find(file: string): Known | undefined {
		let known: Known | undefined = this.#top;
		for (const name of namesIn(file)) known = known?.inside?.get(name);
		return known;
	}
}

function newsOf(known: Known, stats: fs.Stats | undefined, since: number): News | undefined {
	if (known.inside || known.listing) return 'folder';
	const {modifiedAt} = known;
	const wasPassedOver = modifiedAt === null || (modifiedAt !== undefined && modifiedAt < since);
	return known.wasReadToEnd || (stats && wasPassedOver) ? 'changed answer' : undefined;
}

const namesIn = (file: string): string[] => file.split(path.sep).filter(Boolean);
