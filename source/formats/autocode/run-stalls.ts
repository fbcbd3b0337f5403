// A run's stalls: timeouts, which are told of once they are over, and silences that crew-top times.
import {always, detailsOf, type Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {type Rules, stallLimit} from '../../sentinel/rules.ts';
import {StallWatch} from '../../sentinel/stalls.ts';
import {formatDuration, minute, second} from '../../text/duration.ts';
import {phrase} from '../../text/words.ts';
import {oldNamesOf} from './names.ts';
import type {AutocodeRow, EventRow, FinishRow, Pulse, StageFields} from './rows.ts';
import {inWords} from './statuses.ts';

export type Underway = {
	readonly subject: Subject;
	readonly stage: StageFields | undefined;
	/** When state.json was saved. */
	readonly observedAt: number | undefined;
};

export class RunStalls {
	readonly #timeline: Timeline;
	readonly #rules: Rules;
	readonly #watch: StallWatch;
	#lastStep = always;
	#hasPulse = false;
	/** A timeout that only one of the stage's finish and its recovery has told of so far. */
	#toldOnce: EventRow | FinishRow | undefined;

	constructor(timeline: Timeline, rules: Rules) {
		this.#timeline = timeline;
		this.#rules = rules;
		this.#watch = new StallWatch(timeline);
	}

	/** Times the silence that follows the row. */
	expect(row: AutocodeRow, {subject, stage, observedAt}: Underway): void {
		const pulse = row.type === 'status' ? row.pulse : undefined;
		if (isDatedStep(row)) this.#lastStep = Math.max(this.#lastStep, row.at);
		// The heartbeats before this one are overwritten, so an earlier gap proves no silence.
		if (observedAt !== undefined && !pulse && row.at <= observedAt) return;
		const lastBeat = pulse?.lastOutput ?? pulse?.heartbeat;
		this.#hasPulse ||= lastBeat !== undefined;
		const latest = Math.max(this.#lastStep, lastBeat ?? always);
		const since = latest === always ? row.at : latest;
		const grain = this.#hasPulse ? 'steps' : 'runs';
		const limit = stallLimit(this.#rules, grain, subject.agent, ...oldNamesOf(subject.agent));
		this.#watch.restart({
			subject,
			origin: row,
			since,
			limit: pulse?.activity === 'stalled' ? limitPassed(pulse, limit, row.at - since) : limit,
			awaited: this.#awaited(pulse, stage),
			evidence: phrase(
				[
					stage?.stage ? `in stage ${stage.stage}` : 'the run is still marked as running',
					pulse?.activity && `last seen as ${inWords(pulse.activity)}`,
				],
				', ',
			),
		});
	}

	stop(at: number): void {
		this.#watch.stop(at, 'ended');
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
		if (this.#watch.isStalled(row.at)) {
			this.stop(row.at);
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
		this.#timeline.tables.stalls.addPoint(row.at, {
			subject,
			origin: row,
			outcome: row.type === 'event' ? 'resumed' : 'ended',
			note: {...note, lengthUnknown: true},
		});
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
