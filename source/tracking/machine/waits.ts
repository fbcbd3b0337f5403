// The reasons for which an agent waits for a person, and the evidence for each.

import {formatDuration} from '../../text/duration.ts';
import {
	endOfTime,
	givenUpAfter,
	type WaitNote,
	type WaitReason,
} from '../../timeline/vocabulary.ts';
import type {Call, LogRow} from '../events.ts';
import {callIdOf} from '../events.ts';
import type {OpenDialog} from './dialogs.ts';
import type {Planned} from './expected-episode.ts';
import {
	type ExpectedEnd,
	expectedEnd,
	isAlive,
	type ProcessState,
	type RunState,
	reportsWaits,
	type Stated,
} from './run-state.ts';
import type {Outcome, PendingCall, Turn} from './turn.ts';

type Wait = Planned<'waits'>;

/** The oldest call that a person must answer, and what it asks for. */
function askingCall({calls}: Turn): {pending: PendingCall; reason: WaitReason} | undefined {
	for (const pending of calls) {
		const reason = pending.call.waitsFor;
		if (reason && reason !== 'agents') return {pending, reason};
	}
	return undefined;
}

/**
 * The call that the process's prompt is for. A call can return, and the next be logged, before the
 * process says that the prompt has gone. The prompt is then still for the call that returned.
 */
function callAtPrompt(turn: Turn, {since, isDated}: ProcessState): Call | undefined {
	const [next] = turn.calls;
	const earlier = turn.lastReturned;
	if (!next) return since < turn.firstInLineSince ? earlier?.call : undefined;
	if (!isDated || !earlier || earlier.startedAt <= since) return next.call;
	return earlier.wasAnswered || next.row.at > since ? earlier.call : next.call;
}

/** The process says that a prompt is up. Only the log can tell a plan from a permission. */
export function reportedWait({turn, process, enclosingProcess, waitSharedWith}: RunState): Wait {
	const report = (waitSharedWith ? enclosingProcess : process) as ProcessState;
	const {status, since, isDated, row} = report;
	const [first] = turn.calls;
	const call = callAtPrompt(turn, report);
	const isPlan = call?.waitsFor === 'plan';
	const tool = call?.waitsFor === 'agents' ? undefined : call?.tool;
	const isQuestion = status === 'question' || call?.waitsFor === 'question';
	const note: WaitNote = {
		reason: isPlan ? 'plan' : isQuestion ? 'question' : 'permission',
		evidence: `its process says that it waits${tool ? `, and ${tool} has not returned` : ''}`,
		isReported: true,
		sharedWith: waitSharedWith,
		tool,
		id: callIdOf(call),
	};
	// A report with no time of its own looks the same for the next call's prompt.
	const start = isDated || !first ? since : Math.max(since, first.row.at);
	return {origin: row, kind: 'waiting', start, end: endOfTime, note};
}

export function statedWait({stated}: RunState): Wait {
	const {wait, aliveAt} = stated as Stated;
	const {since, note} = wait as NonNullable<Stated['wait']>;
	const end = aliveAt + givenUpAfter;
	return {origin: since, kind: 'waiting', start: since.at, end, outcome: 'lost', note};
}

export function dialogWait(state: RunState): Wait {
	const {turn} = state;
	const {row, dialog} = turn.dialogs.current as OpenDialog;
	const call = dialog.call === undefined ? undefined : turn.findCall(dialog.call)?.call;
	const tool = call?.tool;
	const evidence = `its log has a request${tool ? ` for ${tool}` : ''} with no answer`;
	return loggedWait(state, row, {
		provenance: 'recorded',
		reason: dialog.reason,
		evidence,
		tool,
		id: callIdOf(call),
	});
}

export const isAsking = ({turn}: RunState): boolean =>
	askingCall(turn) !== undefined || turn.request?.reason === 'question';

export function questionWait(state: RunState): Wait {
	const {turn} = state;
	const asked = askingCall(turn);
	if (asked) {
		const {tool} = asked.pending.call;
		const evidence = `${tool} has no answer`;
		return loggedWait(state, asked.pending.row, {reason: asked.reason, evidence, tool});
	}
	const evidence = 'it has asked a question, and had no prompt since';
	return loggedWait(state, turn.request?.row as LogRow, {reason: 'question', evidence});
}

/** Calls start in order, so only the oldest can be the one that a prompt holds up. */
export function mayAwaitPermission(state: RunState): boolean {
	const {turn, enclosingProcess, bypassesPermissions, subagentsEnd, last} = state;
	const [first] = turn.calls;
	if (first?.call.dueWithin === undefined || first.startedAt !== undefined) return false;
	// A sub-agent that a later call has started shows that nothing holds the calls up.
	const hasLaterStarted = subagentsEnd.at > last.at && turn.calls.some(({call}) => call.spawn);
	return !reportsWaits(enclosingProcess) && !bypassesPermissions && !hasLaterStarted;
}

export function guessedWait({turn, busyUntil}: RunState): Wait {
	const {call, row} = turn.calls[0] as PendingCall;
	const dueWithin = call.dueWithin as number;
	const evidence = `${call.tool} has not started or returned within ${formatDuration(dueWithin)}`;
	return {
		origin: row,
		kind: 'waiting',
		start: Math.max(turn.firstInLineSince + dueWithin, busyUntil),
		end: turn.firstInLineSince + givenUpAfter,
		outcome: 'lost',
		note: {
			provenance: 'derived',
			reason: 'permission',
			isInferred: true,
			evidence,
			tool: call.tool,
			id: callIdOf(call),
			askedAt: Math.max(turn.firstInLineSince, busyUntil),
		},
	};
}

export function hasEndedWaiting({turn: {outcome, settling, request}}: RunState): boolean {
	const ending = (outcome ?? settling)?.ending;
	if (ending === 'finished') return request?.reason === 'plan';
	return ending === 'failed' || ending === 'rate-limited';
}

/** The wait at the end of a turn that only a person can take further. */
export function endingWait(state: RunState): Wait {
	const {outcome, knownAt} = expectedEnd(state) as ExpectedEnd;
	const wait = loggedWait(state, outcome.row, noteOfEnding(state.turn, outcome));
	return state.turn.settling ? {...wait, from: knownAt} : wait;
}

function noteOfEnding({request}: Turn, {ending, resetsAt, cause}: Outcome): WaitNote {
	if (ending === 'rate-limited') {
		return {reason: 'limit', evidence: 'its turn was refused at a usage limit', resetsAt};
	}
	return ending === 'finished' && request?.reason === 'plan'
		? {reason: 'plan', evidence: 'its turn ended on a plan'}
		: {reason: 'failed', detail: cause, evidence: 'its turn ended in an error'};
}

function loggedWait({enclosingProcess}: RunState, origin: LogRow, note: WaitNote): Wait {
	const end = isAlive(enclosingProcess) ? endOfTime : origin.at + givenUpAfter;
	const labelled = {provenance: 'derived', ...note} as const;
	return {origin, kind: 'waiting', start: origin.at, end, outcome: 'lost', note: labelled};
}
