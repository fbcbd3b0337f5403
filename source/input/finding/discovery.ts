// Which files to read, given the paths that were named, or none.

import os from 'node:os';
import path from 'node:path';
import type {HistorySettings} from '../../history/history-store.ts';
import type {Hurry} from '../../hosts/hosts.ts';
import type {HostSetting} from '../../hosts/launch.ts';
import type {Finds, Scope} from '../../parsing/discovery.ts';
import type {Disk, DiskEntry, Repositories} from '../../parsing/disk.ts';
import type {CommandNamer, Format} from '../../parsing/format.ts';
import {isInProject, isRecent, otherCompression, withoutGz} from '../../parsing/search.ts';
import {ancestorsOf, exists, realPathOf, statOf} from '../../system/stat.ts';
import {databaseKindByName} from './database-kinds.ts';
import {disk, diskReporting} from './disk.ts';
import {primaryCheckoutOf} from './git.ts';
import type {Places} from './places.ts';
import {isHomeFolder, isProjectRoot, projectRootOf} from './projects.ts';
import {type ExtraRoots, rootsOf} from './roots.ts';
import {SearchNotes} from './search-notes.ts';

export type Request = {
	/** Files, folders and `-`. None means the current project. */
	readonly paths: readonly string[];
	readonly formats: readonly Format[];
	/** Take the transcripts of every project, and the harness logs of those in which they ran. */
	readonly all: boolean;
	/** Files may still grow, appear and change. */
	readonly live: boolean;
	/** Ask the running programs what their sessions are doing. */
	readonly withProcesses?: boolean;
	/** List the coding agents that run in tmux panes and have no log. */
	readonly withUnlogged?: boolean;
	/** The names of more such programs. */
	readonly extraPrograms?: readonly string[] | undefined;
	readonly extraRoots?: ExtraRoots | undefined;
	/** Set where only a part of each session is needed: see timeline/present.ts and crew/totals/condensed.ts. */
	readonly needs?: 'present' | 'totals' | undefined;
	/** Set to have the commands of shell calls named. The cache has no names and may get none, so it is not used. */
	readonly nameCommand?: CommandNamer | undefined;
	/** With none, nothing is cached. */
	readonly cacheFolder?: string | undefined;
	/** With none, the history is neither read nor written. */
	readonly history?: HistorySettings | undefined;
	readonly hosts?: readonly HostSetting[] | undefined;
	/** Set if the hosts get only a few seconds to answer. */
	readonly hurry?: Hurry | undefined;
};

/**
 * Why a file is read, which decides what it means if it is unusable: an error if it was `named`, a
 * problem if it lies where a harness keeps logs, and nothing if it is a `stray` in a named folder.
 */
export type HowFound = 'named' | 'expected' | 'stray';

export class Discovery {
	/** By absolute path. */
	readonly files = new Map<string, HowFound>();
	/** What is wanted of each database that holds every project. */
	readonly scopes = new Map<string, Scope>();
	/** The coding agent's folder in which each transcript was found. */
	readonly roots = new Map<string, string>();
	/** The working trees of each project whose sessions were sought. A missing list is every project. */
	readonly projectsSought: (readonly string[] | undefined)[] = [];
	/** The folders in which more may appear. */
	readonly folders = new Set<string>();
	/** Where it looked, for when nothing is found. */
	readonly places = new Set<string>();
	/** Why each of these paths could not be looked into. */
	readonly faults = new Map<string, string>();
	/** Logs that are compressed in a way that crew-top does not unpack. */
	readonly compressed = new Set<string>();
	/** Transcripts that last changed before this are passed over. */
	readonly since: number;
	/** It took transcripts by their age. */
	foundTranscripts = false;

	readonly #request: Request;
	readonly #places: Places;
	readonly #notes: SearchNotes | undefined;
	readonly #disk: Disk & Repositories;
	/** For the folders of a project that are searched only on the chance of finding a log. */
	readonly #quietDisk: Disk;
	readonly #visited = new Set<string>();

	/** `sessionProjects` are the roots of the projects in which sessions are known to have run. */
	constructor(
		request: Request,
		since: number,
		places: Places,
		sessionProjects: Iterable<string> = [],
	) {
		this.#request = request;
		this.since = since;
		this.#places = places;
		this.#notes = request.live ? new SearchNotes(since) : undefined;
		const reporting = diskReporting((file, cause) => this.faults.set(file, cause));
		this.#disk = this.#notes?.observe(reporting) ?? reporting;
		this.#quietDisk = this.#notes?.observe(disk) ?? disk;
		const paths = request.paths.filter((named) => named !== '-');
		for (const named of paths) this.#searchNamed(path.resolve(named));
		if (request.paths.length === 0 || request.all) this.#searchCurrentFolder();
		if (request.all) this.#searchTranscripts(undefined);
		for (const root of sessionProjects) this.#searchProject(root);
		for (const folder of this.folders) this.#notes?.addFolder(folder);
	}

