// The latest search for files, and what the next one is to cover.

import path from 'node:path';
import type {Unread} from '../crew/query/unread.ts';
import {keepOnly} from '../processes/keep-only.ts';
import type {KnownSession} from '../processes/observer.ts';
import {getOrCreate} from '../store/maps.ts';
import {greatest} from '../store/numbers.ts';
import {statOf} from '../system/stat.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {displayName, type Files} from './files/files.ts';
import type {Request} from './finding/discovery.ts';
import {Discovery} from './finding/discovery.ts';
import {rootOf} from './finding/disk.ts';
import type {Places} from './finding/places.ts';

export class Searches {
	latest: Discovery;
	/** Transcripts last changed before this are not opened. */
	since: number;
	readonly #request: Request;
	readonly #files: Files;
	readonly #places: Places;
	/** With `--all`, the root of the project around each folder in which a session ran. */
	readonly #sessionProjects = new Map<string, string | undefined>();

	constructor(request: Request, since: number, files: Files, places: Places) {
		this.#request = request;
		this.since = since;
		this.#files = files;
		this.#places = places;
		this.latest = this.search();
	}

	/** What the search could not look into, and the logs that it cannot unpack. */
	get leftOut(): {faults: Unread[]; compressed: Unread[]} {
		const describe = (file: string, cause: string): Unread | [] =>
			this.#files.find(file) ? [] : {path: displayName(file), cause};
		const {faults, compressed} = this.latest;
		return {
			faults: [...faults].flatMap(([file, cause]) => describe(file, cause)),
			compressed: [...compressed].flatMap((file) =>
				describe(file, 'compressed with another program than gzip'),
			),
		};
	}

	/** Adds what it finds to the files. */
	search(): Discovery {
		const projects = [...this.#sessionProjects.values()].flatMap((root) => root ?? []);
		this.#places.lookAgain();
		this.latest = new Discovery(this.#request, this.since, this.#places, new Set(projects));
		const {files, scopes, roots} = this.latest;
		for (const [file, howFound] of files)
			this.#files.add(file, howFound, scopes.get(file), roots.get(file));
		return this.latest;
	}

	/** When the newest of the files that were too old to be opened last changed. */
	newestTooOld(): number {
		const files = [...new Discovery(this.#request, startOfTime, this.#places).files.keys()];
		const unopened = files.filter((file) => !this.#files.find(file));
		return greatest(unopened.map((file) => statOf(file)?.mtimeMs));
	}

	/** When the transcripts of every project that have changed since then last did, oldest first. */
	changesEverywhereSince(time: number): number[] {
		const {roots} = new Discovery({...this.#request, paths: [], all: true}, time, this.#places);
		return [...roots.keys()].map((file) => statOf(file)?.mtimeMs ?? 0).sort((a, b) => a - b);
	}

	/** Returns whether any of the sessions ran in a project that was not known. */
	addProjectsOf(sessions: readonly Pick<KnownSession, 'folder'>[]): boolean {
		const known = new Set(this.#sessionProjects.values());
		return sessions
			.flatMap(({folder}) => folder ?? [])
			.map((folder) => getOrCreate(this.#sessionProjects, folder, () => rootOf(folder)))
			.some((root) => root !== undefined && !known.has(root));
	}

	keepOnlyProjectsOf(sessions: readonly KnownSession[]): void {
		keepOnly(this.#sessionProjects, new Set(sessions.flatMap(({folder}) => folder ?? [])));
	}

	/** A log that was named may be a copy from elsewhere, unless it is being followed as it grows. */
	isLocal(project: string): boolean {
		const {paths, live} = this.#request;
		const isSought = this.latest.projectsSought.some((trees) => trees?.includes(project) ?? true);
		// A project that is known by its telemetry alone has a name, and no path.
		return path.isAbsolute(project) && (live || paths.length === 0 || isSought);
	}
}
