import os from 'node:os';
import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {CacheStore} from '../cache/cache-store.ts';
import {SessionCache} from '../cache/session-cache.ts';
import {distinctSessions} from '../crew/passes/join.ts';
import type {SavedReadings} from '../crew/passes/status-line-figures.ts';
import {withStatusReadings} from '../crew/passes/status-line-figures.ts';
import type {Crew} from '../crew/query/crew.ts';
import type {Unread} from '../crew/query/unread.ts';
import type {CrewRecord} from '../harnesses/crew-record/index.ts';
import {coveredFrom} from '../history/coverage.ts';
import {Hosts} from '../hosts/hosts.ts';
import {Pricer} from '../pricing/pricer.ts';
import type {UnloggedAgent} from '../processes/agent-scan.ts';
import {AgentScan} from '../processes/agent-scan.ts';
import {knownSessions} from '../processes/known-sessions.ts';
import {ProcessMonitor} from '../processes/monitor.ts';
import {programs} from '../programs/registry.ts';
import type {Rules} from '../sentinel/rules.ts';
import {digest} from '../store/digest.ts';
import {lazy} from '../store/memoized.ts';
import {greatest, sum} from '../store/numbers.ts';
import {createdAt, statOf} from '../system/stat.ts';
import {minute} from '../text/duration.ts';
import {latestProfile} from '../timeline/agent-history.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import type {Timeline} from '../timeline/timeline.ts';
import type {SourceFile} from '../timeline/vocabulary.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {trackingRulesOf} from '../tracking/agent/session-writer.ts';
import type {LocalInputs} from './crew-of.ts';
import {crewOf, hostRequestOf} from './crew-of.ts';
import {Files} from './files/files.ts';
import {reportOn, type SourceReport, unreadAmong} from './files/reports.ts';
import type {WatchedFile} from './files/watched-file.ts';
import type {Discovery, Request} from './finding/discovery.ts';
import {disk} from './finding/disk.ts';
import {Places} from './finding/places.ts';
import {rootsOf} from './finding/roots.ts';
import type {SaveScope} from './history/input-history.ts';
import {InputHistory} from './history/input-history.ts';
import {coverageOfSearch} from './history/search-coverage.ts';
import {Sleeps} from './history/sleeps.ts';
import {MovingWindow} from './moving-window.ts';
import type {Problems, SavedSource} from './rows/source.ts';
import {Searches} from './searches.ts';
import {StatusLineFiles} from './status-line-files.ts';
import type {TranscriptUnit} from './units/transcript-unit.ts';
import {Units} from './units/units.ts';
import {knownPrograms} from './unlogged-agents.ts';

/** On a long log, parsing is about this share of the time it takes to load. */
const parsingShare = 0.7;

const machineIdentity = lazy(() => digest(`${os.hostname()} ${os.homedir()}`));

/** What a crew has that comes from no row. */
type Extras = {
	readonly unread: readonly Unread[];
	readonly unlogged: readonly UnloggedAgent[];
	readonly readings: readonly SavedReadings[];
};

/** Everything that was asked for, read into one crew. */
export class Inputs {
	readonly files: Files;
	readonly cache: CacheStore | undefined;
	readonly processes: ProcessMonitor;
	readonly searches: Searches;
	readonly window: MovingWindow;
	readonly hosts: Hosts;
	reports: readonly SourceReport[] = [];
	/** From 0 to 1 during the first load. */
	onProgress: (share: number) => void = () => {};
	onPipeData: () => void = () => {};
	readonly #request: Request;
	readonly #units: Units;
	readonly #sessionCache: SessionCache<SavedSource> | undefined;
	readonly #pricer: Pricer;
	readonly #history: InputHistory | undefined;
	readonly #places: Places;
	readonly #sleeps: Sleeps;
	readonly #scan: AgentScan | undefined;
	readonly #readings = new StatusLineFiles();
	/** The transcripts of the sessions whose processes have had news since they were last read. */
	readonly #reportedOn = new Set<string>();
	#local: (() => LocalInputs) | undefined;
	/** What was published besides the rows. */
	#published: Extras | undefined;
	/** Files may have rows that their sessions have not had yet. */
	#isReading = false;
	#hasWindowMoved = false;
	#bytesRead = 0;
	#bytesToRead = 0;

