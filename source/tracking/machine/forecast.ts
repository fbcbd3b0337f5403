// A *forecast* is the run, wait, stall and hold that an agent has if no other event comes.

import {hour, minute} from '../../text/duration.ts';
import {endOfTime, givenUpAfter, type RunOutcome, startOfTime} from '../../timeline/vocabulary.ts';
import type {Planned} from './expected-episode.ts';
import {
	awaitsAnswer,
	type ExpectedEnd,
	expectedEnd,
	isAlive,
	lostAt,
	quietSince,
	type RunState,
	reportsWaits,
	saysIdle,
} from './run-state.ts';
import {lag, waitsForAgents} from './turn.ts';

export type RunEnd = {
	readonly end: number;
	readonly outcome: RunOutcome;
	/** Once `end` has come, the run is known to have been over since this earlier time. */
	readonly actualEnd?: number | undefined;
};

export type Forecast = {
	readonly run: RunEnd;
	readonly wait?: Planned<'waits'> | undefined;
	readonly stall?: Planned<'stalls'> | undefined;
	readonly hold?: Planned<'cyber'> | undefined;
	readonly yourTurn?: Planned<'waits'> | undefined;
	/** It does nothing itself, and only waits for its sub-agents. It is added to any rule's. */
	pause?: Planned<'pauses'> | undefined;
	/** The silence has a reason, so it does not count toward a later stall. */
	readonly pausesStallClock?: boolean | undefined;
};

/** A session whose process cannot be seen has probably been left after this long. */
const yourTurnLasts = hour;
/** How long after its last sub-agent a session may take to be woken by the result. */
const wakesWithin = minute;

export function openRun(state: RunState): RunEnd {
	const {enclosingProcess, stated} = state;
	const end = Math.max(lostAt(state), (stated?.aliveAt ?? startOfTime) + givenUpAfter);
	return {end: awaitsAnswer(enclosingProcess) ? endOfTime : end, outcome: 'lost'};
}

export function stoppedRun({turn}: RunState, at: number): RunEnd {
	return {end: at, outcome: turn.outcome?.ending ?? 'process gone'};
}

/** The run of a turn that is over goes on for as long as the agent's sub-agents do. */
export function finishedRun(state: RunState): RunEnd {
	const {outcome, knownAt} = expectedEnd(state) as ExpectedEnd;
	const {ending, row, agentsRunning} = outcome;
	const subagents = state.subagentsEnd;
	if (subagents.at <= row.at) {
		// The source may count agents of which nothing else is known.
		if (agentsRunning && !saysIdle(state)) return {end: row.at + givenUpAfter, outcome: 'lost'};
		return {end: knownAt, outcome: ending, actualEnd: row.at};
	}
	if (subagents.isLost) return {end: subagents.at, outcome: 'lost'};
	const wait = agentsRunning && !saysIdle(state) ? wakesWithin : lag;
	return {end: Math.max(knownAt, subagents.at + wait), outcome: ending, actualEnd: subagents.at};
}

export function yourTurn(state: RunState, run: RunEnd): Planned<'waits'> | undefined {
	const {row, ending, mayAlert} = (expectedEnd(state) as ExpectedEnd).outcome;
	// Only a process can say that a session is still open after its run was given up.
	if (run.outcome === 'lost' && !(ending === 'lost' && saysIdle(state))) return undefined;
	// A session that was resumed has been open only since its process started.
	const start = Math.max(run.actualEnd ?? run.end, state.process?.startedAt ?? startOfTime);
	return {
		origin: row,
		kind: 'your_turn',
		start,
		from: Math.max(start, run.end),
		end: isAlive(state.process) ? endOfTime : start + yourTurnLasts,
		note: {
			provenance: 'derived',
			turnLength: mayAlert && start <= run.end ? Math.max(0, start - state.runStart) : undefined,
			detail: ending === 'interrupted' ? ending : undefined,
		},
	};
}

/** Silence counts from `notBefore` at the earliest. */
export function stall(state: RunState, notBefore: number): Planned<'stalls'> | undefined {
	const {stalls, turn, last, enclosingProcess, bypassesPermissions} = state;
	const [pending] = turn.calls;
	const sleep = pending?.call.sleepsFor;
	const wakesAt = sleep === undefined ? startOfTime : turn.firstInLineSince + sleep;
	const since = Math.max(quietSince(state), notBefore, wakesAt);
	const end = lostAt(state);
	if (!stalls || since + stalls.limit >= end) return undefined;
	const {limit, awaited} = stalls;
	const mayBePrompt =
		!reportsWaits(enclosingProcess) && !bypassesPermissions && pending?.startedAt === undefined;
	const doubt = mayBePrompt ? ', and may be waiting for permission' : '';
	const evidence =
		stalls.evidence ??
		turn.retrying ??
		(pending && `${pending.call.tool} has not returned${doubt}`);
	return {
		origin: last,
		start: since + limit,
		end,
		outcome: 'lost',
		note: {provenance: 'derived', quietSince: since, limit, awaited, evidence},
	};
}

/** `since` is when the pause began, if one is on already. */
export function pause(state: RunState, since: number): Planned<'pauses'> | undefined {
	const {turn, subagentsEnd, last} = state;
	if (subagentsEnd.at <= since) return undefined;
	const isBusy =
		turn.phase === 'running'
			? turn.calls.length === 0 || !turn.calls.every(waitsForAgents)
			: turn.isOn && !turn.isAnswered;
	return isBusy
		? undefined
		: {origin: last, kind: 'sub-agents', start: since, end: subagentsEnd.at};
}

export function hold(state: RunState): Planned<'cyber'> {
	const {row, classifier} = (expectedEnd(state) as ExpectedEnd).outcome;
	const note = {classifier, evidence: 'a classifier stopped its turn'};
	const end = row.at + givenUpAfter;
	return {origin: row, kind: 'hold', start: row.at, end, outcome: 'lost', note};
}

/** The wait is for a turn that has failed or met a limit, and not for an answer. */
export const isStop = ({note}: Planned<'waits'>): boolean =>
	note?.reason === 'failed' || note?.reason === 'limit';
