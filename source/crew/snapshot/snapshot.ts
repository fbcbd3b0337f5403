import {boundCost, type Cost, costOf} from '../../pricing/cost.ts';
import {addTokens, noTokens, type Tokens} from '../../pricing/tokens.ts';
import {addTo} from '../../store/maps.ts';
import {lazy} from '../../store/memoized.ts';
import {sum} from '../../store/numbers.ts';
import {compareText} from '../../store/order.ts';
import type {WorkOutcome} from '../../timeline/vocabulary.ts';
import type {Crew} from '../query/crew.ts';
import type {Fact} from '../query/fact.ts';
import {CrewQuery} from '../query/query.ts';
import type {View} from '../query/view.ts';
import {type AgentNames, agentNames} from './agent-names.ts';
import {type Agent, listAgents} from './agent-states.ts';
import type {Alarm} from './alarms.ts';
import {inOrderOfAlarms, listAlarms} from './needs-you.ts';
import {countNudges, type NudgeCounts} from './nudges.ts';
import {workCost} from './spending.ts';
import {listSprints, type Sprint} from './sprints.ts';
import {listUsageLimits, type UsageLimit} from './usage-limits.ts';

export type Incidents<Name extends 'stalls' | 'findings' | 'cyber'> = {
	readonly open: readonly Fact<Name>[];
	/** All that had started, the open ones included. */
	readonly total: number;
	readonly byKind: ReadonlyMap<string, number>;
};

/** The crew at one time. A field is `undefined` when no source records it. */
export type Snapshot = AgentNames & {
	readonly at: number;
	readonly query: CrewQuery;
	/** Most urgent first. */
	readonly agents: readonly Agent[];
	/** The "needs you" list, including the alarms that the person has dismissed. */
	readonly alarms: readonly Alarm[];
	/** On demand, because a long log has thousands. */
	readonly sprints: () => readonly Sprint[] | undefined;
	readonly work: {readonly open: readonly Fact<'work'>[]} & Readonly<Record<WorkOutcome, number>>;
	readonly stalls: Incidents<'stalls'> | undefined;
	readonly findings: Incidents<'findings'> | undefined;
	readonly cyber: Incidents<'cyber'> | undefined;
	readonly waits: readonly Fact<'waits'>[];
	readonly nudges: NudgeCounts | undefined;
	readonly tokens: Tokens | undefined;
	readonly cost: Cost | undefined;
	/** Missing where no tokens in the view are tied to the item. */
	readonly costOfWork: (id: string) => Cost | undefined;
	readonly usageLimits: readonly UsageLimit[];
};

export function takeSnapshot(crew: Crew, view: View): Snapshot {
	const query = new CrewQuery(crew, view);
	const agents = listAgents(query);
	const closed = query.ended('work');
	const closedAs = (outcome: WorkOutcome): number =>
		sum(closed.filter((group) => group.outcome === outcome).map((group) => group.count));
	const usage = query.records('tokens') ? query.ended('usage') : undefined;
	const stalls = incidents(query, 'stalls');
	const findings = incidents(query, 'findings');
	const cyber = incidents(query, 'cyber');
	const open = lazy(() => openWork(query, agents));
	const waits = query.open('waits');
	const alarms = listAlarms({
		at: view.at,
		agents,
		waits,
		cyber: cyber?.open,
		findings: findings?.open,
		stalls: stalls?.open,
	});
	return {
		at: view.at,
		query,
		agents: inOrderOfAlarms(agents, alarms),
		alarms,
		sprints: lazy(() => (query.records('sprints') ? listSprints(query) : undefined)),
		work: {
			// On demand, because alerts do not need it.
			get open() {
				return open();
			},
			completed: closedAs('completed'),
			cancelled: closedAs('cancelled'),
			lost: closedAs('lost'),
		},
		stalls,
		findings,
		cyber,
		waits,
		nudges: countNudges(query),
		tokens: usage?.reduce((all, {tokens}) => addTokens(all, tokens ?? noTokens), noTokens),
		cost: usage && boundCost(costOf(usage), crew),
		costOfWork: (id) => workCost(query, id),
		usageLimits: listUsageLimits(query),
		...agentNames(crew, view.at),
	};
}

/** An agent filter also keeps work that the agent neither produces nor reviews but runs on (QA). */
function openWork(query: CrewQuery, agents: readonly Agent[]): Fact<'work'>[] {
	const {agents: wanted, ...otherLists} = query.view.filter;
	const open = query.with({filter: otherLists}).open('work');
	if (!wanted) return open;
	const runningOn = new Set(agents.flatMap((agent) => agent.running.map((run) => run.work)));
	return open.filter(
		({work, agent, peer}) =>
			runningOn.has(work) || wanted.some((id) => id === agent || id === peer),
	);
}

function incidents<Name extends 'stalls' | 'findings' | 'cyber'>(
	query: CrewQuery,
	table: Name,
): Incidents<Name> | undefined {
	if (!query.records(table)) return undefined;
	const open = query.open(table);
	const byKind = new Map<string, number>();
	for (const {kind} of open) addTo(byKind, kind ?? table);
	for (const {kind, count} of query.ended(table)) addTo(byKind, kind ?? table, count);
	return {
		open,
		total: sum(byKind.values()),
		byKind: new Map([...byKind].sort(([a], [b]) => compareText(a, b))),
	};
}
