// Replaces the wait or the stall that was guessed during a call with what is known of it later.

import type {Digest} from '../../store/digest.ts';
import {shownUntil} from '../../timeline/episode.ts';
import type {RowId} from '../../timeline/episodes.ts';
import {type Episodes, isInSomeView} from '../../timeline/episodes.ts';
import {restartStall} from '../../timeline/stalls.ts';
import type {Subject} from '../../timeline/vocabulary.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {Agent} from '../agent/agent.ts';
import type {LogRow} from '../events.ts';

/** A call that was pending from `start` to `end`, and spent the first `waited` ms at a prompt. */
export type Correction = {
	readonly agent: Agent;
	readonly subject: Subject;
	readonly origin: LogRow;
	readonly tool: string;
	readonly id?: Digest | undefined;
	readonly start: number;
	readonly end: number;
	readonly waited: number;
	readonly evidence?: string | undefined;
};

export function correct(correction: Correction, at: number): void {
	const {agent, subject, origin, tool, id, start, waited, evidence} = correction;
	const {waits, stalls} = agent.recorder.tables;
	const answeredAt = start + waited;
	agent.recorder.writeEnded(at);
	const reported = reportedDuring(correction);
	// The prompt was seen for itself, so the log can only tell that it stayed up for longer.
	if (reported !== undefined) {
		const wait = waits.read(reported);
		waits.withdraw(reported);
		waits.push({...wait, until: endOfTime, end: Math.max(answeredAt, shownUntil(wait))});
	}
	for (const row of rowsDuring(correction, waits)) {
		if (waits.read(row).note?.isInferred) waits.withdraw(row);
	}
	if (waited === 0) return;
	for (const row of rowsDuring(correction, stalls)) {
		const stall = stalls.read(row);
		stalls.withdraw(row);
		// Only the silence after the answer can have been a stall.
		const rest = restartStall(stall, answeredAt, stall.note?.limit ?? 0);
		if (rest) stalls.push(rest);
	}
	if (reported !== undefined) return;
	const note = {provenance: 'derived', reason: 'permission', tool, id, evidence} as const;
	waits.add({subject, origin, kind: 'waiting', start, end: answeredAt, note});
}

/** The last version of a wait that the agent's process reported while the call was pending. */
function reportedDuring({agent, start, end}: Correction): RowId | undefined {
	const {waits} = agent.recorder.tables;
	return rowsOf(waits).findLast((row) => {
		const wait = waits.read(row);
		const isOwn = wait.note?.isReported && wait.subject.agent === agent.id && isInSomeView(wait);
		return isOwn && wait.start < end && shownUntil(wait) > start;
	});
}

const rowsOf = ({length}: Episodes): RowId[] => Array.from({length}, (_, row) => row);

/** The agent's episodes that lie within the call. */
function rowsDuring({subject, start, end}: Correction, table: Episodes): RowId[] {
	return rowsOf(table).filter((row) => {
		const episode = table.read(row);
		const isWithin = episode.start >= start && shownUntil(episode) <= end;
		return isWithin && isInSomeView(episode) && episode.subject.agent === subject.agent;
	});
}
