// Writes an agent's tool calls to the timeline, for its tool trail and the counts of failures.

import {type Digest, noDigest} from '../../store/digest.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import type {CallNote, CallOutcome} from '../../timeline/vocabulary.ts';
import type {Call, Result, Row} from '../events.ts';
import type {Recorder} from '../machine/recorder.ts';
import type {Turn} from '../machine/turn.ts';

type OpenCall = {readonly table: Episodes<'calls'>; row: RowId; hasFailed: boolean};

export class CallLog {
	readonly #recorder: Recorder;
	readonly #turn: Turn;
	readonly #open = new Map<Digest, OpenCall>();

	constructor(recorder: Recorder, turn: Turn) {
		this.#recorder = recorder;
		this.#turn = turn;
	}

	begin(origin: Row, call: Call): void {
		if (call.isPresumed) return;
		this.#end(call.call, origin.at, 'abandoned');
		const table = this.#recorder.timeline.tables.calls;
		const [from, start] = [origin.at, call.beganAt ?? origin.at];
		const draft = {subject: this.#recorder.subject(), origin, start, from, kind: call.tool};
		const row = table.add(Object.assign(draft, {note: noteOf(call)}));
		this.#open.set(call.call, {table, row, hasFailed: false});
	}

	/** A command has failed inside the oldest pending call, whose own result will not say so. */
	noteFailedCommand(): void {
		const [oldest] = this.#open.values();
		if (oldest) oldest.hasFailed = true;
	}

	finish(at: number, {call, failure, isRefused}: Result): void {
		const hasFailed =
			failure === undefined ? this.#open.get(call)?.hasFailed : failure !== noDigest;
		this.#end(call, at, isRefused ? 'refused' : hasFailed ? 'failed' : 'returned');
	}

	/** A call that gets no result ends when the turn drops it, or else with the run. */
	update(at: number, runEnd: number): void {
		for (const [id, open] of this.#open) {
			if (!this.#turn.findCall(id)) this.#end(id, at, 'abandoned');
			else if (runEnd > at || open.table.isOpen(open.row, at))
				open.row = open.table.setEnd(open.row, at, Math.max(at, runEnd), 'abandoned');
		}
	}

	#end(id: Digest, at: number, outcome: CallOutcome): void {
		const open = this.#open.get(id);
		this.#open.delete(id);
		if (open && (outcome !== 'abandoned' || open.table.isOpen(open.row, at)))
			open.table.setEnd(open.row, at, at, outcome);
	}
}

function noteOf({description, paths}: Call): CallNote | undefined {
	if (!description && !paths?.length) return undefined;
	const more = paths && paths.length > 1 ? ` and ${paths.length - 1} more` : '';
	return {description, path: paths?.[0] && paths[0] + more};
}
