// A run's stages, as runs of its roles. One stage goes on at a time.
import {givenUpAfter} from '../../crew/alarms.ts';
import type {RowId} from '../../crew/episodes.ts';
import {detailsOf, type Note, type Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {minute} from '../../text/duration.ts';
import type {FinishRow, Pulse, StageFields, StatusRow} from './rows.ts';
import {inWords} from './statuses.ts';

type Stage = {readonly fields: StageFields; readonly agent: string; row: RowId};

export class Stages {
	/** Who did the stage that began last. */
	lastAgent: string | undefined;
	readonly #timeline: Timeline;
	#current: Stage | undefined;
	/** One save logs a new status or stage before the finish that led to it. */
	#unfinished: Stage | undefined;

	constructor(timeline: Timeline) {
		this.#timeline = timeline;
	}

	get current(): StageFields | undefined {
		return this.#current?.fields;
	}

	/** False if the other file has already told of this start. */
	start(fields: StageFields, subject: Subject): boolean {
		const {at, stage, model} = fields;
		const agent = subject.agent as string;
		const history = this.#timeline.agent(agent, at);
		history.useModel(at, model);
		if (isRetold(this.#current, fields) || isRetold(this.#unfinished, fields)) return false;
		this.stop(at, 'stopped');
		history.signs.add(at);
		history.doing.set(at, stage);
		const row = this.#timeline.tables.runs.add({
			subject,
			origin: fields,
			start: at,
			end: at + givenUpAfter,
			outcome: 'lost',
			note: noteOf(fields),
		});
		this.#current = {fields, agent, row};
		this.lastAgent = agent;
		return true;
	}

	/** For a run that is at work with no word on who or what. */
	startUnnamed(row: StatusRow, subject: Subject): void {
		const unknown = {stage: undefined, role: undefined, model: undefined, startedAt: undefined};
		this.start({...row, ...unknown}, subject);
	}

	finish(row: FinishRow, subject: Subject): void {
		const {at, model, tokens} = row;
		const {runs, usage} = this.#timeline.tables;
		const outcome = outcomeOf(row);
		const history = this.#timeline.agent(subject.agent as string, at);
		history.signs.add(at);
		if (this.#current && isFinishOf(this.#current, row)) this.stop(at, outcome);
		const stage = this.#unfinished;
		if (stage && isFinishOf(stage, row)) {
			const end = Math.min(at, runs.end.get(stage.row));
			runs.revise(stage.row, at, {end, outcome, note: noteOf(row)});
			this.#unfinished = undefined;
		} else {
			const start = Math.min(at, row.startedAt ?? at - Math.min(row.duration ?? 0, givenUpAfter));
			runs.add({subject, origin: row, start, end: at, from: at, outcome, note: noteOf(row)});
		}
		if (this.#current?.agent !== subject.agent) history.useModel(at, model);
		if (!tokens) return;
		this.#timeline.startRecording(['tokens'], at);
		usage.addPoint(at, {subject, origin: row, kind: model, tokens});
	}

	stop(at: number, outcome: string): void {
		const stage = this.#current;
		if (!stage) return;
		const {runs} = this.#timeline.tables;
		if (runs.isOpen(stage.row, at)) runs.setEnd(stage.row, at, at, outcome);
		this.#timeline.agent(stage.agent, at).doing.set(at, undefined);
		this.#unfinished = stage;
		this.#current = undefined;
	}

	observe(at: number, {activity, lastOutput, heartbeat}: Pulse): void {
		if (!this.#current) return;
		const {agent, fields} = this.#current;
		const history = this.#timeline.agent(agent, at);
		history.signs.add(Math.max(fields.at, lastOutput ?? heartbeat ?? fields.at));
		if (activity) history.doing.set(at, inWords(activity));
	}

	/** Puts off the day on which a silent stage is given up. */
	keepAlive(at: number): void {
		const stage = this.#current;
		if (!stage) return;
		stage.row = this.#timeline.tables.runs.setEnd(stage.row, at, at + givenUpAfter, 'lost');
	}
}

function isRetold(stage: Stage | undefined, fields: StageFields): boolean {
	if (!stage || stage.fields.stage !== fields.stage) return false;
	const {startedAt, witness, at} = stage.fields;
	if (startedAt !== undefined && fields.startedAt !== undefined) {
		return startedAt === fields.startedAt;
	}
	if (witness === fields.witness) return false;
	const isUndated = fields.witness === 'state' && fields.startedAt === undefined;
	return isUndated || Math.abs(fields.at - at) < minute;
}

function isFinishOf({fields}: Stage, finish: FinishRow): boolean {
	return (['stage', 'role', 'startedAt'] as const).every(
		(name) =>
			fields[name] === undefined || finish[name] === undefined || fields[name] === finish[name],
	);
}

function outcomeOf({timedOut, exitCode}: FinishRow): string {
	if (timedOut) return 'timed out';
	return exitCode ? 'failed' : 'finished';
}

function noteOf(row: StageFields | FinishRow): Note {
	const {stage, model, iteration} = row;
	const exitCode = 'exitCode' in row ? row.exitCode : undefined;
	return {
		details: detailsOf({Stage: stage, Model: model, Iteration: iteration, 'Exit code': exitCode}),
	};
}
