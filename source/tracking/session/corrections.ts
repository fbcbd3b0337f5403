// Replaces the wait or the stall that was guessed during a call with what is known of it later.
import type {RowId} from '../../timeline/episodes.ts';
import type {Subject} from '../../timeline/vocabulary.ts';
import type {Agent} from '../agent/agent.ts';
import type {Row} from '../events.ts';

/** A call that was pending from `start` to `end`, and spent the first `waited` ms at a prompt. */
export type Correction = {
	readonly agent: Agent;
	readonly subject: Subject;
	readonly origin: Row;
	readonly tool: string;
	readonly start: number;
	readonly end: number;
	readonly waited: number;
	readonly evidence?: string | undefined;
};

export function correct(correction: Correction, at: number): void {
	const {agent, subject, origin, tool, start, waited, evidence} = correction;
	const {waits, stalls} = agent.recorder.timeline.tables;
	const answeredAt = start + waited;
	agent.recorder.flush();
	for (const row of rowsDuring(correction, 'waits', at)) {
		if (waits.note.get(row)?.isInferred) waits.withdraw(row, at);
	}
	if (waited === 0) return;
	for (const row of rowsDuring(correction, 'stalls', at)) {
		// Only the silence after the answer can have been a stall.
		const note = {...stalls.note.get(row), quietSince: answeredAt};
		const stallsAt = answeredAt + (note.limit ?? 0);
		if (stallsAt >= stalls.end.get(row)) stalls.withdraw(row, at);
		else stalls.revise(row, at, {start: stallsAt, note});
	}
	const note = {provenance: 'derived', reason: 'permission', tool, evidence} as const;
	waits.add({subject, origin, kind: 'waiting', start, end: answeredAt, from: at, note});
}

/** The agent's episodes that lie within the call. */
function rowsDuring(correction: Correction, name: 'waits' | 'stalls', at: number): RowId[] {
	const {agent, subject, origin, start, end} = correction;
	const {timeline} = agent.recorder;
	const table = timeline.tables[name];
	return timeline
		.index(name)
		.started({at, since: start, agents: new Set([subject.agent as string])})
		.filter(
			(row) =>
				table.start.get(row) >= start &&
				table.end.get(row) <= end &&
				// A harness lists several sub-agents under one role, and each has a file of its own.
				(!agent.recorder.host || table.labelOf(row).file === origin.file),
		);
}
