// One agent's tool calls. Telemetry tells of a call only once it has been decided on, so a
// permission prompt is known when it is answered, and can only be guessed at before.
import {startOfTime} from '../../crew/facts.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import type {Action, Row} from '../../tracking/events.ts';
import type {Decision, TelemetryRecord, ToolResult} from './records.ts';

/** A rule decides at once, but its record may be a batch behind the span that asks for the tool. */
const decisionDueWithin = 15 * second;
/** Stands for the call that a response has asked for, until a decision names it. */
const undecided = digest('undecided');

export class Calls {
	/** The latest response, whose turn the calls carry on. */
	response = noDigest;
	readonly #emit: (row: Row, action: Action) => void;
	/** The calls that are allowed and have no result, each with the time of its decision. */
	readonly #running = new Map<Digest, number>();
	#isExpecting = false;
	#decidedAt = startOfTime;
	#lastFinished: Digest | undefined;
	/** Since when a prompt may have been up. Missing until the model has answered. */
	#askableSince: number | undefined;

	constructor(emit: (row: Row, action: Action) => void) {
		this.#emit = emit;
	}

	get isIdle(): boolean {
		return this.#running.size === 0;
	}

	clear(): void {
		this.#running.clear();
		this.#isExpecting = false;
		this.#askableSince = undefined;
	}

	notePrompt({id}: TelemetryRecord): void {
		if (!this.isIdle) return;
		this.clear();
		this.response = id;
	}

	noteResponse({at, id}: TelemetryRecord): void {
		this.#askableSince = at;
		// Claude Code starts a response's calls before it logs the response.
		if (this.isIdle && !this.#isExpecting) this.response = id;
	}

	/** A response has ended on a call. That awaits a decision, unless it had one in mid-stream. */
	expect(record: TelemetryRecord): void {
		if (this.#isExpecting || this.#decidedAt >= record.at - (record.took ?? 0)) return;
		this.#isExpecting = true;
		this.#emit(record, {
			type: 'call',
			response: this.response,
			call: undecided,
			tool: 'a tool',
			dueWithin: decisionDueWithin,
			isPresumed: true,
		});
	}

	/** The model is asked again only once every call has its result, whether that was sent or not. */
	abandonBefore(row: Row, time: number): void {
		for (const [call, decidedAt] of this.#running) {
			if (decidedAt >= time) continue;
			this.#running.delete(call);
			this.#emit(row, {type: 'result', call, failure: undefined});
		}
	}

	decide(record: TelemetryRecord, {tool, isAllowed, isByPerson, waitsForAgents}: Decision): void {
		const {at, key: call = noDigest} = record;
		const since = this.#askableSince;
		this.#decidedAt = Math.max(this.#decidedAt, at);
		this.#stopExpecting(record, isByPerson);
		if (isByPerson && since !== undefined)
			this.#emit(record, {type: 'answer', tool, since, isAllowed});
		if (since !== undefined) this.#askableSince = at;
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
			this.#decidedAt = Math.max(this.#decidedAt, at - took);
			this.#stopExpecting(record, false);
			this.#emit(record, {type: 'call', response: this.response, call, tool, beganAt: at - took});
		}
		this.#lastFinished = call;
		if (this.#askableSince !== undefined) this.#askableSince = at;
		// The input is unknown, so no failure can be told to repeat another.
		const failure = hasFailed === undefined ? undefined : hasFailed ? id : noDigest;
		this.#emit(record, {type: 'result', call, failure});
	}

	#stopExpecting(row: Row, hasAskedPerson: boolean): void {
		if (!this.#isExpecting) return;
		this.#isExpecting = false;
		const decidedBy = hasAskedPerson ? undefined : 'rule';
		this.#emit(row, {type: 'result', call: undecided, failure: undefined, decidedBy});
	}
}
