// A harness's runs. There can be a million, so one that is over keeps only its row of the timeline.

import {RowColumn, ValueColumn} from '../../store/column.ts';
import type {Draft, Episodes, RowId} from '../../timeline/episodes.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {RunOutcome, Subject, Tokens} from '../../timeline/vocabulary.ts';
import type {Host} from '../delegations.ts';
import type {Row} from '../events.ts';
import {recordSilence} from '../machine/silence.ts';
import type {RunBegan, RunEvent, RunId} from './events.ts';
import {StatedRun} from './stated-run.ts';
import type {SummedUsage} from './summed-usage.ts';

/** What a format may ask of its runs, to tell which of them a row belongs to. */
export type RunQueries = Pick<
	Runs,
	'subjectOf' | 'startOf' | 'endOf' | 'outcomeOf' | 'isStalled' | 'isFollowed'
>;

export class Runs {
	readonly #timeline: Timeline;
	readonly #usage: SummedUsage;
	readonly #table: Episodes<'runs'>;
	/** Not a Map, whose old tables would keep ended runs in memory until a full collection. */
	readonly #going = new ValueColumn<StatedRun>();
	readonly #changed = new Set<RunId>();
	/** The row of each run that is over. */
	readonly #rows = new RowColumn();
	readonly #usageRows = new RowColumn();
	readonly #followed = new Set<RunId>();
	#count = 0;

	constructor(timeline: Timeline, usage: SummedUsage) {
		this.#usage = usage;
		this.#timeline = timeline;
		this.#table = timeline.tables.runs;
	}

	newRun(): RunId {
		return this.#count++;
	}

