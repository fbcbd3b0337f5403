// One agent's records as tracking events. Logs and spans travel apart and some seconds late, so
// live a turn's end may be read before its steps, or after the next prompt. The rules here give
// the right present state in any such order. The next rebuild then puts the history right.

import {noDigest} from '../store/digest.ts';
import {minute, second} from '../text/duration.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import type {Action, Ending, LogRow, Thread} from '../tracking/events.ts';
import {Calls} from './calls.ts';
import type {Identity} from './identity.ts';
import type {Response, TelemetryRecord} from './records.ts';

export type Emit = (row: LogRow, identity: Identity, action: Action, thread?: Thread) => void;

/** Records that belong to one moment are dated at most this far apart. */
const sameMoment = 2 * second;
/** Where no turn end is sent, silence ends a turn: this long after a request, or after a response. */
const silenceAfterRequest = 10 * minute;
const silenceAfterResponse = 10 * second;

export class Conversation {
	readonly identity: Identity;
	parent: Conversation | undefined;
	readonly #emitAny: Emit;
	readonly #calls = new Calls((row, action) => this.#emit(row, action));
	#promptedAt = startOfTime;
	/** The latest sign that a request has gone through, and the latest that one has failed. */
	#answeredAt = startOfTime;
	#failedAt = startOfTime;
	/**
	 * When and how the latest turn ended. `endingAt` is the time of the record that said how. The next
	 * step clears it.
	 */
	#end: {readonly at: number; readonly ending: Ending; readonly endingAt: number} | undefined;
	#hasBegun = false;
	/** The latest step and the time at which silence ends the turn, if it does. */
	#silence: {readonly row: LogRow; readonly until: number} | undefined;
	/** Background sub-agents whose results the program has yet to hand in as a prompt. */
	#resultsDue = 0;
	#resultsDueAt = startOfTime;

	constructor(identity: Identity, emit: Emit) {
		this.identity = identity;
		this.#emitAny = emit;
	}

	joinTo(parent: Conversation): void {
		// A damaged log may say that an agent spawned itself, or one of those above it.
		if (this.parent || parent.identity.lineage.includes(this.identity.lineage[0] as string)) return;
		this.parent = parent;
		this.identity.joinTo(parent.identity);
	}

	read(record: TelemetryRecord): void {
		const {step, at} = record;
		switch (step.type) {
			case 'prompt':
				this.#readPrompt(record);
				break;
			case 'command':
				this.#emit(record, {type: step.endsSession ? 'close' : 'command'});
				// The model may answer it, in a turn of its own.
				this.#end = undefined;
				break;
			case 'response':
				this.#readResponse(record, step);
				break;
			case 'stop':
				if (step.wantsTool) this.#calls.noteToolRequest(record);
				break;
			case 'failure':
				this.#readFailure(record, step.isFinal, step.isRateLimit);
				break;
			case 'turn-end':
				this.#endTurn(record, step.ending);
				break;
			case 'subagent-end':
				this.#endSubagent(record, step.isInBackground);
				break;
			default:
				if (at >= this.#promptedAt && !this.#isInEndedTurn(at)) this.#readStep(record);
		}
		if (this.#isInTurn) this.#calls.presumeCall();
	}

	/** If it turns out that the turn's end will be sent, silence does not end the turn after all. */
	reconsiderSilence(at: number): void {
		const silence = this.#end ? undefined : this.#silence;
		if (silence && at < silence.until && this.identity.sendsTurnEnds)
			this.#noteStep(silence.row, 0);
	}

	/** Codex says nothing while it waits for a sub-agent, and that silence is no stall. */
	noteChildStep(row: LogRow): void {
		if (this.#calls.isIdle) this.#emit(row, {type: 'progress'});
	}

	#emit(row: LogRow, action: Action): void {
		this.#emitAny(row, this.identity, action);
	}

	/** A step that is logged just after the turn's end does not begin another. */
	#isInEndedTurn(at: number): boolean {
		return this.#end !== undefined && at <= this.#end.at + sameMoment;
	}

	/**
	 * The turn goes on. Where no end is sent, it ends if nothing runs and no step comes `within` ms.
	 */
	#noteStep(row: LogRow, within: number, ending: 'finished' | 'failed' = 'finished'): void {
		const mayEnd = !this.identity.sendsTurnEnds;
		const {response} = this.#calls;
		this.#hasBegun = true;
		this.#end = undefined;
		this.#emit(row, {type: 'output', response, mayEnd});
		this.#silence = mayEnd ? {row, until: row.at + within} : undefined;
		if (mayEnd) this.#emit(row, {type: 'settling', within, ending});
		this.parent?.noteChildStep(row);
	}

