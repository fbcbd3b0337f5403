import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {CacheStore} from '../cache/cache-store.ts';
import {SessionCache} from '../cache/session-cache.ts';
import {type JoinContext, joinTimelines} from '../crew/passes/join.ts';
import {withoutSigns} from '../crew/passes/sleeps.ts';
import {Crew} from '../crew/query/crew.ts';
import type {Unread} from '../crew/query/unread.ts';
import type {CrewRecord} from '../harnesses/crew-record/index.ts';
import type {History} from '../history/history.ts';
import {mergeSleeps} from '../history/machine-record.ts';
import {Pricer} from '../pricing/pricer.ts';
import {knownSessions} from '../processes/known-sessions.ts';
import {ProcessMonitor} from '../processes/monitor.ts';
import type {KnownSession} from '../processes/observer.ts';
import {programs} from '../programs/registry.ts';
import type {Rules} from '../sentinel/rules.ts';
import {getOrCreate} from '../store/maps.ts';
import {lazy} from '../store/memoized.ts';
import {greatest, sum} from '../store/numbers.ts';
import {createdAt, statOf} from '../system/stat.ts';
import {day, hour, minute} from '../text/duration.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import type {Timeline} from '../timeline/timeline.ts';
import type {Sleep, SourceFile} from '../timeline/vocabulary.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {trackingRulesOf} from '../tracking/agent/session-writer.ts';
import {displayName, Files} from './files/files.ts';
import {reportOn, type SourceReport, unreadAmong} from './files/reports.ts';
import type {WatchedFile} from './files/watched-file.ts';
import {Discovery, type Request} from './finding/discovery.ts';
import {rootOf} from './finding/disk.ts';
import {Places} from './finding/places.ts';
import {rootsOf} from './finding/roots.ts';
import type {Keepable} from './history/input-history.ts';
import {InputHistory} from './history/input-history.ts';
import type {Problems, SavedSource} from './rows/source.ts';
import {isTelemetry, Units} from './units/units.ts';
import {filesThatLeft} from './units/window.ts';

/** On a long log, parsing is about this share of the time it takes to load. */
const parsingShare = 0.7;

/** Everything that was asked for, read into one crew. */
export class Inputs {
	readonly files: Files;
	readonly cache: CacheStore | undefined;
	readonly processes: ProcessMonitor;
	discovery: Discovery;
	reports: readonly SourceReport[] = [];
	/** Transcripts last changed before this are not opened. */
	since: number;
	/** From 0 to 1 during the first load. */
	onProgress: (share: number) => void = () => {};
	onPipeData: () => void = () => {};
	readonly #request: Request;
	readonly #units: Units;
	readonly #sessionCache: SessionCache<SavedSource> | undefined;
	readonly #pricer: Pricer;
	readonly #history: InputHistory | undefined;
	readonly #places: Places;
	/** Those that a live screen has noticed itself. */
	readonly #ownSleeps = new Set<Sleep>();
	/** The transcripts of the sessions whose processes have had news since they were last read. */
	readonly #reportedOn = new Set<string>();
	/** The start of a live screen's window, which may be later than `since`. */
	#windowStart: number | undefined;
	/** With `--all`, the root of the project around each folder in which a session ran. */
	readonly #sessionProjects = new Map<string, string | undefined>();
	#crew = lazy(() => new Crew([], []));
	#publishedUnread: readonly Unread[] = [];
	#followedAt = startOfTime;
	#hasWindowMoved = false;
	#bytesRead = 0;
	#bytesToRead = 0;

