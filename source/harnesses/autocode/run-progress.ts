// What a run's rows say of its progress: when it last made any, what it waits for, and its timeouts.

import {type Rules, stallLimit} from '../../sentinel/rules.ts';
import {formatDuration, minute, second} from '../../text/duration.ts';
import {phrase} from '../../text/words.ts';
import type {RunId} from '../../timeline/vocabulary.ts';
import {detailsOf, type Subject, startOfTime, type WaitNote} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {oldNamesOf} from './names.ts';
import type {AutocodeRow, EventRow, FinishRow, Pulse, RunRow, StageFields} from './rows.ts';
import {inWords, type Need, needOf} from './statuses.ts';

export type Underway = {
	readonly subject: Subject;
	readonly stage: StageFields | undefined;
	/** When state.json was saved. */
	readonly observedAt: number | undefined;
};

type Wait = {
	readonly run: RunId;
	readonly since: RunRow;
	readonly status: string | undefined;
	readonly questions: number;
	readonly note: WaitNote & Need;
};

/** Each stretch for which the run is underway, or needs a person, is an unlisted run of its holder. */
export class RunProgress {
	readonly #harness: Harness;
	readonly #rules: Rules;
	#underway: RunId | undefined;
	#wait: Wait | undefined;
	#lastStep = startOfTime;
	#hasPulse = false;
	/** A timeout that only one of the stage's finish and its recovery has told of so far. */
	#toldOnce: EventRow | FinishRow | undefined;

	constructor(harness: Harness, rules: Rules) {
		this.#harness = harness;
		this.#rules = rules;
	}

	/** Reports the latest progress that the row shows. */
	advance(row: AutocodeRow, {subject, stage, observedAt}: Underway): void {
		const pulse = row.type === 'status' ? row.pulse : undefined;
		if (isDatedStep(row)) this.#lastStep = Math.max(this.#lastStep, row.at);
		// The heartbeats before this one are overwritten, so an earlier gap proves no silence.
		if (observedAt !== undefined && !pulse && row.at <= observedAt) return;
		const lastBeat = pulse?.lastOutput ?? pulse?.heartbeat;
		this.#hasPulse ||= lastBeat !== undefined;
		const latest = Math.max(this.#lastStep, lastBeat ?? startOfTime);
		const since = latest === startOfTime ? row.at : latest;
		const grain = this.#hasPulse ? 'steps' : 'runs';
		const limit = stallLimit(this.#rules, grain, subject.agent, ...oldNamesOf(subject.agent));
		const stalls = {
			limit: pulse?.activity === 'stalled' ? limitPassed(pulse, limit, row.at - since) : limit,
			awaited: this.#awaited(pulse, stage),
			evidence: phrase(
				[
					stage?.stage ? `in stage ${stage.stage}` : 'the run is still marked as running',
					pulse?.activity && `last seen as ${inWords(pulse.activity)}`,
				],
				', ',
			),
		};
		const progress = {...row, at: since};
		const run = this.#underway ?? this.#begin(progress, subject);
		this.#underway = run;
		this.#harness.emit(progress, {type: 'progress', run, stalls});
		this.#harness.emit(progress, {type: 'reassign', run, subject});
	}

	stop(row: RunRow): void {
		this.#end(row, this.#underway);
		this.#underway = undefined;
	}

	/** Only a change of status ends a wait for a person: an answer may not be the last. */
	reportWait(row: AutocodeRow, status: string | undefined, subject: Subject): void {
		if (this.#wait?.status !== status) {
			this.#end(row, this.#wait?.run);
			this.#wait = undefined;
		}
		const counted = row.type === 'status' ? row.pulse?.questions : undefined;
		const questions = counted ?? this.#wait?.questions ?? 0;
		const need = needOf(status, questions);
		if (!need) return;
		const note = {
			...need,
			evidence: `the run's status is ${status}`,
			details: detailsOf({'Pending questions': questions || undefined}),
		};
		this.#wait ??= {run: this.#begin(row, subject), since: row, status, questions, note};
		if (questions !== this.#wait.questions) this.#wait = {...this.#wait, questions, note};
		const {run, since} = this.#wait;
		this.#harness.emit(row, {type: 'wait', run, since, ...this.#wait.note});
		const before = this.#harness.runs.subjectOf(run);
		if (before.agent !== subject.agent || before.work !== subject.work) {
			this.#harness.emit(row, {type: 'reassign', run, subject});
		}
	}

	/** What is told from now on is of another attempt. */
	noteAttempt(at: number): void {
		if (this.#toldOnce && at > this.#toldOnce.at && this.#toldOnce.type === 'finish') {
			this.#toldOnce = undefined;
		}
	}

	reportTimeout(row: EventRow | FinishRow, subject: Subject): void {
		const isRetold = this.#toldOnce !== undefined && isSameTimeout(this.#toldOnce, row);
		this.#toldOnce = isRetold ? undefined : row;
		if (isRetold) return;
		if (this.#underway !== undefined && this.#harness.runs.isStalled(this.#underway, row.at)) {
			this.stop(row);
			return;
		}
		const note =
			row.type === 'event'
				? {
						evidence: 'an attempt timed out, and Autocode began another',
						pointer: row.pointer,
						details: detailsOf({Attempt: row.attempt}),
					}
				: {
						evidence: phrase([
							'stage',
							row.stage,
							'timed out',
							row.duration !== undefined && `after ${formatDuration(row.duration)}`,
						]),
					};
		this.#harness.emit(row, {
			type: 'episode',
			table: 'stalls',
			subject,
			outcome: row.type === 'event' ? 'resumed' : 'ended',
			note: {...note, lengthUnknown: true},
		});
	}

	#begin(row: RunRow, subject: Subject): RunId {
		const run = this.#harness.runs.newRun();
		this.#harness.emit(row, {type: 'begin', run, subject, isUnlisted: true});
		return run;
	}

	#end(row: RunRow, run: RunId | undefined): void {
		if (run !== undefined) this.#harness.emit(row, {type: 'end', run, ending: 'stopped'});
	}

	#awaited(pulse: Pulse | undefined, stage: StageFields | undefined): string {
		if (pulse?.lastOutput !== undefined) return 'output';
		if (this.#hasPulse) return 'heartbeat';
		return stage ? 'end of the stage' : 'next stage';
	}
}

/**
 * For a stage that Autocode calls stalled. The time of the verdict would not do as the stall's
 * start, because each heartbeat repeats it.
 */
function limitPassed({limit: own = 0}: Pulse, limit: number, silence: number): number {
	const first = Math.min(own, limit);
	// The last output is rounded to a second.
	return first <= silence + second ? first : 0;
}

/** What a state leaves undated has the time of its heartbeat, which is no progress. */
function isDatedStep(row: AutocodeRow): boolean {
	return row.witness === 'activity' || (row.type === 'start' && row.startedAt !== undefined);
}

/** A recovery is dated before the save that logs the stage's finish, by this much at most. */
const savingTime = minute;

/** A recovery that follows a finish may come much later, when a person resumes the run. */
function isSameTimeout(first: EventRow | FinishRow, second: EventRow | FinishRow): boolean {
	if (first.type === second.type) return false;
	return first.type === 'finish' || second.at - first.at <= savingTime;
}
