// A run's work: the run itself until it has a task, then each task in turn.

import {phrase} from '../../text/words.ts';
import {untilFree} from '../../timeline/made-up-ids.ts';
import {detailsOf, type WorkNote} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {reviewingRoles, slugOf} from './names.ts';
import type {AutocodeRow, RunRow} from './rows.ts';
import type {Item, Sprint} from './sprint.ts';
import {inWords, isDone, needOf, running} from './statuses.ts';

export type Position = {
	readonly status: string | undefined;
	readonly stage: string | undefined;
	readonly role: string | undefined;
};

export class RunWork {
	readonly #harness: Harness;
	readonly #run: string;
	readonly #sprint: Sprint;
	readonly #isBuilder: boolean;
	#current: Item;
	#iteration: number | undefined;
	#isComplete = false;

	constructor(harness: Harness, run: string, sprint: Sprint) {
		this.#harness = harness;
		this.#run = run;
		this.#sprint = sprint;
		this.#isBuilder = run !== sprint.id;
		this.#current = {id: run};
	}

	/** The id of a task of this run, else of the current work. */
	idOf(task: string | undefined): string {
		return (this.#sprint.tasks.get(task ?? '') ?? this.#current).id;
	}

	assign(task: string, row: AutocodeRow): void {
		const before = this.#current;
		const item: Item = this.#sprint.tasks.get(task) ?? {id: this.#freeId(task)};
		if (item !== before) {
			// The run was only standing in for its first task, so nothing is completed.
			if (before.id === this.#run)
				this.#harness.emit(row, {type: 'work', subject: {work: before.id}, status: 'withdrawn'});
			else if (!this.#isComplete) this.#leave(row, before);
			this.#sprint.tasks.set(task, item);
			this.#current = item;
			this.#isComplete = false;
		}
		if (row.type === 'task') item.milestone = row.milestone;
	}

	update(row: AutocodeRow, position: Position): void {
		const item = this.#current;
		const isComplete = isDone(position.status);
		if (isComplete && this.#isComplete) return;
		this.#isComplete = isComplete;
		if (this.#isBuilder) item.hasBuilder = !isComplete;
		else item.isParents = !isComplete;
		const onlyWaits =
			!this.#isBuilder && !isComplete && !position.stage && !needOf(position.status);
		if (item.hasBuilder && onlyWaits) return;
		if ('iteration' in row) this.#iteration = row.iteration ?? this.#iteration;
		const {role} = position;
		if (role && reviewingRoles.has(role)) item.reviewer = role;
		else if (item.producer !== 'builder') item.producer = role;
		const note = this.#noteOf(item, position);
		if (JSON.stringify(note) !== JSON.stringify(item.note)) item.note = note;
		const goesBack = this.#isBuilder && item.isParents;
		this.#report(row, item, isComplete && !goesBack ? 'completed' : 'open');
	}

	/** A task is completed once the parent and its Builder have both moved on. */
	#leave(row: RunRow, item: Item): void {
		if (this.#isBuilder) item.hasBuilder = false;
		else item.isParents = false;
		if (!item.hasBuilder && !item.isParents) this.#report(row, item, 'completed');
	}

	#report(row: RunRow, item: Item, status: 'open' | 'completed'): void {
		const subject = {
			agent: item.producer,
			peer: item.reviewer,
			work: item.id,
			sprint: this.#sprint.id,
		};
		this.#harness.emit(row, {type: 'work', subject, note: item.note, status});
	}

	#noteOf({milestone, reviewer}: Item, {status, stage, role}: Position): WorkNote {
		const {workTitle} = this.#sprint;
		const isInReview = role !== undefined && role === reviewer;
		const workingTurn = isInReview ? 'reviewer' : 'producer';
		const phase = !status || status === running ? (stage ?? status) : status;
		return {
			title: workTitle && phrase([workTitle, milestone], ': '),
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
		const {id: run} = this.#sprint;
		const ids = [task, `${slugOf(run) ?? run}/${task}`];
		const isTaken = (id: string): boolean => this.#harness.work.subjectOf(id) !== undefined;
		return ids.find((id) => !isTaken(id)) ?? untilFree(`${run}/${task}`, isTaken);
	}
}