	read(row: Row, event: RunEvent): void {
		const {run: id} = event;
		if (event.type === 'run-began') this.#begin(id, row, event);
		else if (event.type === 'run-spent') this.#spend(id, row, event.tokens, event.model);
		else if (event.type === 'run-moved') this.#move(id, row, event.subject);
		else if (event.type === 'run-corrected') {
			const {end, outcome, note} = event;
			this.#retire(id);
			if (this.outcomeOf(id) === 'lost' && end > this.endOf(id))
				recordSilence(this.#timeline, this.subjectOf(id), this.endOf(id), row);
			this.#revise(id, row.at, note ? {end, outcome, note} : {end, outcome});
		}
		const run = this.#going.get(id);
		if (!run) return;
		this.#changed.add(id);
		if (event.type === 'run-progressed') run.progress(row, event);
		else if (event.type === 'run-alive') run.restate(row, {aliveAt: row.at});
		else if (event.type === 'run-waits') run.restate(row, {wait: event, aliveAt: row.at});
		else if (event.type === 'run-may-have-ended') run.endQuietly(row);
		else if (event.type === 'run-ended') {
			run.finish(row, event.outcome, event.isProgress ?? false);
			this.#retire(id);
		}
	}

	/** It is as if the run had never been. */
	withdraw(id: RunId): void {
		const start = this.startOf(id);
		this.#going.get(id)?.recorder.withdrawStall(start);
		this.#retire(id);
		this.#table.withdraw(this.#rowOf(id), start);
	}

	/** Writes the forecasts of the runs that are going. */
	flush(): void {
		for (const id of this.#changed) this.#going.get(id)?.recorder.flush();
		this.#changed.clear();
	}

	subjectOf(id: RunId): Subject {
		const going = this.#going.get(id);
		if (going) return going.recorder.ownSubject;
		const [table, row] = [this.#table, this.#rowOf(id)];
		return {
			agent: table.labelOf(row).agent,
			work: table.work.get(row),
			sprint: table.sprint.get(row),
		};
	}

	startOf(id: RunId): number {
		return this.#going.get(id)?.start ?? this.#table.start.get(this.#rowOf(id));
	}

	/** When it ended, or will if no other event comes. */
	endOf(id: RunId): number {
		return this.#going.get(id)?.end ?? this.#table.end.get(this.#rowOf(id));
	}

	/** How it ended, or will if no other event comes. */
	outcomeOf(id: RunId): RunOutcome | undefined {
		const going = this.#going.get(id);
		if (going) return going.isToBeLost ? 'lost' : 'end not recorded';
		return this.#table.labelOf(this.#rowOf(id)).outcome;
	}

	isStalled(id: RunId, at: number): boolean {
		return this.#going.get(id)?.recorder.isStalled(at) ?? false;
	}

	/** A transcript supplies its signs of life and its tokens. */
	isFollowed(id: RunId): boolean {
		return this.#followed.has(id);
	}

	/** Lets a transcript tell of the run. `onEnd` is called when that changes the run's end. */
	hostFor(id: RunId, onEnd: (row: Row) => void): Host {
		return {
			timeline: this.#timeline,
			subject: () => this.subjectOf(id),
			isRunning: (at) => at < this.endOf(id),
			follow: (at) => {
				this.#followed.add(id);
				this.#going.get(id)?.stopWatching(at);
				this.#withdrawUsage(id, at);
			},
			setEnd: (at, end, outcome) => {
				const row = {...this.#originOf(id), at};
				if (end > at) this.#expectEnd(id, row, end, outcome);
				else if (at < this.endOf(id))
					this.read(row, {type: 'run-ended', run: id, outcome, isProgress: true});
				onEnd(row);
			},
		};
	}

	#expectEnd(id: RunId, row: Row, end: number, outcome: RunOutcome): void {
		if (!this.#going.get(id)) this.#begin(id, row, {subject: this.subjectOf(id)});
		const run = this.#going.get(id) as StatedRun;
		run.restate(row, {end: {end, outcome}});
		this.#changed.add(id);
	}

	#begin(id: RunId, row: Row, began: Omit<RunBegan, 'type'>): void {
		this.#retire(id);
		let start = row;
		if (this.#rows.get(id) !== undefined) {
			start = {...this.#originOf(id), at: this.startOf(id)};
			this.#table.withdraw(this.#rowOf(id), row.at);
		}
		const watched = this.#followed.has(id) ? {...began, stalls: undefined} : began;
		this.#going.set(id, new StatedRun(this.#timeline, start, row, watched));
	}

	#move(id: RunId, row: Row, subject: Subject): void {
		const going = this.#going.get(id);
		if (going) going.recorder.relabel(row.at, subject);
		else this.#revise(id, row.at, {subject});
		const usage = this.#usageRows.get(id);
		if (usage === undefined) return;
		this.#usageRows.set(id, this.#timeline.tables.usage.revise(usage, row.at, {subject}));
	}

	#spend(id: RunId, row: Row, tokens: Tokens, model: string | undefined): void {
		if (this.#followed.has(id)) return;
		const {usage} = this.#timeline.tables;
		const earlier = this.#usageRows.get(id);
		const before = earlier === undefined ? undefined : usage.read(earlier);
		const kind = model ?? before?.kind;
		const isSame = tokens.every((count, part) => count === before?.tokens?.[part]);
		if (isSame && kind === before?.kind) return;
		this.#withdrawUsage(id, row.at);
		this.#usageRows.set(id, this.#usage.add(row, this.subjectOf(id), kind, tokens));
	}

	#withdrawUsage(id: RunId, at: number): void {
		const row = this.#usageRows.get(id);
		if (row !== undefined) this.#usage.withdraw(row, at);
		this.#usageRows.set(id, undefined);
	}

	/** Writes the run, and drops its state machine. */
	#retire(id: RunId): void {
		const run = this.#going.get(id);
		if (!run) return;
		run.recorder.flush();
		this.#rows.set(id, run.recorder.runRow);
		this.#going.set(id, undefined);
		this.#changed.delete(id);
	}

	#revise(id: RunId, at: number, changes: Partial<Draft<'runs'>>): void {
		this.#rows.set(id, this.#table.revise(this.#rowOf(id), at, changes));
	}

	#originOf(id: RunId): Omit<Row, 'at'> {
		return this.#going.get(id)?.recorder.runStart ?? this.#table.read(this.#rowOf(id)).origin;
	}

	#rowOf(id: RunId): RowId {
		return this.#rows.get(id) as RowId;
	}
}
