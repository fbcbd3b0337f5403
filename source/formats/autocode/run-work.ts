// A run's work: the run itself until it has a task, then each task in turn.
import {givenUpAfter} from '../../crew/alarms.ts';
import type {RowId} from '../../crew/episodes.ts';
import {detailsOf, type WorkNote} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {phrase} from '../../text/words.ts';
import {reviewingRoles, slugOf} from './names.ts';
import type {AutocodeRow, RunRow} from './rows.ts';
import {inWords, isDone, needOf, running} from './statuses.ts';

type Item = {
	readonly id: string;
	row: RowId;
	milestone?: string | undefined;
	producer?: string | undefined;
	reviewer?: string | undefined;
	/** What was last written, so that a row that changes nothing adds no version. */
	written?: string;
};

export type Standing = {
	readonly status: string | undefined;
	readonly stage: string | undefined;
	readonly role: string | undefined;
};

export class RunWork {
	readonly #timeline: Timeline;
	readonly #run: string;
	readonly #title: string | undefined;
	readonly #tasks = new Map<string, Item>();
	#current: Item | undefined;
	#iteration: number | undefined;
	#isComplete = false;

	constructor(timeline: Timeline, run: string, title: string | undefined) {
		this.#timeline = timeline;
		this.#run = run;
		this.#title = title;
	}

	get hasBegun(): boolean {
		return this.#current !== undefined;
	}

	/** The id of a task of this run, else of the current work. */
	idOf(task: string | undefined): string | undefined {
		return (this.#tasks.get(task ?? '') ?? this.#current)?.id;
	}

	begin(row: RunRow): void {
		this.#current = this.#open(this.#run, row);
	}

	assign(task: string, row: AutocodeRow): void {
		const {work} = this.#timeline.tables;
		const before = this.#current;
		let item = this.#tasks.get(task);
		if (before && item !== before) {
			// The run was only standing in for its first task, so nothing is completed.
			if (this.#tasks.size === 0) work.withdraw(before.row, row.at);
			else if (!this.#isComplete) before.row = work.setEnd(before.row, row.at, row.at, 'completed');
			item ??= this.#open(this.#freeId(task), row);
			this.#tasks.set(task, item);
			this.#current = item;
			this.#isComplete = false;
		}
		if (item && row.type === 'task') item.milestone = row.milestone;
	}

	update(row: AutocodeRow, standing: Standing): void {
		const item = this.#current;
		const isComplete = isDone(standing.status);
		if (!item || (isComplete && this.#isComplete)) return;
		this.#isComplete = isComplete;
		if ('iteration' in row) this.#iteration = row.iteration ?? this.#iteration;
		const {role} = standing;
		if (role && reviewingRoles.has(role)) item.reviewer = role;
		else if (item.producer !== 'builder') item.producer = role;

		const {work} = this.#timeline.tables;
		const subject = {agent: item.producer, peer: item.reviewer, work: item.id, sprint: this.#run};
		const note = this.#noteOf(item, standing);
		const written = JSON.stringify([subject, note]);
		const end = isComplete ? row.at : row.at + givenUpAfter;
		item.row = work.setEnd(item.row, row.at, end, isComplete ? 'completed' : 'lost');
		if (written !== item.written) item.row = work.revise(item.row, row.at, {subject, note});
		item.written = written;
	}

	#noteOf({milestone, reviewer}: Item, {status, stage, role}: Standing): WorkNote {
		const isInReview = role !== undefined && role === reviewer;
		const workingTurn = isInReview ? 'reviewer' : 'producer';
		const phase = !status || status === running ? (stage ?? status) : status;
		return {
			title: phrase([this.#title ?? 'Autocode run', milestone], ': '),
			phase: phase && inWords(phase),
			turn: needOf(status) ? 'operator' : workingTurn,
			details: detailsOf({
				Status: status,
				Milestone: milestone,
				Iteration: this.#iteration,
				Run: this.#run,
			}),
		};
	}

	#open(id: string, row: RunRow): Item {
		const subject = {work: id, sprint: this.#run};
		return {id, row: this.#timeline.addWork({subject, origin: row, start: row.at})};
	}

	/** Each run may number its tasks from 1. The first to use an id keeps it plain. */
	#freeId(task: string): string {
		const ids = [task, `${slugOf(this.#run) ?? this.#run}/${task}`];
		return ids.find((id) => !this.#timeline.workIds.has(id)) ?? `${this.#run}/${task}`;
	}
}
