// A session from transcripts. When it is first read, its tracker is saved as a *checkpoint*, and the
// rows that went into that are let go. The cache holds the checkpoint, so a later run goes on from
// it. Only a row that belongs before the checkpoint has the session's files read again.

import type {Checkpoint} from '../../cache/session-cache.ts';
import {uniqueBy} from '../../store/collections.ts';
import type {Digest} from '../../store/digest.ts';
import {digest} from '../../store/digest.ts';
import type {TrackingRules} from '../../tracking/agent/session-writer.ts';
import type {LogRow, TrackingEvent} from '../../tracking/events.ts';
import {isAlive} from '../../tracking/machine/run-state.ts';
import {restoreTracker, saveTracker} from '../../tracking/session/saved-tracker.ts';
import {SessionTracker} from '../../tracking/session/session-tracker.ts';
import type {Source} from '../rows/source.ts';
import {Reading} from './reading.ts';
import {SessionUnit} from './session-unit.ts';

export type TranscriptContext = {
	readonly rules: TrackingRules;
	/** The source of the rows that tell what the processes say. No checkpoint holds those. */
	readonly reports: Source;
	/** Caches the checkpoint, with how far each of the sources was read, if that can be done. */
	keep(sources: readonly Source[], checkpoint: () => Checkpoint): Checkpoint | undefined;
};

export class TranscriptUnit extends SessionUnit<SessionTracker> {
	/** The sources that have its lines, and not merely its name or its process's reports. */
	readonly logs = new Set<Source>();
	readonly #context: TranscriptContext;

	constructor(context: TranscriptContext) {
		super(context.rules);
		this.#context = context;
	}

	/** Its process, or a sub-agent's, was there when last looked at. */
	get isOpen(): boolean {
		const events = (this.parts.get(this.#context.reports)?.rows ?? []) as TrackingEvent[];
		return uniqueBy(events, ({thread}) => thread.session).some(
			({action}) => action.type === 'process' && isAlive(action.report),
		);
	}

	/** The files to read again before it is tracked, because its checkpoint no longer fits. */
	get staleSources(): Source[] {
		const checkpoint = this.#checkpoint;
		const restored = [...this.logs].filter((source) => source.checkpoint);
		if (!checkpoint) return [];
		const {frontier} = checkpoint;
		const before = this.#rowsUpTo(frontier);
		const fits =
			restored.length === checkpoint.fileCount &&
			restored.every((source) => source.checkpoint === checkpoint) &&
			digestOf(before) === checkpoint.otherRows;
		return fits ? [] : restored;
	}

	addLog(source: Source): void {
		this.logs.add(source);
		this.partOf(source);
	}

	override remove(source: Source): void {
		super.remove(source);
		this.logs.delete(source);
	}

	override absorb(other: this): void {
		super.absorb(other);
		for (const source of other.logs) this.logs.add(source);
	}

	override async track(onProgress?: (share: number) => void): Promise<void> {
		const isFirst = !this.reading && !this.parts.has(this.#context.reports);
		await super.track(onProgress);
		if (isFirst) this.#keep(this.reading as Reading<SessionTracker>);
	}

	protected begin(): Reading<SessionTracker> {
		const checkpoint = this.#checkpoint;
		if (!checkpoint) return new Reading(new SessionTracker(this.rules));
		const {tracker, frontier} = checkpoint;
		const others = this.#rowsUpTo(
			frontier,
			(source) => !source.canResume && source !== this.#context.reports,
		);
		const reading = new Reading(restoreTracker(tracker), frontier, new Set(others));
		for (const source of this.logs) if (source.checkpoint) reading.taken.set(source, 0);
		return reading;
	}

	get #checkpoint(): Checkpoint | undefined {
		return [...this.logs].find((source) => source.checkpoint)?.checkpoint;
	}

	#keep({tracker, frontier, taken}: Reading<SessionTracker>): void {
		const files = [...this.logs].filter(({canResume}) => canResume);
		const checkpoint = this.#context.keep(files, () => ({
			tracker: saveTracker(tracker),
			frontier,
			keys: [...this.keys],
			fileCount: files.length,
			otherRows: digestOf(this.#rowsUpTo(frontier, ({canResume}) => !canResume)),
		}));
		for (const source of checkpoint ? files : []) {
			source.checkpoint = checkpoint;
			this.partOf(source).rows = [];
			taken.set(source, 0);
		}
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
