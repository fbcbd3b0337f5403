// A session from transcripts. When it is first read, its tracker is saved as a *checkpoint*, and the
// rows that went into that are let go. The cache holds the checkpoint, so a later run goes on from
// it. Only a row that belongs before the checkpoint has the session's files read again.
//
// Rows come from three kinds of source. Its *transcripts* can be resumed, so the rows that a checkpoint
// has had never come again. *Side files*, such as a list of names, are read whole by every run. So are
// the *reports* of its processes, from the history.

import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import type {Checkpoint} from '../../cache/checkpoint.ts';
import type {Unsaved} from '../../cache/session-cache.ts';
import type {Sighting} from '../../processes/monitor.ts';
import {ProcessLog} from '../../processes/process-log.ts';
import type {Stretch} from '../../processes/stretches.ts';
import type {Digest} from '../../store/digest.ts';
import {digest} from '../../store/digest.ts';
import {uniqueBy} from '../../store/maps.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import type {TrackingRules} from '../../tracking/agent/session-writer.ts';
import type {LogRow, TrackingEvent} from '../../tracking/events.ts';
import {isAlive} from '../../tracking/machine/run-state.ts';
import type {ProcessReport} from '../../tracking/process-report.ts';
import {restoreTracker, saveTracker} from '../../tracking/session/saved-tracker.ts';
import {SessionTracker} from '../../tracking/session/session-tracker.ts';
import type {Source} from '../rows/source.ts';
import {FilelessSource} from '../rows/source.ts';
import {Reading} from './reading.ts';
import {SessionUnit} from './session-unit.ts';

/** As `keep` in SessionCache. */
export type SaveToCache = (
	sources: readonly Source[],
	session: Checkpoint | Unsaved,
) => Checkpoint | undefined;

/** What a unit needs of the history. */
export type UnitHistory = {
	/** What earlier crew-tops saw of its processes, and from when a stretch may still hold. */
	recall(unit: TranscriptUnit): [stretches: Stretch[], openSince: number];
	/** Whether the timeline is to be kept, and has not been. */
	needsSaving(unit: TranscriptUnit, timeline: SessionTimeline): boolean;
};

const processReports = new FilelessSource();

type DatedReport = ProcessReport & {readonly id: string; readonly at: number};

export class TranscriptUnit extends SessionUnit<SessionTracker> {
	/** The sources that have its lines, and not merely its name or its process's reports. */
	readonly logs = new Set<Source>();
	processes = new ProcessLog();
	/** It has been tracked for the first time, and `saveCheckpoint` has not followed yet. */
	isCheckpointDue = false;
	/** Its checkpoint has had all the rows of its files. */
	protected isAllInCheckpoint = false;
	protected readonly history: UnitHistory | undefined;
	readonly #saveToCache: SaveToCache;
	/** The checkpoint's tracker, from `loadCheckpoint` until `begin`. */
	#savedTracker: Uint8Array | undefined;
	#keysRecalled = 0;

	constructor(rules: TrackingRules, saveToCache: SaveToCache, history: UnitHistory | undefined) {
		super(rules);
		this.history = history;
		this.#saveToCache = saveToCache;
	}

	/** Its process, or a sub-agent's, was there when last looked at. */
	get isOpen(): boolean {
		return uniqueBy(this.reports, ({id}) => id).some(isAlive);
	}

	/** The whole paths of its logs, and of the other files that their parsers have looked into. */
	get files(): string[] {
		const paths = [...this.logs].flatMap(({file, consulted}) => [
			path.resolve(file.path),
			...[...consulted].flatMap(([other, version]) =>
				version && path.extname(other) ? other : [],
			),
		]);
		return [...new Set(paths)];
	}

	/** Stands for its rows, all but the unseen ends of its processes. It needs no tracker. */
	get stamp(): string {
		const parts = [...this.parts].map(([source, {rows}]) => {
			if (source === processReports) return digestOf(this.processes.keptEvents);
			return source.canResume ? `${source.rows} ${source.newestUpTo(endOfTime)}` : digestOf(rows);
		});
		const inputs = [CREW_TOP_BUILD, this.rules.findings, parts.sort(), this.files.sort()];
		return digest(JSON.stringify(inputs)).toString(36);
	}

	addLog(source: Source): void {
		this.logs.add(source);
		this.partOf(source);
	}

	override add(source: Source, row: LogRow): void {
		super.add(source, row);
		this.isAllInCheckpoint = false;
	}

	/** Returns whether the sighting is news. */
	see(sighting: Sighting): boolean {
		const now = Date.now();
		if (!this.processes.see(sighting, now)) return false;
		const before = this.partOf(processReports).rows;
		const rows = this.#updateReports();
		// It may turn out that an earlier report had lapsed, or that it had not.
		const isOnlyNews = (rows[before.length]?.at ?? 0) >= now;
		if (!isOnlyNews || !isDeepStrictEqual(before, rows.slice(0, before.length))) {
			this.needs = 'tracking';
			this.restsUntil = 0;
		}
		return true;
	}

	forgetProcesses(): void {
		this.processes = new ProcessLog();
		this.#keysRecalled = 0;
		this.remove(processReports);
	}

	override remove(source: Source): void {
		super.remove(source);
		this.logs.delete(source);
	}