	constructor(request: Request, rules: Rules, since: number) {
		this.#request = request;
		const {formats, live, cacheFolder, history, nameCommand} = request;
		this.cache = cacheFolder === undefined || nameCommand ? undefined : new CacheStore(cacheFolder);
		const settings = [formats.map(({name}) => name), trackingRulesOf(rules), Boolean(history)];
		this.#sessionCache = this.cache && new SessionCache(this.cache, settings);
		this.#pricer = new Pricer(rules.prices);
		this.files = new Files({
			formats,
			live,
			nameCommand,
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
		this.#units = new Units(this.files, rules, request, this.#history);
		this.processes = new ProcessMonitor({
			programs,
			rootsOf: (format) => rootsOf(format, request.extraRoots),
			onSighting: (sighting) => {
				const isNews = this.#units.report(sighting);
				if (isNews) this.#reportedOn.add(sighting.session.file);
				return isNews;
			},
		});
		this.searches = new Searches(request, since, this.files, this.#places);
		if (request.withUnlogged)
			this.#scan = new AgentScan({
				programs: knownPrograms(request),
				machine: this.processes.machine,
				isWanted: (folder) => this.discovery.covers(folder),
				projectOf: (folder) => path.basename(disk.repositoryOf(folder)),
				panesOfSessions: () => this.processes.panesOfSessions,
			});
		this.window = new MovingWindow(this.searches, this.files, this.#units);
		this.#sleeps = new Sleeps(this.#history, this.searches);
		this.hosts = new Hosts(request.hosts ?? [], hostRequestOf(request), rules, since);
	}

	/** It is joined when first asked for, since a stream brings rows far more often than frames. */
	get crew(): Crew {
		return crewOf(this.local, this.#units.rules, this.#pricer, ...this.hosts.views);
	}

	/** What this machine adds to the crew. It is there once `load` has ended. */
	get local(): LocalInputs {
		return (this.#local as () => LocalInputs)();
	}

	get discovery(): Discovery {
		return this.searches.latest;
	}

	/** Why the history could not be added to, if that is so. */
	get historyTrouble(): string | undefined {
		return this.#history?.store.trouble;
	}

	/** When a session is next to be tracked again, on the monotonic clock. */
	get trackingDueAt(): number {
		return this.#units.dueAt;
	}

	/** Each session as it was tracked, before any pass. */
	get sessions(): SessionTimeline[] {
		return this.#units.sessions;
	}

	/** Sessions were chosen by their age, here or on a host, so the view needs the same window. */
	get choseByAge(): boolean {
		const databases = [...this.files.databases.keys()];
		return (
			this.discovery.foundTranscripts ||
			Boolean(this.#request.hosts?.length) ||
			this.#history?.report !== undefined ||
			databases.some(({scope, current}) => scope && current?.rows)
		);
	}

	/** The bytes in all the files found. */
	get size(): number {
		return sum([...this.files.watched.keys()].map((file) => statOf(file)?.size ?? 0));
	}

	/** When the newest of the files that were too old to be opened last changed. */
	newestTooOld(): number | undefined {
		// A prompt or a key binding asks often, and cannot wait for a search of all history.
		if (this.#request.needs === 'present') return undefined;
		const newest = greatest([
			this.searches.newestTooOld(),
			this.#history?.newest(this.discovery),
			...this.hosts.views.map(({newestTooOld}) => newestTooOld),
		]);
		return newest === startOfTime ? undefined : newest;
	}

	/** After a load, also reads the transcripts that have changed since an earlier time. */
	async reachBack(since: number): Promise<void> {
		if (since >= this.searches.since) return;
		const known = this.discovery.files.size;
		this.searches.since = since;
		await this.hosts.reachBack(since);
		const {files, scopes} = this.searches.search();
		if (files.size === known && scopes.size === 0) return this.#publish();
		await this.files.refresh();
		await this.#trackAndLook();
	}

	/** Looks for the files of a live screen's window, and lets go of what has left it. */
	async followWindow(): Promise<void> {
		if (await this.#whileReading(() => this.window.follow())) this.#hasWindowMoved = true;
	}

	/** Reads everything once. Unless live, that includes waiting for pipes to end, and for the hosts. */
	async load(): Promise<void> {
		const {paths, live, hurry} = this.#request;
		const hostsLoaded = live ? undefined : this.hosts.open(hurry);
		this.#bytesToRead = this.size;
		if (paths.includes('-')) this.files.addStandardInput();
		await this.files.refresh();
		if (!live) await Promise.all([...this.files.pipes.values()].map((pipe) => pipe.ended));
		await this.#trackAndLook();
		this.#units.isLive = live;
		await hostsLoaded;
	}

	/** Makes the crew anew from the rows that were loaded, so it works for a pipe too. */
	async applyRules(rules: Rules): Promise<void> {
		this.#units.rules = rules;
		this.#units.trackAgain(this.#units.harnesses);
		await Promise.all([this.#updateTimelines(), this.hosts.applyRules(rules)]);
		this.#publish();
	}

	/** Writes to the history, one session at each step. A live screen decides for itself when. */
	saveInSteps(scope: SaveScope): Iterable<void> {
		const units = this.#units.transcribed;
		if (this.#request.live) for (const unit of units) unit.processes.holdUntil(Date.now());
		const isUpToDate = (unit: TranscriptUnit): boolean =>
			!this.#isReading && this.#units.isUpToDate(unit);
		return this.#history?.saveInSteps(units, scope, isUpToDate, this.discovery) ?? [];
	}

	saveNow(): void {
		for (const _ of this.saveInSteps('everything'));
	}

	changeSleeps(change: (sleeps: Sleeps) => void): void {
		change(this.#sleeps);
		this.#publish();
	}

	/** From this time on, no session is missing for having been deleted before crew-top read it. */
	get undeletedFrom(): number {
		const agents = this.local.machine.sessions.flatMap((session) => session.agents);
		const inUse = new Set(agents.map(([, history]) => latestProfile(history).program));
		const formats = this.#request.formats.filter(({name}) => inUse.has(name));
		const earlier = this.#history?.facts.searches ?? [];
		const keptFrom = this.#history?.store.keptFrom ?? startOfTime;
		const searches = coverageOfSearch(this.discovery, formats, this.sessions);
		return greatest([
			...searches.map((each) =>
				Math.min(each.start, Math.max(keptFrom, coveredFrom(earlier, each))),
			),
			...this.hosts.views.map(({undeletedFrom}) => undeletedFrom),
		]);
	}

	/** Reads what has changed in these files, or in all. Returns whether the crew is a new one. */
	refresh(files: Iterable<WatchedFile> | undefined, hasPipeData: boolean): Promise<boolean> {
		return this.#whileReading(() => this.#refresh(files, hasPipeData));
	}

	async #whileReading(read: () => Promise<boolean>): Promise<boolean> {
		this.#isReading = true;
		const hasChanged = await read();
		this.#isReading = false;
		return hasChanged;
	}

	async #refresh(files: Iterable<WatchedFile> | undefined, hasPipeData: boolean): Promise<boolean> {
		// A session whose process has news has mostly just written a line too, and the two belong
		// in one frame.
		const transcripts = this.filesAt([...this.#reportedOn]);
		this.#reportedOn.clear();
		if (this.#history) this.#history.saver.readAt = Date.now();
		const filesChanged = await this.files.refresh(files && new Set([...files, ...transcripts]));
		const hasNews = filesChanged || hasPipeData || this.#units.hasChanges || this.#hasWindowMoved;
		const isSame = !hasNews && isDeepStrictEqual(this.#extras, this.#published);
		if (isSame && performance.now() < this.trackingDueAt) return false;
		this.#hasWindowMoved = false;
		await this.#updateTimelines();
		this.#units.saveCheckpoints();
		this.#publish();
		return true;
	}

	/** Looks for agents that have no log. Returns whether the next `refresh` will bring a change. */
	async scanPanes(asOf = performance.now()): Promise<boolean> {
		if (!this.#scan || this.discovery.projectsSought.length === 0) return false;
		await this.#scan.look(asOf);
		const {agents} = this.#scan;
		// Resuming writes no line, and the program takes a while to put the session's name in its title.
		if (agents.some(({startedAt}) => Date.now() - startedAt < minute)) this.processes.searchAgain();
		return !isDeepStrictEqual(agents, this.#published?.unlogged);
	}

	/** Those of the paths that are being read. */
	filesAt(paths: readonly string[]): WatchedFile[] {
		return paths.flatMap((each) => this.files.find(path.resolve(each)) ?? []);
	}

	/** What could not be looked into, and the logs that cannot be unpacked. */
	get leftOut(): {faults: Unread[]; compressed: Unread[]} {
		const {faults, compressed} = this.searches.leftOut;
		return {faults: [...faults, ...(this.#history?.unread ?? [])], compressed};
	}

	get #unread(): Unread[] {
		const {faults, compressed} = this.leftOut;
		// An export names what was unread when it was made, and its sums lack that too.
		const inherited = this.#harnesses.flatMap(
			({document}) => (document as CrewRecord | undefined)?.unread ?? [],
		);
		return [...unreadAmong(this.reports), ...faults, ...compressed, ...inherited];
	}

	get #extras(): Extras {
		// Readings raise no alarm and add to no total.
		const isWanted = this.#request.withProcesses && !this.#request.needs;
		const readings = isWanted ? this.#readings.since(this.searches.since) : [];
		return {unread: this.#unread, unlogged: this.#scan?.agents ?? [], readings};
	}

	get #harnesses(): Timeline[] {
		return this.#units.harnesses.flatMap(({timelines}) => timelines);
	}

	/**
	 * Tracks what was read, and adds what the running programs say now.
	 *
	 * The next run can use a checkpoint only if the history has every process report that went into it.
	 * So a session that the history does not record gets its checkpoint before the look at the processes,
	 * and any other gets it after. An end that nobody saw is never recorded, so it is tracked last.
	 */
	async #trackAndLook(): Promise<void> {
		await this.#updateTimelines();
		this.onProgress = () => {};
		this.#units.saveCheckpoints((unit) => !this.#history?.saver.isRecording(unit));
		const asOf = performance.now();
		await this.processes.look(asOf);
		await this.scanPanes(asOf);
		if (!this.#request.live) this.processes.stop();
		if (this.#units.hasChanges) await this.#updateTimelines();
		this.#units.saveCheckpoints();
		if (this.#units.hasChanges) await this.#updateTimelines();
		this.#reportedOn.clear();
		if (!this.#request.live) this.saveNow();
		this.#publish();
	}

	async #updateTimelines(): Promise<void> {
		await this.#units.update((share) => this.onProgress(parsingShare + (1 - parsingShare) * share));
		this.#sessionCache?.close();
		const {all: takesAll, withProcesses} = this.#request;
		const sessions = takesAll || withProcesses ? knownSessions(this.sessions) : [];
		if (withProcesses) this.processes.track(sessions);
		if (!takesAll) return;
		const kept = this.#history?.keptSessions(this.#units.transcribed, this.discovery) ?? [];
		if (!this.searches.addProjectsOf([...sessions, ...kept])) return;
		this.searches.search();
		const unopened = [...this.files.watched.values()].filter(({stats}) => !stats);
		if (await this.files.refresh(unopened)) await this.#updateTimelines();
	}

	#publish(): void {
		const {transcribed, telemetry, harnesses, rules} = this.#units;
		const tracked = [
			...(this.#history?.sessions(transcribed, this.discovery) ??
				transcribed.flatMap(({timelines}) => timelines)),
			...[...telemetry.all].flatMap(({timelines}) => timelines),
		];
		const warningsOf = (file: SourceFile): Problems | undefined =>
			harnesses.find(({warnings}) => warnings.has(file))?.warnings.get(file);
		this.reports = [reportOn(this.files, warningsOf), this.#history?.report ?? []].flat();
		const [stated, reports, extras, sleeps] = [
			this.#harnesses,
			this.reports,
			this.#extras,
			this.#sleeps.all,
		];
		this.#published = extras;
		this.#local = lazy(() => ({
			...extras,
			reports,
			identity: machineIdentity(),
			machine: {
				host: undefined,
				sessions: distinctSessions(withStatusReadings(tracked, extras.readings, rules), createdAt),
				harnesses: stated,
				sleeps,
				placeOf: (session) => this.#places.of(session),
				isLocal: (project) => this.searches.isLocal(project),
			},
		}));
	}
}
