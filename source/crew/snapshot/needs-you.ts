import {givenUpAfter, startOfTime} from '../../timeline/vocabulary.ts';
import type {Fact} from '../query/fact.ts';
import {type Alarm, type AlarmType, distinctWaits, raisedAt} from './alarms.ts';
import type {Snapshot} from './snapshot.ts';

/** The "needs you" list: holds, waits, critical findings, stalls, then finished turns. */
export function listAlarms({at, agents, cyber, waits, findings, stalls}: Snapshot): Alarm[] {
	const of = (type: AlarmType, facts: readonly Alarm['fact'][] = []): Alarm[] =>
		facts.map((fact) => ({type, fact}));
	const byId = new Map(agents.map((agent) => [agent.id, agent]));
	const agentOf = ({agent}: Fact) => byId.get(agent ?? '');
	const isRecent = ({type, fact}: Alarm): boolean => {
		// The agent's progress on other work does not keep an old stall on the list.
		const lastSign = type === 'stall' ? undefined : agentOf(fact)?.lastSign;
		return at - Math.max(raisedAt({type, fact}), lastSign ?? startOfTime) < givenUpAfter;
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
