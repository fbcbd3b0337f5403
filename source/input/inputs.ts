import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {Crew} from '../crew/query/crew.ts';
import type {Unread} from '../crew/query/unread.ts';
import type {CrewRecord} from '../harnesses/crew-record/index.ts';
import {knownSessions} from '../processes/known-sessions.ts';
import {ProcessMonitor} from '../processes/monitor.ts';
import {programs} from '../programs/registry.ts';
import type {Rules} from '../sentinel/rules.ts';
import {getOrCreate, greatest, groupBy, least, sum} from '../store/collections.ts';
import {statOf} from '../system/stat.ts';
import type {Timeline} from '../timeline/timeline.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {CacheStore} from './cache-store.ts';
import {displayName, Files} from './files/files.ts';
import {reportOn, type SourceReport, unreadAmong} from './files/reports.ts';
import type {WatchedFile} from './files/watched-file.ts';
import {Discovery, type Request} from './finding/discovery.ts';
import {rootOf} from './finding/disk.ts';
import {rootsOf} from './finding/roots.ts';
import {FormatGroup} from './format-group.ts';
import {LogCache} from './log-cache.ts';
import {ProcessRows} from './process-rows.ts';

/** On a long log, parsing is about this share of the time it takes to load. */
const parsingShare = 0.7;

/** Everything that was asked for, read into one crew. */
export class Inputs {
	readonly files: Files;
	readonly cache: CacheStore | undefined;
	readonly processes: ProcessMonitor;
	discovery: Discovery;
	crew = new Crew([], []);
	reports: readonly SourceReport[] = [];
	/** Transcripts last changed before this are not opened. */
	since: number;
	/** From 0 to 1 during the first load. */
	onProgress: (share: number) => void = () => {};
	onPipeData: () => void = () => {};
	readonly #request: Request;
	#rules: Rules;
	readonly #groups = new Map<string, FormatGroup>();
	readonly #processRows: ProcessRows;
	/** With `--all`, the root of the project around each folder in which a session ran. */
	readonly #sessionProjects = new Map<string, string | undefined>();
	#bytesRead = 0;
	#bytesToRead = 0;

