// One run: its status, and which role holds it.

import type {Rules} from '../../sentinel/rules.ts';
import {detailsOf, endOfTime, type Subject, startOfTime} from '../../timeline/vocabulary.ts';
import {markOn} from '../../tracking/harness/events.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {oldNamesOf, slugOf} from './names.ts';
import type {AutocodeRow, EventRow, FinishRow, RunRow, StartRow, StatusRow} from './rows.ts';
import {RunEvents} from './run-events.ts';
import {RunProgress} from './run-progress.ts';
import {RunWork} from './run-work.ts';
import {Sprint} from './sprint.ts';
import {Stages} from './stages.ts';
import {built, inWords, isDone, needOf, running} from './statuses.ts';

export class Run {
	/** When its state.json was saved, if it has one. */
	observedAt: number | undefined;
	readonly #id: string;
	readonly #harness: Harness;
	readonly #stages: Stages;
	readonly #progress: RunProgress;
	readonly #events: RunEvents;
	#sprint: Sprint;
	#work: RunWork;
	#hasBegun = false;
	#parent: Run | undefined;
	/** Its Builders that have not ended, each with whether the run is waiting on it. */
	readonly #builders = new Map<Run, boolean>();
	/** The last that was active. */
	#role: string | undefined;
	#status: string | undefined;
	#statusSince = startOfTime;

	constructor(id: string, harness: Harness, rules: Rules) {
		this.#id = id;
		this.#sprint = new Sprint(id, rules);
		this.#harness = harness;
		this.#work = new RunWork(harness, id, this.#sprint);
		this.#stages = new Stages(harness);
		this.#progress = new RunProgress(harness, rules);
		this.#events = new RunEvents(harness, rules);
	}

