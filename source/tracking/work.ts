// The life of a work item: open, changed, and then closed or lost.

import type {Episode} from '../timeline/episode.ts';
import type {Episodes, RowId} from '../timeline/episodes.ts';
import type {RunId} from '../timeline/vocabulary.ts';
import {
	endOfTime,
	givenUpAfter,
	type Subject,
	startOfTime,
	type WorkId,
	type WorkNote,
	type WorkOutcome,
} from '../timeline/vocabulary.ts';
import type {LogRow} from './events.ts';

export type WorkStated = {
	readonly type: 'work';
	readonly subject: Subject & {readonly work: WorkId};
	/** A note that is the same object as the last one makes no new version. */
	readonly note?: WorkNote | undefined;
	/**
	 * `open` work is lost after a silent day, and `listed` work stays open until the source closes
	 * it. `withdrawn` work turns out never to have existed. Missing if the row does not change that.
	 */
	readonly status?: 'open' | 'listed' | 'withdrawn' | WorkOutcome | undefined;
	/** It is another item than any that had its id before. */
	readonly isNew?: boolean | undefined;
	/** How `open` work ends after that day, if not as lost. */
	readonly afterSilence?: WorkOutcome | undefined;
	/** Closed work stays open while one of these runs goes on, and is lost if that is. */
	readonly runs?: readonly number[] | undefined;
	/** It has been heard of all the way from its last event, so it was not lost meanwhile. */
	readonly hadNoGap?: boolean | undefined;
};

/** When and how each run ends, for work that stays open while its runs do. */
type RunEnds = {endOf(run: number): number; outcomeOf(run: number): string | undefined};

/** `run` is the one that keeps it open until then, if any does. */
type Fate = {
	readonly end: number;
	readonly outcome?: WorkOutcome | undefined;
	readonly run?: RunId;
};

/** Of more runs than this on one item, only the newest decide when it is lost. */
const newestConsidered = 64;

export class Work {
	private readonly table: Episodes<'work'>;
	private readonly runs: RunEnds | undefined;
	/** The row of each item's latest version. */
	private readonly named = new Map<string, RowId>();
	private readonly unnamed: (RowId | undefined)[] = [undefined];

	constructor(table: Episodes<'work'>, runs?: RunEnds) {
		this.table = table;
		this.runs = runs;
	}

	/** An id for a run that has no task, and so is its own work item. */
	newUnnamed(): WorkId {
		return this.unnamed.push(undefined) - 1;
	}

	has(id: WorkId): boolean {
		return typeof id === 'string' ? this.named.has(id) : id < this.unnamed.length;
	}

	read(row: LogRow, event: WorkStated): void {
		const {at} = row;
		const {table} = this;
		const {subject: stated, note, hadNoGap} = event;
		const {agent, peer, work, sprint} = stated;
		if (event.status === 'withdrawn') {
			this.withdraw(work, at);
			return;
		}
		const current = event.isNew ? undefined : this.rowOf(work);
		const before = current === undefined ? undefined : table.read(current);
		const fate = this.fateOf(event, at);
		const staysClosed =
			before && fate && fate.end <= at && before.end <= at && before.outcome === fate.outcome;
		const kept = {
			end: before?.end ?? endOfTime,
			outcome: before?.outcome,
			run: before?.subject.run,
		};
		const {end, outcome, run} = !fate || staysClosed ? kept : fate;
		const subject = {agent, peer, work, sprint, run};
		if (current === undefined || !before) {
			this.setRow(work, table.add({subject, origin: row, start: at, end, outcome, note}));
			return;
		}
		const isSame =
			before.subject.agent === agent &&
			before.subject.peer === peer &&
			before.subject.sprint === sprint &&
			before.note === note;
		if (isSame && (!fate || staysClosed)) return;
		// A change to its future alone needs no new version.
		const isNews = !isSame || (at > before.end && !hadNoGap);
		const latest = table.revise(current, isNews ? at : startOfTime, {subject, note, end, outcome});
		if (latest !== current) this.setRow(work, latest);
	}

	private withdraw(id: WorkId, at: number): void {
		const row = this.rowOf(id);
		if (row !== undefined) this.table.withdraw(row, at);
		if (typeof id === 'number') this.unnamed[id] = undefined;
		else this.named.delete(id);
	}

	/** The item's producer, reviewer and sprint, if there is such an item. */
	subjectOf(id: WorkId | undefined): Subject | undefined {
		const subject = id === undefined ? undefined : this.latestOf(id)?.subject;
		return subject && {agent: subject.agent, peer: subject.peer, work: id, sprint: subject.sprint};
	}

	noteOf(id: WorkId): WorkNote | undefined {
		return this.latestOf(id)?.note;
	}

	isOpen(id: WorkId, at: number): boolean {
		return at < (this.latestOf(id)?.end ?? at);
	}

	/** Notes which row holds the item's latest version. */
	setRow(id: WorkId | undefined, row: RowId): void {
		if (typeof id === 'number') this.unnamed[id] = row;
		else if (id !== undefined) this.named.set(id, row);
	}

	/** When and how the item ends if no other event comes. */
	private fateOf({status, afterSilence, runs = []}: WorkStated, at: number): Fate | undefined {
		if (status === undefined || status === 'withdrawn') return undefined;
		if (status === 'listed') return {end: endOfTime};
		if (status === 'open') return {end: at + givenUpAfter, outcome: afterSilence ?? 'lost'};
		let fate: Fate = {end: at, outcome: status};
		for (const run of runs.slice(-newestConsidered)) {
			const end = this.runs?.endOf(run) ?? at;
			if (end > fate.end)
				fate = {end, outcome: this.runs?.outcomeOf(run) === 'lost' ? 'lost' : status, run};
		}
		return fate;
	}

	private latestOf(id: WorkId): Episode<'work'> | undefined {
		const row = this.rowOf(id);
		return row === undefined ? undefined : this.table.read(row);
	}

	private rowOf(id: WorkId): RowId | undefined {
		return typeof id === 'string' ? this.named.get(id) : this.unnamed[id];
	}
}
