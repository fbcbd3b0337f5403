// A session from transcripts. When it is first read, its tracker is saved as a *checkpoint*, and the
// rows that went into that are let go. The cache holds the checkpoint, so a later run goes on from
// it. Only a row that belongs before the checkpoint has the session's files read again.

import type {Checkpoint} from '../../cache/checkpoint.ts';
import type {Unsaved} from '../../cache/session-cache.ts';
import type {Digest} from '../../store/digest.ts';
import {digest} from '../../store/digest.ts';
import {uniqueBy} from '../../store/maps.ts';
import {presentOf} from '../../timeline/present.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {TrackingRules} from '../../tracking/agent/session-writer.ts';
import type {LogRow, TrackingEvent} from '../../tracking/events.ts';
import {isAlive} from '../../tracking/machine/run-state.ts';
import type {ProcessReport} from '../../tracking/process-report.ts';
import {endsAfterLastLine} from '../../tracking/process-report.ts';
import {restoreTracker, saveTracker} from '../../tracking/session/saved-tracker.ts';
import {SessionTracker} from '../../tracking/session/session-tracker.ts';
import type {Source} from '../rows/source.ts';
import {Reading} from './reading.ts';
import {SessionUnit} from './session-unit.ts';

export type TranscriptContext = {
	readonly rules: TrackingRules;
	readonly onlyPresent: boolean;
	/** The source of the rows that tell what the processes say. No checkpoint holds those. */
	readonly reports: Source;
	/** As in SessionCache. */
	keep(sources: readonly Source[], session: Checkpoint | Unsaved): Checkpoint | undefined;
};

export class TranscriptUnit extends SessionUnit<SessionTracker> {
	/** The sources that have its lines, and not merely its name or its process's reports. */
	readonly logs = new Set<Source>();
	readonly #context: TranscriptContext;
	/** The checkpoint's tracker, from when it is found to fit until it is used. */
	#saved: Uint8Array | undefined;
	/** Its checkpoint has had all the rows of its files. */
	#isKept = false;

	constructor(context: TranscriptContext) {
		super(context.rules);
		this.#context = context;
	}