	/** Makes it one of the parent's Builders, unless it has already begun. */
	buildFor(parent: Run): void {
		if (this.#hasBegun || this.#parent) return;
		this.#parent = parent;
		this.#sprint = parent.#sprint;
		this.#work = new RunWork(this.#harness, this.#id, this.#sprint);
	}

	read(row: AutocodeRow): void {
		if (!this.#sprint.isNew(row, this.#parent !== undefined)) return;
		// Any command that saves the run logs one, whether or not the runner lives.
		const isInvocation = row.type === 'step' && row.name === 'invocation';
		if (isInvocation && this.#hasBegun) return;
		if (!this.#hasBegun) this.#begin(row);
		if (row.witness !== 'activity') this.#harness.declare(['nudges', 'findings'], startOfTime);
		// A stage may be booked as finished once the next task has been assigned.
		if (row.type !== 'finish' && 'task' in row && row.task) this.#work.assign(row.task, row);

		if (row.type === 'event') this.#readEvent(row);
		else if (row.type === 'start') this.#start(row);
		else if (row.type === 'finish') this.#finish(row);
		else if (row.type === 'status') this.#readStatus(row);
		else if (row.type === 'step' && !isInvocation) {
			this.#harness.emit(row, markOn(this.#subject(undefined), {text: inWords(row.name)}));
		}
		this.#settle(row);
	}

	#begin(row: RunRow): void {
		this.#hasBegun = true;
		if (this.#parent) {
			this.#role = 'builder';
			this.#meet(this.#role, row);
			return;
		}
		const {id, title} = this.#sprint;
		const details = detailsOf({Run: id});
		this.#harness.declare(['sprints', 'stalls'], startOfTime);
		this.#harness.emit(row, {type: 'sprint', id, profile: {title, details}});
		this.#harness.emit(row, {type: 'agent', id, profile: {label: slugOf(id), details}});
	}

	#readEvent(row: EventRow): void {
		this.#meet(row.role, row);
		this.#events.add(row, this.#subject(row.role ?? (this.#parent ? this.#role : this.#id)));
		if (row.kind === 'automatic_timeout_recovery') {
			this.#role = row.role ?? this.#role;
			const agent = row.role ?? this.#stages.lastAgent ?? this.#id;
			this.#progress.reportTimeout(row, this.#subject(agent));
		}
		// Printed events hold no status, and this is their only sign of an end.
		if (row.kind === 'completion_accept' && !this.#status && this.observedAt === undefined) {
			this.#setStatus('COMPLETE', row);
		}
	}

	#start(row: StartRow): void {
		this.#meet(row.role, row);
		this.#role = row.role ?? this.#role;
		if (!this.#stages.start(row, this.#holder())) return;
		this.#progress.noteAttempt(row.at);
		for (const builder of this.#builders.keys()) this.#builders.set(builder, false);
		if (row.at > this.#statusSince && this.#isAtRest()) this.#setStatus(running, row);
	}

	#finish(row: FinishRow): void {
		this.#meet(row.role, row);
		const subject = this.#subject(row.role ?? this.#role ?? this.#id, row.task);
		if (row.timedOut) this.#progress.reportTimeout(row, subject);
		this.#stages.finish(row, subject);
		if (!this.#stages.current) this.#role = row.role ?? this.#role;
	}

	#readStatus(row: StatusRow): void {
		const {status, pulse} = row;
		if (!this.#role) this.#meet(pulse?.lastRole, row);
		if (status && status !== this.#status) this.#setStatus(status, row);
		if (this.#isAtRest()) this.#stages.stop(row, 'stopped');
		else if (
			pulse &&
			status === running &&
			!this.#role &&
			!this.#stages.current &&
			!this.#awaitsBuilders()
		) {
			this.#stages.startUnnamed(row, this.#holder());
		}
		if (pulse) this.#stages.observe(row, pulse);
	}

	#setStatus(status: string, row: RunRow): void {
		this.#status = status;
		this.#statusSince = row.at;
		if (this.#parent) return;
		if (isDone(status)) this.#endBuilders(row);
		this.#harness.emit(row, {
			type: 'sprint',
			id: this.#id,
			end: isDone(status) ? row.at : endOfTime,
		});
	}

	/** Reports how the work, the wait and the run's progress stand after the row. */
	#settle(row: AutocodeRow): void {
		const status = this.#status;
		const stage = this.#stages.current;
		const subject = this.#holder();
		this.#work.update(row, {status, stage: stage?.stage, role: this.#role});
		this.#progress.reportWait(row, status, subject);
		this.#stages.keepAlive(row);
		// An incoming nudge is no progress.
		if (row.type === 'event') return;
		const isUnderway = !this.#isAtRest() && (stage !== undefined || status === running);
		if (isUnderway && !this.#awaitsBuilders()) {
			this.#progress.advance(row, {subject, stage, observedAt: this.observedAt});
		} else this.#progress.stop(row);
		if (this.#parent) this.#parent.#hearFrom(this, row, isUnderway);
	}

	/** A Builder's start or stop is a step of its parent, which is not timed in between. */
	#hearFrom(builder: Run, row: RunRow, isUnderway: boolean): void {
		const didAwait = this.#awaitsBuilders();
		if (isDone(builder.#status)) this.#builders.delete(builder);
		else this.#builders.set(builder, isUnderway);
		if (!this.#hasBegun || isDone(this.#status) || didAwait === this.#awaitsBuilders()) return;
		this.#settle({...row, witness: 'activity', type: 'step', name: 'builders'});
	}

	#awaitsBuilders(): boolean {
		return !this.#stages.current && [...this.#builders.values()].includes(true);
	}

	/** A Builder that was left running or paused does not outlast a completed run. */
	#endBuilders(row: RunRow): void {
		for (const builder of [...this.#builders.keys()]) {
			builder.read({...row, type: 'status', status: built, task: undefined, iteration: undefined});
		}
	}

	#isAtRest(): boolean {
		const status = this.#status;
		return isDone(status) || needOf(status) !== undefined || status === 'WAITING_FOR_DEPENDENCY';
	}

	/** The run stands in as an agent until its first role is known. */
	#meet(role: string | undefined, row: RunRow): void {
		if (!role) return;
		this.#harness.emit(row, {type: 'agent', id: role, aliases: oldNamesOf(role)});
		if (this.#role) return;
		this.#role = role;
		if (role !== this.#id)
			this.#harness.emit(row, {type: 'agent', id: this.#id, constants: {until: row.at}});
	}

	#holder(): Subject {
		return this.#subject(this.#role ?? this.#id);
	}

	#subject(agent: string | undefined, task?: string): Subject {
		return {agent, work: this.#work.idOf(task), sprint: this.#sprint.id};
	}
}
