// An agent's tool calls, for its tool trail and the counts of failures.

import type {Digest} from '../../store/digest.ts';
import {noDigest} from '../../store/digest.ts';
import type {Draft, Episode} from '../../timeline/episode.ts';
import {episodeOf} from '../../timeline/episode.ts';
import type {CallNote, CallOutcome} from '../../timeline/vocabulary.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {Call, LogRow, Result} from '../events.ts';
import type {DueList, Recorder} from '../machine/recorder.ts';
import type {Turn} from '../machine/turn.ts';

/** `end` is when it is abandoned if no result comes. */
type OpenCall = {draft: Draft<'calls'>; end: number; hasFailed: boolean};

export class CallLog {
	private readonly recorder: Recorder;
	private readonly turn: Turn;
	private readonly open = new Map<Digest, OpenCall>();

	constructor(recorder: Recorder, turn: Turn) {
		this.recorder = recorder;
		this.turn = turn;
	}

	begin(origin: LogRow, call: Call): void {
		if (call.isPresumed) return;
		this.end(call.call, origin.at, 'abandoned');
		const {subject} = this.recorder;
		const [from, start] = [origin.at, call.beganAt ?? origin.at];
		const draft = {subject, origin, start, from, kind: call.tool, note: noteOf(call)};
		this.open.set(call.call, {draft, end: endOfTime, hasFailed: false});
	}

	/** A command has failed inside the oldest pending call, whose own result will not say so. */
	noteFailedCommand(): void {
		const [oldest] = this.open.values();
		if (oldest) oldest.hasFailed = true;
	}

	/** Commands have run inside the oldest pending call. */
	addCommands(names: readonly string[]): void {
		const [oldest] = this.open.values();
		addToNote(oldest, {
			commandNames: [...new Set([...(oldest?.draft.note?.commandNames ?? []), ...names])],
		});
	}

	finish(at: number, {call, failure, isRefused, decidedBy}: Result): void {
		if (decidedBy === 'person') addToNote(this.open.get(call), {wasAsked: true});
		const hasFailed = failure === undefined ? this.open.get(call)?.hasFailed : failure !== noDigest;
		this.end(call, at, isRefused ? 'refused' : hasFailed ? 'failed' : 'returned');
	}

	/** A call that gets no result ends when the turn drops it, or else with the run. */
	update(at: number, runEnd: number): void {
		for (const [id, open] of this.open) {
			if (!this.turn.findCall(id)) this.end(id, at, 'abandoned');
			else if (runEnd > at || open.end > at) open.end = Math.max(at, runEnd);
		}
	}

	listDue(add: DueList): void {
		for (const open of this.open.values()) add('calls', ended(open, open.end, 'abandoned'));
	}

	private end(id: Digest, at: number, outcome: CallOutcome): void {
		const open = this.open.get(id);
		if (!open) return;
		this.open.delete(id);
		const end = outcome === 'abandoned' ? Math.min(at, open.end) : at;
		this.recorder.tables.calls.push(ended(open, end, outcome));
	}
}

function ended({draft}: OpenCall, end: number, outcome: CallOutcome): Episode<'calls'> {
	const {subject, origin, start, from, kind, note} = draft;
	return episodeOf({subject, origin, start, end, from, kind, outcome, note});
}

/** Only `report --commands` uses these fields, so a call with no command names does not get them. */
function addToNote(open: OpenCall | undefined, changes: CallNote): void {
	if (open?.draft.note?.commandNames)
		open.draft = {...open.draft, note: {...open.draft.note, ...changes}};
}

function noteOf({call: id, commandNames, description, paths}: Call): CallNote | undefined {
	if (commandNames) return {id, commandNames};
	if (!description && !paths?.length) return undefined;
	const more = paths && paths.length > 1 ? ` and ${paths.length - 1} more` : '';
	return {description, path: paths?.[0] && paths[0] + more};
}
