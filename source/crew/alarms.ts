// An *alarm* is an open episode that needs a person.
import {groupBy} from '../store/collections.ts';
import {day} from '../text/duration.ts';
import type {Fact} from './fact.ts';
import {always, never} from './facts.ts';
import type {Snapshot} from './snapshot.ts';

/** After this long with no sign, nobody is coming back to it. */
export const givenUpAfter = day;

export type AlarmType = 'hold' | 'wait' | 'finding' | 'stall' | 'turn';

export type Alarm = {
	readonly type: AlarmType;
	readonly fact: Fact<'cyber' | 'waits' | 'findings' | 'stalls'>;
};

/** A finding may have been a warning for a while before it turned critical. */
export function raisedAt({type, fact}: Alarm): number {
	return type === 'finding' ? Math.max(fact.start, fact.knownFrom) : fact.start;
}

/**
 * The waits for a person, with each prompt once: a sub-agent's wait is left out where the list also
 * has its session's wait for the same prompt.
 */
export function distinctWaits(waits: readonly Fact<'waits'>[]): Fact<'waits'>[] {
	const blocked = waits.filter(({kind}) => kind === 'waiting');
	const byAgent = groupBy(blocked, ({agent}) => agent);
	const isShared = ({note: {sharedWith}, start, end = never}: Fact<'waits'>): boolean =>
		sharedWith !== undefined &&
		(byAgent.get(sharedWith) ?? []).some(
			(other) => !other.note.sharedWith && other.start < end && start < (other.end ?? never),
		);
	return blocked.filter((wait) => !isShared(wait));
}

/** The "needs you" list: holds, waits, critical findings, stalls, then finished turns. */
export function listAlarms({at, agents, cyber, waits, findings, stalls}: Snapshot): Alarm[] {
	const of = (type: AlarmType, facts: readonly Alarm['fact'][] = []): Alarm[] =>
		facts.map((fact) => ({type, fact}));
	const byId = new Map(agents.map((agent) => [agent.id, agent]));
	const agentOf = ({agent}: Fact) => byId.get(agent ?? '');
	const isRecent = ({type, fact}: Alarm): boolean => {
		// A stall is itself a silence, whatever its agent does on other work.
		const lastSign = type === 'stall' ? undefined : agentOf(fact)?.lastSign;
		return at - Math.max(raisedAt({type, fact}), lastSign ?? always) < givenUpAfter;
	};
	const holds = cyber?.open.filter(({kind}) => kind === 'hold');
	const blocked = distinctWaits(waits);
	const critical = findings?.open.filter(({note}) => note.severity === 'critical');
	const turns = waits.filter(
		(wait) => wait.kind === 'your_turn' && agentOf(wait)?.state === 'your_turn',
	);
	return [
		...of('hold', holds),
		...of('wait', blocked),
		...of('finding', critical),
		...of('stall', stalls?.open),
		...of('turn', turns),
	].filter(isRecent);
}