	constructor(request: Request, rules: Rules, since: number) {
		this.#request = request;
		this.#rules = rules;
		this.since = since;
		const {formats, live, detail = 'whole', cacheFolder} = request;
		this.cache = cacheFolder === undefined ? undefined : new CacheStore(cacheFolder);
		this.files = new Files({
			formats,
			live,
			detail,
			cache: this.cache && new LogCache(this.cache, formats, detail),
			onPipeData: () => this.onPipeData(),
			onBytes: (count) => {
				this.#bytesRead += count;
				this.onProgress(parsingShare * Math.min(1, this.#bytesRead / this.#bytesToRead));
			},
		});
		this.#processRows = new ProcessRows(request.formats);
		this.processes = new ProcessMonitor({
			programs,
			rootsOf: (format) => rootsOf(format, request.extraRoots),
			onSighting: (sighting) => this.#processRows.add(sighting),
		});
		this.discovery = this.discover();
	}

	/** When a rebuild is next due, on the monotonic clock. */
	get rebuildAt(): number {
		return least([...this.#groups.values()].map((group) => group.rebuildAt));
	}

	/** Sessions were chosen by their age, so the view needs the same window. */
	get foundTranscripts(): boolean {
		const databases = [...this.files.databases.keys()];
		return (
			this.discovery.foundTranscripts ||
			databases.some(({scope, current}) => scope && current?.rows)
		);
	}

	/** The bytes in all the files found. */
	get size(): number {
		return sum([...this.files.watched.keys()].map((file) => statOf(file)?.size ?? 0));
	}

	/** Looks for files again. */
	discover(): Discovery {
		const projects = [...this.#sessionProjects.values()].flatMap((root) => root ?? []);
		this.discovery = new Discovery(this.#request, this.since, new Set(projects));
		const {files, scopes} = this.discovery;
		for (const [file, howFound] of files) this.files.add(file, howFound, scopes.get(file));
		return this.discovery;
	}

	/** When the newest of the files that were too old to be opened last changed. */
	newestTooOld(): number | undefined {
		// A prompt or a key binding asks often, and cannot wait for a search of all history.
		if (this.#request.detail === 'outline') return undefined;
		const files = [...new Discovery(this.#request, startOfTime).files.keys()];
		const newest = greatest(
			files.map((file) => (this.files.find(file) ? undefined : statOf(file)?.mtimeMs)),
		);
		return newest === startOfTime ? undefined : newest;
	}

	/** After a load, also reads the transcripts that have changed since an earlier time. */
	async reachBack(since: number): Promise<void> {
		if (since >= this.since) return;
		const known = this.discovery.files.size;
		this.since = since;
		const {files, scopes} = this.discover();
		if (files.size === known && scopes.size === 0) return this.#publish();
		// Older rows call for a rebuild, and no later refresh may come to do one that is put off.
		for (const group of this.#groups.values()) group.rebuildAt = startOfTime;
		await this.refresh(undefined, false);
		await this.lookAtProcesses();
	}

	/** Reads everything once. Unless live, that includes waiting for pipes to end. */
	async load(): Promise<void> {
		const {paths, live} = this.#request;
		this.#bytesToRead = this.size;
		if (paths.includes('-')) this.files.addStandardInput();
		await this.files.refresh();
		if (!live) await Promise.all([...this.files.pipes.values()].map((pipe) => pipe.ended));
		await this.#updateTimelines();
		this.onProgress = () => {};
		await this.lookAtProcesses();
	}

	/** Makes the crew anew from the rows that were loaded, so it works for a pipe too. */
	async readAgain(rules: Rules): Promise<void> {
		this.#rules = rules;
		this.#groups.clear();
		await this.#updateTimelines();
		this.#publish();
	}

	/** Adds what the running programs say now. A Follower does that by itself. */
	async lookAtProcesses(): Promise<void> {
		await this.processes.look();
		if (!this.#request.live) this.processes.stop();
		if (this.#processRows.touched.size > 0) await this.#updateTimelines();
		this.#processRows.touched.clear();
		this.#publish();
	}

	/** Reads what has changed in these files, or in all. Returns whether the crew is a new one. */
	async refresh(files: Iterable<WatchedFile> | undefined, hasPipeData: boolean): Promise<boolean> {
		// A session whose process has news has mostly just written a line too, and the two belong
		// in one frame.
		const {touched} = this.#processRows;
		const hasNewRows = hasPipeData || touched.size > 0;
		const transcripts = this.filesAt([...touched]);
		touched.clear();
		const filesChanged = await this.files.refresh(files && new Set([...files, ...transcripts]));
		const isSame =
			!filesChanged && !hasNewRows && isDeepStrictEqual(this.#unread, this.crew.unread);
		if (isSame && performance.now() < this.rebuildAt) return false;
		await this.#updateTimelines();
		this.#publish();
		return true;
	}

	/** Those of the paths that are being read. */
	filesAt(paths: readonly string[]): WatchedFile[] {
		return paths.flatMap((each) => this.files.find(path.resolve(each)) ?? []);
	}

	/** What a search found and could not look into, and the logs that it cannot unpack. */
	get leftOut(): {faults: Unread[]; compressed: Unread[]} {
		const describe = (file: string, cause: string): Unread | [] =>
			this.files.find(file) ? [] : {path: displayName(file), cause};
		const {faults, compressed} = this.discovery;
		return {
			faults: [...faults].flatMap(([file, cause]) => describe(file, cause)),
			compressed: [...compressed].flatMap((file) =>
				describe(file, 'compressed with another program than gzip'),
			),
		};
	}

	get #unread(): Unread[] {
		const {faults, compressed} = this.leftOut;
		// An export names what was unread when it was made, and its sums lack that too.
		const inherited = this.#timelines.flatMap(
			({document}) => (document as CrewRecord | undefined)?.unread ?? [],
		);
		return [...unreadAmong(this.reports), ...faults, ...compressed, ...inherited];
	}

	get #timelines(): Timeline[] {
		return [...this.#groups.values()].flatMap(({build}) => [...build.timelines.values()]);
	}

	async #updateTimelines(): Promise<void> {
		const all = [...this.files.sources, ...this.#processRows.sources];
		const sources = all.filter((source) => source.format);
		const byGroup = groupBy(sources, ({format}) => (format?.group ?? format?.name) as string);
		for (const name of new Set([...this.#groups.keys(), ...byGroup.keys()])) {
			await getOrCreate(
				this.#groups,
				name,
				() => new FormatGroup(this.#rules, this.#request.live),
			).update(byGroup.get(name) ?? [], (share) =>
				this.onProgress(parsingShare + (1 - parsingShare) * share),
			);
		}
		const {all: takesAll, withProcesses} = this.#request;
		const sessions = takesAll || withProcesses ? knownSessions(this.#timelines) : [];
		if (withProcesses) this.processes.track(sessions);
		if (!takesAll || !this.#noteProjects(sessions.flatMap(({folder}) => folder ?? []))) return;
		this.discover();
		const unopened = [...this.files.watched.values()].filter(({stats}) => !stats);
		if (await this.files.refresh(unopened)) await this.#updateTimelines();
	}

	/** Returns whether any of the folders lies in a project that was not known. */
	#noteProjects(folders: readonly string[]): boolean {
		const known = new Set(this.#sessionProjects.values());
		return folders
			.map((folder) => getOrCreate(this.#sessionProjects, folder, () => rootOf(folder)))
			.some((root) => root !== undefined && !known.has(root));
	}

	#publish(): void {
		this.cache?.trim();
		const builds = [...this.#groups.values()].map((group) => group.build);
		this.reports = reportOn(this.files, (file) =>
			builds.find((build) => build.warnings.has(file))?.warnings.get(file),
		);
		this.crew = new Crew(this.#timelines, this.reports, this.#unread);
	}
}
