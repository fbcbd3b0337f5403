// A run's stages, as runs of its roles. One stage goes on at a time.

import {day, minute} from '../../text/duration.ts';
import type {RunId} from '../../timeline/vocabulary.ts';
import {detailsOf, type Note, type RunOutcome, type Subject} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import type {FinishRow, Pulse, RunRow, StageFields, StatusRow} from './rows.ts';
import {inWords} from './statuses.ts';

type Stage = {readonly fields: StageFields; readonly agent: string; readonly run: RunId};

/** A longer duration is not believed. */
const longestStage = day;

export class Stages {
	/** Who did the stage that began last. */
	lastAgent: string | undefined;
	readonly #harness: Harness;
	#current: Stage | undefined;
	/** One save logs a new status or stage before the finish that led to it. */
	#unfinished: Stage | undefined;

	constructor(harness: Harness) {
		this.#harness = harness;
	}

	get current(): StageFields | undefined {
		return this.#current?.fields;
	}

	/** False if the other file has already told of this start. */
	start(fields: StageFields, subject: Subject): boolean {
		const harness = this.#harness;
		const agent = subject.agent as string;
		harness.emit(fields, {type: 'agent', id: agent, servedModel: fields.model});
		if (isRetold(this.#current, fields) || isRetold(this.#unfinished, fields)) return false;
		this.stop(fields, 'stopped');
		const run = harness.runs.newRun();
		harness.emit(fields, {type: 'agent', id: agent, isActive: true, doing: fields.stage ?? false});
		harness.emit(fields, {type: 'begin', run, subject, note: noteOf(fields)});
		this.#current = {fields, agent, run};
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
		const harness = this.#harness;
		const [outcome, note] = [outcomeOf(row), noteOf(row)];
		if (this.#current && isFinishOf(this.#current, row)) this.stop(row, outcome);
		const stage = this.#unfinished;
		if (stage && isFinishOf(stage, row)) {
			const end = Math.min(at, harness.runs.endOf(stage.run));
			harness.emit(row, {type: 'end', run: stage.run, ending: outcome, correction: {end, note}});
			this.#unfinished = undefined;
		} else {
			const start = Math.min(at, row.startedAt ?? at - Math.min(row.duration ?? 0, longestStage));
			harness.emit(row, {type: 'episode', table: 'runs', subject, start, end: at, outcome, note});
		}
		const servedModel = this.#current?.agent === subject.agent ? undefined : model;
		harness.emit(row, {type: 'agent', id: subject.agent as string, isActive: true, servedModel});
		if (tokens) harness.emit(row, {type: 'usage', subject, tokens, model});
	}

	stop(row: RunRow, outcome: RunOutcome): void {
		const stage = this.#current;
		if (!stage) return;
		this.#harness.emit(row, {type: 'end', run: stage.run, ending: outcome});
		this.#harness.emit(row, {type: 'agent', id: stage.agent, doing: false});
		this.#unfinished = stage;
		this.#current = undefined;
	}

	observe(row: RunRow, {activity, lastOutput, heartbeat}: Pulse): void {
		if (!this.#current) return;
		const {agent: id, fields} = this.#current;
		const at = Math.max(fields.at, lastOutput ?? heartbeat ?? fields.at);
		this.#harness.emit({...row, at}, {type: 'agent', id, isActive: true});
		if (activity) this.#harness.emit(row, {type: 'agent', id, doing: inWords(activity)});
	}

	/** Any row of the run shows that its stage is not lost. */
	keepAlive(row: RunRow): void {
		if (this.#current) this.#harness.emit(row, {type: 'progress', run: this.#current.run});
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

function outcomeOf({timedOut, exitCode}: FinishRow): RunOutcome {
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
