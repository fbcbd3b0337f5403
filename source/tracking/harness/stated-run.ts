import type {Tables} from '../../timeline/timeline-writer.ts';
import type {RunId} from '../../timeline/vocabulary.ts';
import {type RunOutcome, startOfTime} from '../../timeline/vocabulary.ts';
import type {LogRow, Settling} from '../events.ts';
import {Recorder} from '../machine/recorder.ts';
import type {StallPolicy, Stated} from '../machine/run-state.ts';
import {StateMachine} from '../machine/state-machine.ts';
import type {RunBegin, RunProgress, RunWait} from './events.ts';

/** A run that a harness has begun. It turns the run's events into triggers for its state machine. */
export class StatedRun {
	readonly recorder: Recorder;
	readonly start: number;
	readonly #machine: StateMachine;
	#stalls: StallPolicy | undefined;
	#stated: Stated;

	/** `start` is dated at its beginning, and `row` when that became known. */
	constructor(tables: Tables, start: LogRow, row: LogRow, began: RunBegin & {readonly run: RunId}) {
		const {run, kind, note, isUnlisted} = began;
		const {agent, peer, work, sprint} = began.subject;
		this.recorder = new Recorder(
			tables,
			{agent, peer, work, sprint, run},
			{kind, note, isUnlisted},
		);
		this.start = start.at;
		this.#machine = new StateMachine(this.recorder);
		this.#stalls = began.stalls;
		this.#stated = {aliveAt: began.aliveAt ?? startOfTime};
		this.#machine.turn.apply(start, 'begin');
		this.#machine.noteProgress(start, 'start', true);
		this.#update(this.#machine.advanceTo(row));
	}

	/** When it ends if no other event comes. */
	get end(): number {
		return this.#machine.runsUntil.at;
	}

	get isToBeLost(): boolean {
		return this.#machine.runsUntil.isLost;
	}

	progress(row: LogRow, {stalls, hadNoGap}: RunProgress): void {
		const machine = this.#machine;
		// Recorded at the time of the last event, it replaces deadlines that have not yet come.
		const recorded = hadNoGap ? {...row, at: machine.clock} : machine.advanceTo(row);
		this.#stalls = stalls ?? this.#stalls;
		this.#stated = {aliveAt: this.#stated.aliveAt};
		this.#advance(row.at > recorded.at ? row : recorded);
		this.#update(recorded);
	}

	wait(
		row: LogRow,
		{type: _type, run: _run, since, ...note}: RunWait & {readonly run: RunId},
	): void {
		this.#restate(row, {wait: {since, note}, aliveAt: Math.max(this.#stated.aliveAt, row.at)});
	}

	settle(row: LogRow, {within, ending: outcome}: Settling<RunOutcome>): void {
		const end = Math.max(row.at, Math.min(row.at + within, this.end));
		this.#restate(row, {end: {end, outcome}});
	}

	finish(given: LogRow, ending: RunOutcome, isProgress: boolean): void {
		const row = this.#machine.advanceTo(given);
		this.#stated = {aliveAt: startOfTime};
		if (isProgress) this.#advance(row);
		this.#machine.turn.apply(row, 'finish', {ending, row, mayAlert: false});
		this.#update(row);
	}

	/** Adds to what the source has stated of it. */
	#restate(given: LogRow, changes: Partial<Stated>): void {
		this.#stated = {...this.#stated, ...changes};
		const row = this.#machine.advanceTo(given);
		// The run was given up after a silent day. This event shows that it goes on.
		if (!this.#machine.turn.isOn) this.#machine.turn.resume();
		this.#update(row);
	}

	#advance(row: LogRow): void {
		this.#machine.turn.apply(row, 'moreOutput');
		this.#machine.noteProgress(row, 'advance', false);
	}

	#update(row: LogRow): void {
		this.#machine.update(row, {
			process: undefined,
			enclosingProcess: undefined,
			isClosed: false,
			waitSharedWith: undefined,
			isSubagent: false,
			isDrivenByPerson: false,
			bypassesPermissions: false,
			hidesTurnEnds: false,
			stalls: this.#stalls,
			stated: this.#stated,
		});
	}
}