	get #isInTurn(): boolean {
		return this.#hasBegun && !this.#end;
	}

	#readStep(record: TelemetryRecord): void {
		const {step, at} = record;
		if (step.type === 'decision') this.#calls.decide(record, step);
		else if (step.type === 'result' && !this.#end) this.#calls.finish(record, step);
		else if (step.type === 'request' && this.#isInTurn) {
			this.#answeredAt = Math.max(this.#answeredAt, at);
			this.#calls.abandonBefore(record, at);
		} else return;
		this.#noteStep(record, silenceAfterRequest);
	}

	#readPrompt(record: TelemetryRecord): void {
		const {at} = record;
		const end = this.#end;
		const isLate = at < this.#promptedAt;
		const isResult = this.#resultsDue > 0 && at - this.#resultsDueAt <= sameMoment;
		this.#resultsDue = isResult ? this.#resultsDue - 1 : 0;
		this.#promptedAt = Math.max(this.#promptedAt, at);
		if (isResult) this.#emit(record, {type: 'wake'});
		else if (this.parent) this.#emit(record, {type: 'brief', text: noDigest});
		else this.#emit(record, {type: 'prompt', joinsTurn: isLate || !this.#calls.isIdle});
		this.#calls.notePrompt(record);
		this.#noteStep(record, silenceAfterRequest);
		if (!end || end.at <= at) return;
		// This turn's end was read before its prompt. An ending from before the prompt is another turn's.
		this.#endTurn({...record, at: end.at}, end.endingAt > at ? end.ending : 'finished');
	}

	#readResponse(record: TelemetryRecord, step: Response): void {
		const {at, took = 0, tokens, cachedForAnHour, cost} = record;
		const {model, isAside, isCancelled, window, tier} = step;
		if (isCancelled && !isAside) this.#endTurn(record, 'interrupted');
		else if (!isAside && at >= this.#promptedAt) {
			const end = this.#end;
			// The turn was taken to have failed, but this late record shows that a retry went through.
			const hasRecovered = end?.ending === 'failed' && at > this.#failedAt && at <= end.at;
			this.#answeredAt = Math.max(this.#answeredAt, at);
			if (hasRecovered || !this.#isInEndedTurn(at)) {
				if (took) this.#calls.abandonBefore(record, at - took);
				this.#calls.noteResponse(record);
				// No prompt can hold up a script's call, so its decision comes at once or not at all.
				this.#noteStep(record, this.identity.thread.isHeadless ? 0 : silenceAfterResponse);
			}
			if (hasRecovered) this.#endTurn({...record, at: end.at}, 'finished');
		}
		const context = tokens && tokens[0] + tokens[2] + tokens[3];
		const usage = {model, tokens, cachedForAnHour, cost, tier, context, window};
		const thread = isAside ? this.identity.asideThread : this.identity.thread;
		this.#emitAny(record, this.identity, {type: 'usage', response: noDigest, ...usage}, thread);
	}

	#readFailure(record: TelemetryRecord, isFinal: boolean, isRateLimit: boolean): void {
		const {at} = record;
		if (at < this.#promptedAt || at < this.#answeredAt || (!this.#hasBegun && !isFinal)) return;
		this.#failedAt = Math.max(this.#failedAt, at);
		if (isFinal || this.#isInEndedTurn(at)) {
			this.#hasBegun = true;
			this.#endTurn(record, 'failed');
		} else if (this.identity.sendsTurnEnds) this.#emit(record, {type: 'retry', isRateLimit});
		else this.#noteStep(record, silenceAfterRequest, 'failed');
	}

	#endTurn(row: LogRow, given: Ending): void {
		if (row.at < this.#promptedAt) return;
		// The plain end of a turn that has already failed or been interrupted adds nothing.
		if (this.#end && this.#end.ending !== 'finished' && this.#isInEndedTurn(row.at)) return;
		const hasFailed = this.#failedAt >= Math.max(this.#answeredAt, this.#promptedAt, 0);
		const ending = hasFailed ? 'failed' : given;
		const endingAt = hasFailed ? this.#failedAt : row.at;
		this.#end = {at: Math.max(row.at, this.#end?.at ?? startOfTime), ending, endingAt};
		this.#resultsDueAt = Math.max(this.#resultsDueAt, row.at);
		this.#calls.endTurn(row.at);
		if (this.#hasBegun) this.#emit(row, {type: 'end', ending});
	}

	#endSubagent(record: TelemetryRecord, isInBackground: boolean): void {
		// Older versions do not say which sub-agent it was.
		const session = this.parent ?? this;
		if (this.parent) this.#endTurn(record, 'finished');
		if (!isInBackground) return;
		session.#resultsDue++;
		session.#resultsDueAt = Math.max(session.#resultsDueAt, record.at);
	}
}
