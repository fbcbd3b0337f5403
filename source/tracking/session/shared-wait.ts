// A session's process says that a prompt is up, but not whether it is a sub-agent's.
import {minute} from '../../text/duration.ts';
import type {Agent} from '../agent/agent.ts';
import type {PendingCall} from '../machine/turn.ts';

/** The call that would be at the prompt, if the agent is. */
export function heldCall({turn}: Agent): PendingCall | undefined {
	const [first] = turn.calls;
	return first && first.startedAt === undefined && first.call.waitsFor !== 'agents'
		? first
		: undefined;
}

const isQuick = (agent: Agent): boolean => (heldCall(agent)?.call.dueWithin ?? minute) < minute;

/**
 * Marks the sub-agents that are at the session's prompt: those whose call would have returned by
 * now, else the only agent with a call pending. Where several have slow calls, none is marked.
 */
export function shareSessionWait(session: Agent, subagents: readonly Agent[]): void {
	// A sub-agent whose process reports on it needs no guess.
	const candidates = [session, ...subagents.filter(({process}) => !process)].filter(heldCall);
	const held = candidates.length === 1 ? candidates : candidates.filter(isQuick);
	for (const each of subagents) each.waitSharedWith = held.includes(each) ? session.id : undefined;
}
