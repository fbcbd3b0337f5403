// One run: its status, and which role holds it.
import {always, detailsOf, never, type Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {oldNamesOf, slugOf} from './names.ts';
import type {AutocodeRow, EventRow, FinishRow, RunRow, StartRow, StatusRow} from './rows.ts';
import {RunEvents} from './run-events.ts';
import {RunStalls} from './run-stalls.ts';
import {RunWait} from './run-wait.ts';
import {RunWork} from './run-work.ts';
import {Stages} from './stages.ts';
import {inWords, isDone, needOf, running} from './statuses.ts';

export class Run {
	/** When its state.json was saved, if it has one. */
	observedAt: number | undefined;
	readonly #id: string;
	readonly #title: string | undefined;
	readonly #timeline: Timeline;
	readonly #work: RunWork;
	readonly #stages: Stages;
	readonly #stalls: RunStalls;
	readonly #wait: RunWait;
	readonly #events: RunEvents;
	/** The last that was active. */
	#role: string | undefined;
	#status: string | undefined;
	#statusSince = always;

	constructor({run: id}: RunRow, timeline: Timeline, rules: Rules) {
		this.#id = id;
		this.#title = slugOf(id)?.replaceAll('-', ' ');
		this.#timeline = timeline;
		this.#work = new RunWork(timeline, id, this.#title);
		this.#stages = new Stages(timeline);
		this.#stalls = new RunStalls(timeline, rules);
		this.#wait = new RunWait(timeline);
		this.#events = new RunEvents(timeline, rules);
		timeline.startRecording(['sprints', 'stalls']);
	}

	read(row: AutocodeRow): void {
		if (row.type === 'event' && !this.#events.isNew(row)) return;
		// Any command that saves the run logs one, whether or not the runner lives.
		const isInvocation = row.type === 'step' && row.name === 'invocation';
		if (isInvocation && this.#work.hasBegun) return;
		if (!this.#work.hasBegun) this.#begin(row);
		if (row.witness !== 'activity') this.#timeline.startRecording(['nudges', 'findings']);
		// A stage may be booked as finished once the next task has been assigned.
		if (row.type !== 'finish' && 'task' in row && row.task) this.#work.assign(row.task, row);

		if (row.type === 'event') this.#readEvent(row);
		else if (row.type === 'start') this.#start(row);
		else if (row.type === 'finish') this.#finish(row);
		else if (row.type === 'status') this.#readStatus(row);
		else if (row.type === 'step' && !isInvocation) {
			const note = {text: inWords(row.name)};
			const draft = {subject: this.#subject(undefined), origin: row, kind: 'event', note};
			this.#timeline.tables.marks.addPoint(row.at, draft);
		}
		this.#settle(row);
	}

	#begin(row: RunRow): void {
		const {at} = row;
		const details = detailsOf({Run: this.#id});
		this.#timeline.sprint(this.#id, at).profile.set(at, {title: this.#title, details});
		this.#timeline.agent(this.#id, at).describe(at, {label: slugOf(this.#id), details});
		this.#work.begin(row);
	}

	#readEvent(row: EventRow): void {
		this.#meet(row.role, row.at);
		this.#events.add(row, this.#subject(row.role ?? this.#id));
		if (row.kind === 'automatic_timeout_recovery') {
			this.#role = row.role ?? this.#role;
			const agent = row.role ?? this.#stages.lastAgent ?? this.#id;
			this.#stalls.reportTimeout(row, this.#subject(agent));
		}
		// Printed events hold no status, and this is their only sign of an end.
		if (row.kind === 'completion_accept' && !this.#status && this.observedAt === undefined) {
			this.#setStatus('COMPLETE', row);
		}
	}

	#start(row: StartRow): void {
		this.#meet(row.role, row.at);
		this.#role = row.role ?? this.#role;
		if (!this.#stages.start(row, this.#holder())) return;
		this.#stalls.noteAttempt(row.at);
		if (row.at > this.#statusSince && this.#isAtRest()) this.#setStatus(running, row);
	}

	#finish(row: FinishRow): void {
		this.#meet(row.role, row.at);
		const subject = this.#subject(row.role ?? this.#role ?? this.#id, row.task);
		if (row.timedOut) this.#stalls.reportTimeout(row, subject);
		this.#stages.finish(row, subject);
		if (!this.#stages.current) this.#role = row.role ?? this.#role;
	}

	#readStatus(row: StatusRow): void {
		const {status, pulse, at} = row;
		if (!this.#role) this.#meet(pulse?.lastRole, at);
		if (status && status !== this.#status) this.#setStatus(status, row);
		if (this.#isAtRest()) this.#stages.stop(at, 'stopped');
		else if (pulse && status === running && !this.#role && !this.#stages.current) {
			this.#stages.startUnnamed(row, this.#holder());
		}
		if (pulse) this.#stages.observe(at, pulse);
	}

	#setStatus(status: string, {at}: RunRow): void {
		this.#status = status;
		this.#statusSince = at;
		this.#timeline.sprint(this.#id, at).end = isDone(status) ? at : never;
	}

	/** Brings the work, the wait and the expected stall into line with the row just read. */
	#settle(row: AutocodeRow): void {
		const status = this.#status;
		const stage = this.#stages.current;
		const subject = this.#holder();
		this.#work.update(row, {status, stage: stage?.stage, role: this.#role});
		this.#wait.update(row, status, subject);
		this.#stages.keepAlive(row.at);
		// An incoming nudge is no progress.
		if (row.type === 'event') return;
		const isUnderway = !this.#isAtRest() && (stage !== undefined || status === running);
		if (isUnderway) this.#stalls.expect(row, {subject, stage, observedAt: this.observedAt});
		else this.#stalls.stop(row.at);
	}

	#isAtRest(): boolean {
		const status = this.#status;
		return isDone(status) || needOf(status) !== undefined || status === 'WAITING_FOR_DEPENDENCY';
	}

	/** The run stands in as an agent until its first role is known. */
	#meet(role: string | undefined, at: number): void {
		if (!role) return;
		this.#timeline.agent(role, at);
		for (const old of oldNamesOf(role)) this.#timeline.aliases.set(old, role);
		if (this.#role) return;
		this.#role = role;
		if (role !== this.#id) this.#timeline.agent(this.#id, at).until = at;
	}

	#holder(): Subject {
		return this.#subject(this.#role ?? this.#id);
	}

	#subject(agent: string | undefined, task?: string): Subject {
		return {agent, work: this.#work.idOf(task), sprint: this.#id};
	}
}
