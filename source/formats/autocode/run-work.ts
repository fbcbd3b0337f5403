// A run's work: the run itself until it has a task, then each task in turn.
import {detailsOf, type WorkNote} from '../../crew/facts.ts';
import {phrase} from '../../text/words.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {reviewingRoles, slugOf} from './names.ts';
import type {AutocodeRow, RunRow} from './rows.ts';
import {inWords, isDone, needOf, running} from './statuses.ts';

type Item = {
	readonly id: string;
	milestone?: string | undefined;
	producer?: string | undefined;
	reviewer?: string | undefined;
	note?: WorkNote;
};

export type Standing = {
	readonly status: string | undefined;
	readonly stage: string | undefined;
	readonly role: string | undefined;
};

export class RunWork {
	readonly #harness: Harness;
	readonly #run: string;
	readonly #title: string | undefined;
	readonly #tasks = new Map<string, Item>();
	#current: Item | undefined;
	#iteration: number | undefined;
	#isComplete = false;

	constructor(harness: Harness, run: string, title: string | undefined) {
		this.#harness = harness;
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

	begin(): void {
		this.#current = {id: this.#run};
	}

	assign(task: string, row: AutocodeRow): void {
		const before = this.#current;
		const item: Item = this.#tasks.get(task) ?? {id: this.#freeId(task)};
		if (before && item !== before) {
			// The run was only standing in for its first task, so nothing is completed.
			if (this.#tasks.size === 0)
				this.#harness.emit(row, {type: 'work-withdrawn', work: before.id});
			else if (!this.#isComplete) this.#report(row, before, 'completed');
			this.#tasks.set(task, item);
			this.#current = item;
			this.#isComplete = false;
		}
		if (row.type === 'task') item.milestone = row.milestone;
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
		const note = this.#noteOf(item, standing);
		if (JSON.stringify(note) !== JSON.stringify(item.note)) item.note = note;
		this.#report(row, item, isComplete ? 'completed' : 'open');
	}

	#report(row: RunRow, item: Item, status: 'open' | 'completed'): void {
		const subject = {agent: item.producer, peer: item.reviewer, work: item.id, sprint: this.#run};
		this.#harness.emit(row, {type: 'work', subject, note: item.note, status});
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

	/** Each run may number its tasks from 1. The first to use an id keeps it plain. */
	#freeId(task: string): string {
		const ids = [task, `${slugOf(this.#run) ?? this.#run}/${task}`];
		return ids.find((id) => !this.#harness.work.subjectOf(id)) ?? `${this.#run}/${task}`;
	}
}
