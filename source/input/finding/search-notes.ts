// Records what a search for files looked at, so that only a change that could reveal a new file
// starts another search.
import path from 'node:path';
import type {Disk, Repositories} from '../../parsing/disk.ts';
import {ancestorsOf} from '../../system/stat.ts';

export class SearchNotes {
	readonly #since: number;
	/** Folders, and the files that were missing, too old, or read to their end. */
	readonly #pathsThatMatter = new Set<string>();
	readonly #namesByFolder = new Map<string, ReadonlySet<string>>();

	/** The search passes over files that last changed before `since`. */
	constructor(since: number) {
		this.#since = since;
	}

	/** Gives the disk's answers, and takes the notes. */
	observe(disk: Disk & Repositories): Disk & Repositories {
		return {
			...disk,
			list: (folder) => {
				const entries = disk.list(folder);
				this.#namesByFolder.set(path.resolve(folder), new Set(entries.map(({name}) => name)));
				this.#pathsThatMatter.add(path.resolve(folder));
				return entries;
			},
			modifiedAt: (file) => {
				const time = disk.modifiedAt(file);
				if (time === undefined || time < this.#since) this.#pathsThatMatter.add(path.resolve(file));
				return time;
			},
			lines: (file) => this.#noteEnd(file, disk.lines(file)),
		};
	}

	/** It matters if this folder, or one above it, comes or goes. */
	addFolder(folder: string): void {
		for (const each of ancestorsOf(path.resolve(folder))) this.#pathsThatMatter.add(each);
	}

	/** Whether a change to this path may give the search a different answer. */
	dependsOn(changed: string): boolean {
		return this.#pathsThatMatter.has(changed);
	}

	/** Whether the search listed this path's folder, and the path was not in it. */
	isNewEntry(changed: string): boolean {
		return this.#namesByFolder.get(path.dirname(changed))?.has(path.basename(changed)) === false;
	}

	/** Notes the file before giving its last line, which may be half written: the caller may stop there. */
	*#noteEnd(file: string, lines: Iterable<string>): Iterable<string> {
		let previous: string | undefined;
		for (const line of lines) {
			if (previous !== undefined) yield previous;
			previous = line;
		}
		this.#pathsThatMatter.add(path.resolve(file));
		if (previous !== undefined) yield previous;
	}
}