	override get timelines(): readonly SessionTimeline[] {
		// Rows that are dated in the future would take the place of those that tell of the present.
		const isAhead = (this.reading?.frontier ?? 0) > Date.now();
		if (!this.#context.onlyPresent || isAhead) return super.timelines;
		const known = this.#knownPresent;
		if (known) return known;
		const present = super.timelines.map(presentOf);
		const [checkpoint, key] = [this.#checkpoint, this.#reportsKey];
		if (checkpoint && key !== undefined && this.#isKept) {
			checkpoint.entry.presents.set(key, present);
			checkpoint.save();
		}
		return present;
	}

	/** Its process, or a sub-agent's, was there when last looked at. */
	get isOpen(): boolean {
		return uniqueBy(this.#reports, ({id}) => id).some(isAlive);
	}

	addLog(source: Source): void {
		this.logs.add(source);
		this.partOf(source);
	}

	override add(source: Source, row: LogRow): void {
		super.add(source, row);
		if (source !== this.#context.reports) this.#isKept = false;
	}

	override remove(source: Source): void {
		super.remove(source);
		this.logs.delete(source);
	}

	override absorb(other: this): void {
		super.absorb(other);
		for (const source of other.logs) this.logs.add(source);
	}

	/** Comes before `track`. Returns the files to read again, if its checkpoint cannot be used. */
	prepare(): Source[] {
		const checkpoint = this.#checkpoint;
		const restored = [...this.logs].filter((source) => source.checkpoint);
		if (!checkpoint) return [];
		const {files, tracked} = checkpoint.entry;
		const fits =
			restored.length === files.length &&
			restored.every((source) => source.checkpoint === checkpoint) &&
			digestOf(this.#rowsUpTo(tracked.frontier)) === tracked.otherRows;
		this.#isKept = fits && !this.#hasRowsAfter(tracked.frontier);
		if (this.#knownPresent) return [];
		this.#saved = checkpoint.loadTracker();
		return fits && this.#saved ? [] : restored;
	}

	override async track(onProgress?: (share: number) => void): Promise<void> {
		const isFirst = !this.reading && this.#reports.length === 0;
		if (this.#knownPresent) this.needs = 'nothing';
		else await super.track(onProgress);
		if (isFirst) this.#keep();
	}

	protected begin(): Reading<SessionTracker> {
		const [checkpoint, saved] = [this.#checkpoint, this.#saved];
		this.#saved = undefined;
		if (!checkpoint) return new Reading(new SessionTracker(this.rules));
		// Its earlier rows are neither in the cache nor on disk any more, so it stays as it is.
		if (!saved) return this.reading ?? new Reading(new SessionTracker(this.rules));
		const {frontier} = checkpoint.entry.tracked;
		const isOther = (source: Source): boolean =>
			!source.canResume && source !== this.#context.reports;
		const reading = new Reading(
			restoreTracker(saved),
			frontier,
			new Set(this.#rowsUpTo(frontier, isOther)),
		);
		for (const source of this.logs) if (source.checkpoint) reading.taken.set(source, 0);
		return reading;
	}

	get #checkpoint(): Checkpoint | undefined {
		return [...this.logs].find((source) => source.checkpoint)?.checkpoint;
	}

	get #reports(): (ProcessReport & {readonly id: string; readonly at: number})[] {
		const events = (this.parts.get(this.#context.reports)?.rows ?? []) as TrackingEvent[];
		return events.flatMap(({at, thread, action}) =>
			action.type === 'process' ? {...action.report, id: thread.session, at} : [],
		);
	}

	/** A process that is long gone ends a session in the same way, whenever that is noticed. */
	get #reportsKey(): Digest | undefined {
		const endedBy = (this.#checkpoint?.entry.tracked.frontier ?? endOfTime) + endsAfterLastLine;
		const reports = this.#reports;
		if (!reports.every(({status, at}) => status === 'gone' && at > endedBy)) return undefined;
		return digest(JSON.stringify(reports.map((report) => ({...report, at: undefined}))));
	}

	get #knownPresent(): readonly SessionTimeline[] | undefined {
		const key = this.#context.onlyPresent && this.#isKept ? this.#reportsKey : undefined;
		return key === undefined ? undefined : this.#checkpoint?.entry.presents.get(key);
	}

	#keep(): void {
		const files = [...this.logs].filter(({canResume}) => canResume);
		const session = (this.#isKept && this.#checkpoint) || this.#unsaved();
		const checkpoint = this.#context.keep(files, session);
		this.#isKept = checkpoint !== undefined;
		for (const source of checkpoint ? files : []) {
			source.checkpoint = checkpoint;
			this.partOf(source).rows = [];
			this.reading?.taken.set(source, 0);
		}
	}

	#unsaved(): Unsaved {
		const {tracker, frontier} = this.reading as Reading<SessionTracker>;
		const otherRows = digestOf(this.#rowsUpTo(frontier, ({canResume}) => !canResume));
		return {tracked: {frontier, keys: [...this.keys], otherRows}, save: () => saveTracker(tracker)};
	}

	#hasRowsAfter(time: number): boolean {
		return [...this.parts].some(
			([source, {rows}]) =>
				source !== this.#context.reports && rows.some(({at}) => source.canResume || at > time),
		);
	}

	/** If it has only one file, a row there with the checkpoint's own time still comes after it. */
	#rowsUpTo(time: number, isWanted: (source: Source) => boolean = () => true): LogRow[] {
		const isOnlyFile = (source: Source): boolean => source.canResume && this.logs.size === 1;
		return [...this.parts]
			.filter(([source]) => isWanted(source))
			.flatMap(([source, {rows}]) =>
				rows.filter(({at}) => at < time || (at === time && !isOnlyFile(source))),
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