	/** Whether another search is worth making, now that this path has changed. */
	mayFindMoreAfter(changed: string): boolean {
		if (this.#notes?.dependsOn(changed)) return true;
		const stats = this.#notes?.isNewEntry(changed) ? statOf(changed) : undefined;
		if (!stats) return false;
		// Agents make files in a project all day, and few have a name that a search looks for.
		return stats.isDirectory() || soughtName.test(changed) || this.#hasDatabaseName(changed);
	}

	/** Whether sessions that began in this folder were sought. */
	covers(folder: string | undefined): boolean {
		return this.projectsSought.some((roots) => isInProject({roots}, folder));
	}

	#hasDatabaseName(file: string): boolean {
		return databaseKindByName(this.#request.formats, file) !== undefined;
	}

	/** Outside any project, `--all` takes those below the folder only if a session ran in them. */
	#searchCurrentFolder(): void {
		const root = projectRootOf(process.cwd());
		if (root) this.#searchProject(root);
		else this.#searchProject(process.cwd(), this.#request.all ? 0 : projectDepth);
	}

	#searchNamed(named: string): void {
		if (!statOf(named)?.isDirectory()) {
			// A missing path may be made later, as a folder or as a file that brings others.
			this.#quietDisk.modifiedAt(named);
			this.files.set(named, 'named');
			this.scopes.delete(named);
			this.folders.add(path.dirname(named)).add(path.dirname(realPathOf(named)));
			for (const format of this.#request.formats)
				format.companions?.(named, this.#disk, this.#finds());
			return;
		}
		this.places.add(named);
		const home = ancestorsOf(named).find((folder) => isHomeFolder(path.basename(folder)));
		if (home) this.#searchHarnessFolder(home, named);
		else this.#searchFolder(named, 0);
		if (home === named) this.#searchLegacy(path.dirname(home), home);
	}

	/** A folder that was named: the projects in it, and any file that looks like a log or a record. */
	#searchFolder(folder: string, depth: number): void {
		if (!this.#enter(folder, 'folder')) return;
		const isProject = isProjectRoot(folder);
		if (isProject) this.#searchProject(realPathOf(folder));
		else this.#searchLegacy(folder);
		if (isProject && depth > 0) return;
		this.folders.add(folder);
		for (const entry of this.#disk.list(folder)) {
			if (!entry.isFolder && logName.test(withoutGz(entry.name))) this.#add(entry.path, 'stray');
			else if (!entry.isFolder && this.#hasDatabaseName(entry.path))
				this.#addWholeDatabase(entry.path);
			else if (!entry.isFolder) this.#noteIfCompressed(entry.path);
			else if (!isProject && depth < folderDepth && isWorthEntering(entry))
				this.#searchFolder(entry.path, depth + 1);
		}
	}

	#searchProject(root: string, levels = projectDepth): void {
		if (!this.#enter(root, 'project')) return;
		const homes = this.#request.formats.flatMap((format) => format.home?.folder ?? []);
		if (homes.length > 0) this.places.add(`${root} (${homes.join(', ')})`);
		this.folders.add(root);
		this.#searchLegacy(root);
		let level = [root];
		// A hook that runs in a sub-folder may leave its log there. Nearer folders come first.
		const deepest = root === realPathOf(os.homedir()) ? 0 : levels;
		for (let depth = 0, budget = projectFolders; depth <= deepest && budget > 0; depth++) {
			const entries = level
				.slice(0, budget)
				.flatMap((folder) => (depth === 0 ? this.#disk : this.#quietDisk).list(folder))
				.filter((entry) => entry.isFolder);
			budget -= level.length;
			for (const entry of entries)
				if (homes.includes(entry.name)) this.#searchHarnessFolder(entry.path, entry.path);
			level = entries.filter(isWorthEntering).map((entry) => entry.path);
		}
		this.#searchPrimaryCheckout(root);
		if (!this.#request.all) this.#searchTranscripts(this.#places.treesOf(root));
	}

	#searchPrimaryCheckout(root: string): void {
		const primary = primaryCheckoutOf(root);
		for (const {home} of this.#request.formats) {
			if (!primary || !home?.spansWorktrees) continue;
			const folder = path.join(primary, home.folder);
			this.places.add(folder);
			this.#searchHarnessFolder(folder, folder);
		}
	}

	/** `folder` is a harness's own folder, or lies inside it. */
	#searchHarnessFolder(home: string, folder: string): void {
		const wanted = this.#request.formats.find(
			(format) => format.home?.folder === path.basename(home),
		)?.home;
		if (!wanted || !this.#enter(folder, 'home')) return;
		this.folders.add(folder);
		for (const entry of this.#disk.list(folder)) {
			const inside = path.relative(home, entry.path).replaceAll(path.sep, '/');
			if (entry.isFolder && wanted.folders?.test(inside))
				this.#searchHarnessFolder(home, entry.path);
			else if (!entry.isFolder && wanted.files.test(withoutGz(inside)))
				this.#add(entry.path, 'expected');
			else if (wanted.files.test(inside.replace(otherCompression, '')))
				this.#noteIfCompressed(entry.path);
		}
	}

	#searchLegacy(root: string, within = root): void {
		for (const name of this.#request.formats.flatMap(({home}) => home?.legacyFiles ?? [])) {
			const file = path.join(root, name);
			if (ancestorsOf(file).includes(within) && this.#disk.modifiedAt(file) !== undefined)
				this.#add(file, 'stray');
		}
	}

	#searchTranscripts(roots: readonly string[] | undefined): void {
		const countTranscripts = (): number => this.files.size - this.scopes.size;
		const before = countTranscripts();
		this.projectsSought.push(roots);
		const list = (folder: string): DiskEntry[] => {
			const entries = this.#disk.list(folder);
			for (const entry of entries) this.#noteIfCompressed(entry.path, this.since);
			return entries;
		};
		const search = {
			disk: {...this.#disk, list},
			roots,
			since: this.since,
			...this.#finds(),
		};
		for (const format of this.#request.formats) {
			const {program} = format;
			if (!program) continue;
			for (const home of rootsOf(format, this.#request.extraRoots)) {
				const found = (file: string): void => {
					this.#add(file, 'expected');
					this.roots.set(file, home);
				};
				const foundShared = (file: string): void => {
					this.#addShared(file, roots);
					this.roots.set(file, home);
				};
				program.discover({...search, home, found, foundShared});
				this.places.add(path.join(home, program.transcripts));
			}
		}
		this.foundTranscripts ||= countTranscripts() > before;
	}

	/** A project that was named earlier may have asked for only its own sessions. */
	#addWholeDatabase(file: string): void {
		this.scopes.delete(file);
		this.#add(file, 'stray');
	}

	#addShared(file: string, roots: readonly string[] | undefined): void {
		const known = this.scopes.get(file);
		// It was named, or lies in a folder that was, so all of it is wanted.
		if (this.files.has(file) && !known) return;
		const allRoots = known ? known.roots && roots && [...known.roots, ...roots] : roots;
		this.scopes.set(file, {roots: allRoots, since: this.since});
		this.#add(file, 'expected');
	}

	/** Nothing is missed if the log also lies there unpacked. */
	#noteIfCompressed(file: string, since = -Infinity): void {
		const plain = file.replace(otherCompression, '');
		const isLog = plain !== file && logName.test(plain);
		if (isLog && isRecent(this.#disk, file, since) && !exists(plain)) this.compressed.add(file);
	}

	#finds(): Finds {
		return {
			found: (file) => this.#add(file, 'expected'),
			watch: (folder) => this.folders.add(folder),
		};
	}

	#add(file: string, howFound: HowFound): void {
		if ((this.files.get(file) ?? 'stray') === 'stray') this.files.set(file, howFound);
	}

	/** False for a folder seen before, as happens in a loop of symbolic links. */
	#enter(folder: string, purpose: string): boolean {
		const key = `${purpose} ${realPathOf(folder)}`;
		const isNew = !this.#visited.has(key);
		this.#visited.add(key);
		return isNew;
	}
}

const logName = /\.(jsonl|ndjson|json)([.-]\d+)?$/;
const soughtName = /\.(jsonl?|ndjson|md|gz|lock|git)$|\.(jsonl?|ndjson)[.-]\d+$/i;
const folderDepth = 6;
const projectDepth = 3;
const projectFolders = 400;
const neverEntered = new Set([
	'node_modules',
	'vendor',
	'target',
	'dist',
	'build',
	'fixtures',
	'testdata',
]);

function isWorthEntering({name}: DiskEntry): boolean {
	return !name.startsWith('.') && !neverEntered.has(name);
}