	constructor(request: Request, rules: Rules, since: number) {
		this.#request = request;
		this.since = since;
		const {formats, live, cacheFolder, history} = request;
		this.cache = cacheFolder === undefined ? undefined : new CacheStore(cacheFolder);
		const settings = [formats.map(({name}) => name), trackingRulesOf(rules), Boolean(history)];
		this.#sessionCache = this.cache && new SessionCache(this.cache, settings);
		this.#pricer = new Pricer(rules.prices);
		this.files = new Files({
			formats,
			live,
			cache: this.#sessionCache,
			onPipeData: () => this.onPipeData(),
			onBytes: (count) => {
				this.#bytesRead += count;
				this.onProgress(parsingShare * Math.min(1, this.#bytesRead / this.#bytesToRead));
			},
		});
		this.#history =
			history &&
			new InputHistory(history, {
				request,
				files: this.files,
				cache: this.cache,
				prices: rules.prices,
			});
		this.#places = this.#history?.places ?? new Places();
		this.#units = new Units(this.files, rules, request, this.#history?.keeper);
		this.processes = new ProcessMonitor({
			programs,
			rootsOf: (format) => rootsOf(format, request.extraRoots),
			onSighting: (sighting) => {
				const isNews = this.#units.report(sighting);
				if (isNews) this.#reportedOn.add(sighting.session.file);
				return isNews;
			},
		});
		this.discovery = this.discover();
	}

	/** It is joined when first asked for, since a stream brings rows far more often than frames. */
	get crew(): Crew {
		return this.#crew();
	}

	get history(): History | undefined {
		return this.#history?.history;
	}

	/** When a session is next to be tracked again, on the monotonic clock. */
	get trackingDueAt(): number {
		return this.#units.dueAt;
	}

	/** Each session as it was tracked, before any pass. */
	get sessions(): SessionTimeline[] {
		return this.#units.sessions;
	}

	/** Sessions were chosen by their age, so the view needs the same window. */
	get foundTranscripts(): boolean {
		const databases = [...this.files.databases.keys()];
		return (
			this.discovery.foundTranscripts ||
			this.#history?.report !== undefined ||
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
		this.#places.lookAgain();
		this.discovery = new Discovery(this.#request, this.since, this.#places, new Set(projects));
		const {files, scopes, roots} = this.discovery;
		for (const [file, howFound] of files)
			this.files.add(file, howFound, scopes.get(file), roots.get(file));
		return this.discovery;
	}

	/** When the newest of the files that were too old to be opened last changed. */
	newestTooOld(): number | undefined {
		// A prompt or a key binding asks often, and cannot wait for a search of all history.
		if (this.#request.needs === 'present') return undefined;
		const files = [...new Discovery(this.#request, startOfTime, this.#places).files.keys()];
		const newest = greatest([
			...files.map((file) => (this.files.find(file) ? undefined : statOf(file)?.mtimeMs)),
			this.#history?.newest(this.discovery),
		]);
		return newest === startOfTime ? undefined : newest;
	}

	/** After a load, also reads the transcripts that have changed since an earlier time. */
	async reachBack(since: number): Promise<void> {
		if (since >= this.since) return;
		const known = this.discovery.files.size;
		this.since = since;
		const {files, scopes} = this.discover();
		if (files.size === known && scopes.size === 0) return this.#publish();
		await this.files.refresh();
		await this.#trackAndLook();
	}

	/** A live screen's window now starts here. Returns whether that calls for a search. */
	moveWindow(start: number): boolean {
		this.#windowStart = start;
		const {all, droppedBefore} = this.#units.telemetry;
		const hasOldTurns = all.size > 0 && start >= this.#followedAt + minute;
		return hasOldTurns || start < Math.max(this.since, droppedBefore);
	}

	/** Looks for the files of the window as it now is, and lets go of what has left it. */
	async followWindow(): Promise<void> {
		const {files} = this;
		const {telemetry, transcripts} = this.#units;
		const start = this.#windowStart ?? this.since;
		this.#followedAt = start;
		// A session that has been silent since before a short window may still be waiting.
		const searchFrom = Math.min(start, Date.now() - day);
		// Each move has the databases read again, so it moves in steps.
		const hasMovedOn = searchFrom >= this.since + hour;
		if (hasMovedOn || searchFrom < this.since) this.since = searchFrom;
		if (hasMovedOn) this.#keepProjectsOf(knownSessions(this.sessions));
		this.discover();
		if (hasMovedOn) {
			files.forget(filesThatLeft(files, this.#units, this.discovery, this.since));
			for (const [{scope}, database] of files.databases)
				if (scope) database.startOver(transcripts.openIds);
			this.#hasWindowMoved = true;
		}
		const sources = files.sources.filter(isTelemetry);
		if (start < telemetry.droppedBefore) {
			telemetry.keepAll();
			for (const source of sources) await files.readAgain([source]);
			this.#hasWindowMoved = true;
		} else if (files.pipes.size === 0) {
			this.#units.trackAgain(telemetry.trim(searchFrom, start));
		}
	}

	/** Reads everything once. Unless live, that includes waiting for pipes to end. */
	async load(): Promise<void> {
		const {paths, live} = this.#request;
		this.#bytesToRead = this.size;
		if (paths.includes('-')) this.files.addStandardInput();
		await this.files.refresh();
		if (!live) await Promise.all([...this.files.pipes.values()].map((pipe) => pipe.ended));
		await this.#trackAndLook();
		this.#units.isLive = live;
	}

	/** Makes the crew anew from the rows that were loaded, so it works for a pipe too. */
	async readAgain(rules: Rules): Promise<void> {
		this.#units.rules = rules;
		this.#units.trackAgain(this.#units.harnesses);
		await this.#updateTimelines();
		this.#publish();
	}

	/** Writes to the history, one session at each step. A live screen decides for itself when. */
	keep(what: Keepable): Iterable<void> {
		const units = this.#units.transcribed;
		if (this.#request.live) for (const unit of units) unit.processes.holdUntil(Date.now());
		return this.#history?.keep(units, what) ?? [];
	}

	/** A live screen takes the machine to have slept, or has found that it did not. */
	noteSleep(sleep: Sleep, isSleep: boolean): void {
		if (isSleep) this.#ownSleeps.add(sleep);
		else this.#ownSleeps.delete(sleep);
		this.#publish();
	}

	keepSleep(sleep: Sleep): void {
		const isSleep = this.#ownSleeps.has(sleep) && withoutSigns([sleep], this.crew.timelines)[0];
		if (isSleep) this.#history?.keepSleep(sleep);
	}

	/** Reads what has changed in these files, or in all. Returns whether the crew is a new one. */
	async refresh(files: Iterable<WatchedFile> | undefined, hasPipeData: boolean): Promise<boolean> {
		// A session whose process has news has mostly just written a line too, and the two belong
		// in one frame.
		const transcripts = this.filesAt([...this.#reportedOn]);
		this.#reportedOn.clear();
		if (this.#history) this.#history.keeper.readAt = Date.now();
		const filesChanged = await this.files.refresh(files && new Set([...files, ...transcripts]));
		const hasNews = filesChanged || hasPipeData || this.#units.hasChanges || this.#hasWindowMoved;
		const isSame = !hasNews && isDeepStrictEqual(this.#unread, this.#publishedUnread);
		if (isSame && performance.now() < this.trackingDueAt) return false;
		this.#hasWindowMoved = false;
		await this.#updateTimelines();
		this.#units.saveCheckpoints();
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
			faults: [
				...[...faults].flatMap(([file, cause]) => describe(file, cause)),
				...(this.#history?.unread ?? []),
			],
			compressed: [...compressed].flatMap((file) =>
				describe(file, 'compressed with another program than gzip'),
			),
		};
	}

	get #unread(): Unread[] {
		const {faults, compressed} = this.leftOut;
		// An export names what was unread when it was made, and its sums lack that too.
		const inherited = this.#harnesses.flatMap(
			({document}) => (document as CrewRecord | undefined)?.unread ?? [],
		);
		return [...unreadAmong(this.reports), ...faults, ...compressed, ...inherited];
	}

	get #harnesses(): Timeline[] {
		return this.#units.harnesses.flatMap(({timelines}) => timelines);
	}

	/** Tracks what was read, and adds what the running programs say now. */
	async #trackAndLook(): Promise<void> {
		await this.#updateTimelines();
		this.onProgress = () => {};
		// The next run can use a checkpoint only if it knows every report that went into it.
		this.#units.saveCheckpoints((unit) => !this.#history?.keeper.keeps(unit));
		await this.processes.look();
		if (!this.#request.live) this.processes.stop();
		if (this.#units.hasChanges) await this.#updateTimelines();
		this.#units.saveCheckpoints();
		if (this.#units.hasChanges) await this.#updateTimelines();
		this.#reportedOn.clear();
		if (!this.#request.live) Array.from(this.keep('everything'));
		this.#publish();
	}

	async #updateTimelines(): Promise<void> {
		await this.#units.update((share) => this.onProgress(parsingShare + (1 - parsingShare) * share));
		this.#sessionCache?.close();
		const {all: takesAll, withProcesses} = this.#request;
		const sessions = takesAll || withProcesses ? knownSessions(this.sessions) : [];
		if (withProcesses) this.processes.track(sessions);
		if (!takesAll || !this.#noteProjects(sessions.flatMap(({folder}) => folder ?? []))) return;
		this.discover();
		const unopened = [...this.files.watched.values()].filter(({stats}) => !stats);
		if (await this.files.refresh(unopened)) await this.#updateTimelines();
	}

	#keepProjectsOf(sessions: readonly KnownSession[]): void {
		const folders = new Set(sessions.map(({folder}) => folder));
		for (const folder of this.#sessionProjects.keys())
			if (!folders.has(folder)) this.#sessionProjects.delete(folder);
	}

	/** Returns whether any of the folders lies in a project that was not known. */
	#noteProjects(folders: readonly string[]): boolean {
		const known = new Set(this.#sessionProjects.values());
		return folders
			.map((folder) => getOrCreate(this.#sessionProjects, folder, () => rootOf(folder)))
			.some((root) => root !== undefined && !known.has(root));
	}

	/** A log that was named may be a copy from elsewhere, unless it is being followed as it grows. */
	#isLocal(project: string): boolean {
		const {paths, live} = this.#request;
		const isSought = this.discovery.projectsSought.some(
			(trees) => trees?.includes(project) ?? true,
		);
		// A project that is known by its telemetry alone has a name, and no path.
		return path.isAbsolute(project) && (live || paths.length === 0 || isSought);
	}

	#publish(): void {
		const {transcribed, telemetry, harnesses, rules} = this.#units;
		const sessions = [
			...(this.#history?.sessions(transcribed, this.discovery) ??
				transcribed.flatMap(({timelines}) => timelines)),
			...[...telemetry.all].flatMap(({timelines}) => timelines),
		];
		const context: JoinContext = {
			rules,
			pricer: this.#pricer,
			placeOf: (session) => this.#places.of(session),
			createdAt,
			sleeps: mergeSleeps([...(this.#history?.sleeps ?? []), ...this.#ownSleeps]),
			isLocal: (project) => this.#isLocal(project),
		};
		const warningsOf = (file: SourceFile): Problems | undefined =>
			harnesses.find(({warnings}) => warnings.has(file))?.warnings.get(file);
		this.reports = [reportOn(this.files, warningsOf), this.#history?.report ?? []].flat();
		const [stated, reports, unread] = [this.#harnesses, this.reports, this.#unread];
		this.#publishedUnread = unread;
		this.#crew = lazy(() => new Crew(joinTimelines(sessions, stated, context), reports, unread));
	}
}
