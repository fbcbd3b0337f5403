// A harness's runs. There can be a million, so one that is over keeps only its row of the timeline.

import {blockBits, blockSize, RowColumn, ValueColumn} from '../../store/column.ts';
import type {Block, Episode} from '../../timeline/episode.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import type {TimelineWriter} from '../../timeline/timeline-writer.ts';
import type {RunId, RunOutcome, Subject, TableName} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import type {DueList} from '../machine/recorder.ts';
import {recordSilence} from '../machine/recorder.ts';
import type {RunBegin, RunEnd, RunEvent, Spending} from './events.ts';
import {StatedRun} from './stated-run.ts';

type Due = Partial<Record<TableName, Episode[]>>;

export class Runs {
	count = 0;
	readonly #writer: TimelineWriter;
	readonly #table: Episodes<'runs'>;
	/** Not a Map, whose old tables would keep ended runs in memory until a full collection. */
	readonly #going = new ValueColumn<StatedRun>();
	/** What the runs of each block of ids have due. It is missing once one of them has changed. */
	readonly #due: (Due | undefined)[] = [];
	/** The row of each run that is over. */
	readonly #rows = new RowColumn();
	readonly #usageRows = new RowColumn();

	constructor(writer: TimelineWriter) {
		this.#writer = writer;
		this.#table = writer.tables.runs;
	}

	newRun(): RunId {
		return ++this.count;
	}

	read(row: LogRow, event: RunEvent): void {
		const {run: id} = event;
		this.#due[id >>> blockBits] = undefined;
		if (event.type === 'begin') this.#begin(id, row, event);
		else if (event.type === 'end') this.#end(id, row, event);
		else if (event.type === 'usage') this.#spend(id, row, event);
		else if (event.type === 'reassign') this.#move(id, row, {...event.subject, run: id});
		else if (event.type === 'progress') this.#going.get(id)?.progress(row, event);
		else if (event.type === 'settling') this.#going.get(id)?.settle(row, event);
		else this.#going.get(id)?.wait(row, event);
	}

	/** It is as if the run, which has only just begun, had never been. */
	withdraw(id: RunId): void {
		this.#going.set(id, undefined);
		this.#due[id >>> blockBits] = undefined;
	}

	/** The episodes of the runs that are going, which are not written yet. */
	dueBlocks<Name extends TableName>(name: Name): Block<Name>[] {
		const all = Array.from(this.#due, (due, index) => due ?? this.#listDue(index));
		return all.flatMap((due) => (due[name] ? [due[name] as Block<Name>] : []));
	}

	subjectOf(id: RunId): Subject {
		return this.#going.get(id)?.recorder.subject ?? this.#ended(id).subject;
	}

	startOf(id: RunId): number {
		return this.#going.get(id)?.start ?? this.#ended(id).start;
	}

	/** When it ended, or will if no other event comes. */
	endOf(id: RunId): number {
		return this.#going.get(id)?.end ?? this.#ended(id).end;
	}

	/** How it ended, or will if no other event comes. */
	outcomeOf(id: RunId): RunOutcome | undefined {
		const going = this.#going.get(id);
		if (going) return going.isToBeLost ? 'lost' : 'end not recorded';
		return this.#ended(id).outcome;
	}

	isStalled(id: RunId, at: number): boolean {
		return this.#going.get(id)?.recorder.isStalled(at) ?? false;
	}

	#listDue(index: number): Due {
		const due: Due = {};
		const add: DueList = (table, episode) => {
			due[table] ??= [];
			due[table].push(episode);
		};
		for (let id = index * blockSize; id < (index + 1) * blockSize; id++)
			this.#going.get(id)?.recorder.listDue(add);
		this.#due[index] = due;
		return due;
	}

	#begin(id: RunId, row: LogRow, began: RunBegin & {readonly run: RunId}): void {
		this.#retire(id);
		const earlier = this.#rows.get(id);
		let start = row;
		if (earlier !== undefined) {
			const {file, line, start: at} = this.#table.read(earlier);
			start = {file, line, at};
			this.#table.withdraw(earlier);
		}
		this.#going.set(id, new StatedRun(this.#writer.tables, start, row, began));
	}

	#end(id: RunId, row: LogRow, {ending: outcome, isProgress = false, correction}: RunEnd): void {
		if (!correction) this.#going.get(id)?.finish(row, outcome, isProgress);
		this.#retire(id);
		if (!correction) return;
		const {end, note} = correction;
		const before = this.#ended(id);
		const wasGivenUp = before.outcome === 'lost' && end > before.end;
		if (wasGivenUp) recordSilence(this.#writer.tables, before.subject, before.end, row);
		// Every view shows how long it really ran. Only later ones know how it ended, or that it did.
		if (!wasGivenUp) this.#table.correct(this.#rowOf(id), {end});
		const changes = {end, outcome, note: note ?? before.note};
		this.#rows.set(id, this.#table.revise(this.#rowOf(id), row.at, changes));
	}

	#move(id: RunId, {at}: LogRow, subject: Subject): void {
		const going = this.#going.get(id);
		if (going) going.recorder.relabel(at, subject);
		else this.#rows.set(id, this.#table.revise(this.#rowOf(id), at, {subject}));
		const usage = this.#usageRows.get(id);
		if (usage !== undefined)
			this.#usageRows.set(id, this.#writer.tables.usage.revise(usage, at, {subject}));
	}

	#spend(id: RunId, origin: LogRow, {tokens, model}: Spending): void {
		if (!tokens) return;
		const {usage} = this.#writer.tables;
		const earlier = this.#usageRows.get(id);
		const before = earlier === undefined ? undefined : usage.read(earlier);
		const kind = model ?? before?.kind;
		const isSame = tokens.every((count, part) => count === before?.tokens?.[part]);
		if (isSame && kind === before?.kind) return;
		if (earlier !== undefined) usage.withdraw(earlier, origin.at);
		this.#writer.startRecording(['tokens'], origin.at);
		const subject = this.subjectOf(id);
		this.#usageRows.set(id, usage.addPoint(origin.at, {subject, origin, kind, tokens}));
	}

	/** Writes the run, and drops its state machine. */
	#retire(id: RunId): void {
		const run = this.#going.get(id);
		if (!run) return;
		this.#rows.set(id, run.recorder.close());
		this.#going.set(id, undefined);
	}

	#ended(id: RunId): Episode<'runs'> {
		return this.#table.read(this.#rowOf(id));
	}

	#rowOf(id: RunId): RowId {
		return this.#rows.get(id) as RowId;
	}
}
