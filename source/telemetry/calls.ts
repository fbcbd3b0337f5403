// One agent's tool calls. Telemetry tells of a call only once it has been decided on, so a
// permission prompt is known when it is answered, and can only be guessed at before.

import {type Digest, digest, noDigest} from '../store/digest.ts';
import {second} from '../text/duration.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import type {Action, LogRow} from '../tracking/events.ts';
import type {Decision, TelemetryRecord, ToolResult} from './records.ts';

/** A rule decides at once, but its record may be a batch behind the span that asks for the tool. */
const decisionDueWithin = 15 * second;
/** Stands for the call that a response has asked for, until a decision names it. */
const undecided = digest('undecided');

export class Calls {
	/** The latest response, whose turn the calls carry on. */
	response = noDigest;
	readonly #emit: (row: LogRow, action: Action) => void;
	/** The calls that are allowed and have no result, each with the time of its decision. */
	readonly #running = new Map<Digest, number>();
	/** The span of the latest response that ended by asking for a tool. */
	#toolRequest: TelemetryRecord | undefined;
	/** The `undecided` call has been emitted, and has no result yet. */
	#isPresumed = false;
	/** No response that began before this time still awaits a decision. */
	#settledAt = startOfTime;
	#lastFinished: Digest | undefined;
	/** Since when a permission prompt may have been up. Missing until the model has answered. */
	#promptPossibleSince: number | undefined;

	constructor(emit: (row: LogRow, action: Action) => void) {
		this.#emit = emit;
	}

	get isIdle(): boolean {
		return this.#running.size === 0;
	}

	endTurn(at: number): void {
		this.#running.clear();
		this.#isPresumed = false;
		this.#promptPossibleSince = undefined;
		this.#settledAt = Math.max(this.#settledAt, at);
	}

	notePrompt({at, id}: TelemetryRecord): void {
		if (!this.isIdle) return;
		this.endTurn(at);
		this.response = id;
	}

	noteResponse({at, id}: TelemetryRecord): void {
		this.#promptPossibleSince = at;
		// Claude Code starts a response's calls before it logs the response.
		if (this.isIdle && !this.#isPresumed) this.response = id;
	}

	noteToolRequest(record: TelemetryRecord): void {
		if (record.at >= (this.#toolRequest?.at ?? startOfTime)) this.#toolRequest = record;
	}

	/**
	 * Emits a stand-in for a requested call that has had no decision. If none comes in time, it shows
	 * as "permission?".
	 */
	presumeCall(): void {
		const request = this.#toolRequest;
		if (!request || this.#isPresumed || this.#isSettled) return;
		this.#isPresumed = true;
		this.#emit(request, {
			type: 'call',
			response: this.response,
			call: undecided,
			tool: 'a tool',
			dueWithin: decisionDueWithin,
			isPresumed: true,
		});
	}

	/** The model is asked again only once every call has its result, whether that was sent or not. */
	abandonBefore(row: LogRow, time: number): void {
		// A call whose input is invalid gets neither a decision nor a result.
		if (time >= (this.#toolRequest?.at ?? endOfTime)) this.#settle(row, time);
		for (const [call, decidedAt] of this.#running) {
			if (decidedAt >= time) continue;
			this.#running.delete(call);
			this.#emit(row, {type: 'result', call, failure: undefined});
		}
	}

	decide(record: TelemetryRecord, {tool, isAllowed, isByPerson, waitsForAgents}: Decision): void {
		const {at, key: call = noDigest} = record;
		const since = this.#promptPossibleSince;
		this.#settle(record, at, isByPerson);
		if (isByPerson && since !== undefined)
			this.#emit(record, {type: 'answer', tool, since, isAllowed});
		if (since !== undefined) this.#promptPossibleSince = at;
		// A call that takes no time has its decision and its result in one instant, in any order.
		if (call === this.#lastFinished && call !== digest(tool)) return;
		const waitsFor = waitsForAgents ? 'agents' : undefined;
		this.#emit(record, {type: 'call', response: this.response, call, tool, waitsFor});
		if (isAllowed) {
			this.#running.set(call, at);
			this.#emit(record, {type: 'progress', call});
			return;
		}
		this.#lastFinished = call;
		this.#emit(record, {type: 'result', call, failure: record.id, isRefused: true});
	}

	finish(record: TelemetryRecord, {tool, hasFailed}: ToolResult): void {
		const {at, key: call = noDigest, took = 0, id} = record;
		if (!this.#running.delete(call)) {
			if (call === this.#lastFinished) return;
			// Some tools need no decision.
			this.#settle(record, at - took);
			this.#emit(record, {type: 'call', response: this.response, call, tool, beganAt: at - took});
		}
		this.#lastFinished = call;
		if (this.#promptPossibleSince !== undefined) this.#promptPossibleSince = at;
		// The input is unknown, so no failure can be told to repeat another.
		const failure = hasFailed === undefined ? undefined : hasFailed ? id : noDigest;
		this.#emit(record, {type: 'result', call, failure});
	}

	get #isSettled(): boolean {
		const {at = startOfTime, took = 0} = this.#toolRequest ?? {};
		return this.#settledAt > at - took;
	}

	/**
	 * Notes that all calls requested by `time` are decided, and ends the stand-in if it is one of
	 * them.
	 */
	#settle(row: LogRow, time: number, hasAskedPerson = false): void {
		this.#settledAt = Math.max(this.#settledAt, time);
		if (!this.#isPresumed || !this.#isSettled) return;
		this.#isPresumed = false;
		const decidedBy = hasAskedPerson ? undefined : 'rule';
		this.#emit(row, {type: 'result', call: undecided, failure: undefined, decidedBy});
	}
}