	override absorb(other: this): void {
		super.absorb(other);
		for (const source of other.logs) this.logs.add(source);
		this.processes.absorb(other.processes);
		this.#updateReports();
	}

	/** Comes before `track`. Returns the files to read again, if its checkpoint cannot be used. */
	loadCheckpoint(): Source[] {
		if (this.history && this.keys.size > this.#keysRecalled)
			this.processes.recall(...this.history.recall(this));
		this.#keysRecalled = this.keys.size;
		this.#updateReports();
		const fits = this.#compareWithCheckpoint();
		if (!this.needsTracker()) return [];
		this.#savedTracker = this.checkpoint?.loadTracker();
		return fits && this.#savedTracker ? [] : this.#resumed;
	}

	override async track(onProgress?: (share: number) => void): Promise<void> {
		this.isCheckpointDue ||= !this.reading && this.processes.unseenEnds.size === 0;
		await super.track(onProgress);
	}

	saveCheckpoint(): void {
		const transcripts = [...this.logs].filter(({canResume}) => canResume);
		const isWhole = this.isAllInCheckpoint && (!this.reading || this.laterReports.length === 0);
		const checkpoint = this.#saveToCache(
			transcripts,
			(isWhole && this.checkpoint) || this.#unsaved(),
		);
		this.isCheckpointDue = false;
		this.isAllInCheckpoint = checkpoint !== undefined;
		for (const source of checkpoint ? transcripts : []) {
			source.checkpoint = checkpoint;
			this.partOf(source).rows = [];
			this.reading?.taken.set(source, 0);
		}
	}

	/** Is asked once the unit has been compared with its checkpoint. */
	protected needsTracker(): boolean {
		return true;
	}

	protected begin(): Reading<SessionTracker> {
		const [checkpoint, saved] = [this.checkpoint, this.#savedTracker];
		this.#savedTracker = undefined;
		if (!checkpoint) return new Reading(new SessionTracker(this.rules));
		// Its earlier rows are neither in the cache nor on disk any more, so it stays as it is.
		if (!saved) return this.reading ?? new Reading(new SessionTracker(this.rules));
		const {frontier} = checkpoint.entry.tracked;
		const alreadyRead = new Set(this.#rowsUpTo(frontier, this.#sideFiles));
		const reading = new Reading(restoreTracker(saved), frontier, alreadyRead);
		for (const source of this.#resumed) reading.taken.set(source, 0);
		return reading;
	}

	protected get checkpoint(): Checkpoint | undefined {
		return this.#resumed[0]?.checkpoint;
	}

	protected get reports(): DatedReport[] {
		const events = (this.parts.get(processReports)?.rows ?? []) as TrackingEvent[];
		return events.flatMap(({at, thread, action}) =>
			action.type === 'process' ? {...action.report, id: thread.session, at} : [],
		);
	}

	/** The reports that its checkpoint has not had. */
	protected get laterReports(): DatedReport[] {
		const frontier = this.checkpoint?.entry.tracked.frontier ?? startOfTime;
		return this.reports.filter(({at}) => at > frontier);
	}

	#updateReports(): LogRow[] {
		const part = this.partOf(processReports);
		part.rows = this.processes.events;
		return part.rows;
	}

	/**
	 * Sets `isAllInCheckpoint`, and returns whether the checkpoint fits: it is of these transcripts, and
	 * the only rows at hand from before it are those of side files that it has had.
	 */
	#compareWithCheckpoint(): boolean {
		const {checkpoint} = this;
		if (!checkpoint) return false;
		const {files, tracked} = checkpoint.entry;
		const fits =
			this.#resumed.length === files.length &&
			this.#resumed.every((source) => source.checkpoint === checkpoint) &&
			digestOf(this.#rowsUpTo(tracked.frontier, [...this.parts.keys()])) === tracked.sideRows;
		const hasNewRows = [...this.parts].some(
			([source, {rows}]) =>
				source !== processReports && rows.some(({at}) => source.canResume || at > tracked.frontier),
		);
		this.isAllInCheckpoint = fits && !hasNewRows;
		return fits;
	}

	/** The transcripts whose earlier rows are in a checkpoint. */
	get #resumed(): Source[] {
		return [...this.logs].filter(({checkpoint}) => checkpoint);
	}

	get #sideFiles(): Source[] {
		return [...this.parts.keys()].filter((each) => !each.canResume);
	}

	#unsaved(): Unsaved {
		const {tracker, frontier} = this.reading as Reading<SessionTracker>;
		const sideRows = digestOf(this.#rowsUpTo(frontier, this.#sideFiles));
		return {tracked: {frontier, keys: [...this.keys], sideRows}, save: () => saveTracker(tracker)};
	}

	/** A row with the checkpoint's own time still comes after it, if no other log has reached that time. */
	#rowsUpTo(time: number, sources: readonly Source[]): LogRow[] {
		const isAhead = (source: Source): boolean =>
			source.canResume &&
			[...this.logs].every((log) => log === source || log.newestUpTo(endOfTime) < time);
		return sources.flatMap((source) =>
			this.partOf(source).rows.filter(({at}) => at < time || (at === time && !isAhead(source))),
		);
	}
}

const digestOf = (rows: readonly LogRow[]): Digest =>
	digest(
		rows
			.map((row) => JSON.stringify(row))
			.sort()
			.join(),
	);
