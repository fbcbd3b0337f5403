// The life of a work item: open, changed, and then closed or lost.

import {RowColumn} from '../store/column.ts';
import type {RowId} from '../timeline/episodes.ts';
import type {Timeline} from '../timeline/timeline.ts';
import {
	endOfTime,
	givenUpAfter,
	type Subject,
	startOfTime,
	type WorkId,
	type WorkNote,
	type WorkOutcome,
} from '../timeline/vocabulary.ts';
import type {Row} from './events.ts';

export type WorkStated = {
	readonly type: 'work';
	readonly subject: Subject & {readonly work: WorkId};
	/** A note that is the same object as the last one makes no new version. */
	readonly note: WorkNote | undefined;
	/**
	 * `open` work is lost after a silent day, and `listed` work stays open until the source closes
	 * it. Missing if the row does not change that.
	 */
	readonly status?: 'open' | 'listed' | WorkOutcome | undefined;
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

/** What a format may ask of its work. */
export type WorkQueries = Pick<Work, 'subjectOf' | 'noteOf' | 'isOpen'>;

type Fate = readonly [end: number, outcome: WorkOutcome | undefined];

/** Of more runs than this on one item, only the newest decide when it is lost. */
const newestConsidered = 64;

export class Work {
	readonly #timeline: Timeline;
	readonly #runs: RunEnds | undefined;
	readonly #unnamedRows = new RowColumn();

	constructor(timeline: Timeline, runs?: RunEnds) {
		this.#timeline = timeline;
		this.#runs = runs;
	}

	/** An id for a run that has no task, and so is its own work item. */
	newUnnamed(): WorkId {
		return ++this.#timeline.unnamedWork;
	}

	read(row: Row, event: WorkStated): void {
		const {at} = row;
		const {subject, note, hadNoGap} = event;
		const {work} = this.#timeline.tables;
		const current = event.isNew ? undefined : this.#rowOf(subject.work);
		const fate = this.#fateOf(event, at);
		if (current === undefined) {
			const [end, outcome] = fate ?? [endOfTime, undefined];
			this.setRow(subject.work, work.add({subject, origin: row, start: at, end, outcome, note}));
			return;
		}
		const before = work.labelOf(current);
		const staysClosed =
			fate && fate[0] <= at && !work.isOpen(current, at) && before.outcome === fate[1];
		const [end, outcome] = !fate || staysClosed ? [work.end.get(current), before.outcome] : fate;
		const isSame =
			before.agent === subject.agent &&
			before.peer === subject.peer &&
			work.sprint.get(current) === subject.sprint &&
			work.note.get(current) === note;
		let latest = current;
		if (!isSame) latest = work.revise(current, at, {subject, note, end, outcome});
		else if (fate && !staysClosed)
			latest = work.setEnd(current, hadNoGap ? startOfTime : at, end, outcome);
		if (latest !== current) this.setRow(subject.work, latest);
	}

	withdraw(id: WorkId, at: number): void {
		const row = this.#rowOf(id);
		if (row !== undefined) this.#timeline.tables.work.withdraw(row, at);
		if (typeof id === 'number') this.#unnamedRows.set(id, undefined);
		else this.#timeline.workIds.delete(id);
	}

	/** The item's producer, reviewer and sprint, if there is such an item. */
	subjectOf(id: WorkId | undefined): Subject | undefined {
		const row = id === undefined ? undefined : this.#rowOf(id);
		if (row === undefined) return undefined;
		const {work} = this.#timeline.tables;
		const {agent, peer} = work.labelOf(row);
		return {agent, peer, work: id, sprint: work.sprint.get(row)};
	}

	noteOf(id: WorkId): WorkNote | undefined {
		const row = this.#rowOf(id);
		return row === undefined ? undefined : this.#timeline.tables.work.note.get(row);
	}

	isOpen(id: WorkId, at: number): boolean {
		const row = this.#rowOf(id);
		return row !== undefined && this.#timeline.tables.work.isOpen(row, at);
	}

	/** When and how the item ends if no other event comes. */
	#fateOf({status, afterSilence, runs = []}: WorkStated, at: number): Fate | undefined {
		if (status === undefined) return undefined;
		if (status === 'listed') return [endOfTime, undefined];
		if (status === 'open') return [at + givenUpAfter, afterSilence ?? 'lost'];
		let fate: Fate = [at, status];
		for (const run of runs.slice(-newestConsidered)) {
			const end = this.#runs?.endOf(run) ?? at;
			if (end > fate[0]) fate = [end, this.#runs?.outcomeOf(run) === 'lost' ? 'lost' : status];
		}
		return fate;
	}

	#rowOf(id: WorkId): RowId | undefined {
		if (typeof id === 'string') return this.#timeline.workIds.get(id);
		return this.#unnamedRows.get(id);
	}

	/** Notes which row holds the item's latest version. */
	setRow(id: WorkId | undefined, row: RowId): void {
		if (typeof id === 'number') this.#unnamedRows.set(id, row);
		else if (id !== undefined) this.#timeline.workIds.set(id, row);
	}
}
