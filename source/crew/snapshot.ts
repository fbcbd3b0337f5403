import {addTo, compareText, lazy, sum} from '../store/collections.ts';
import {type AgentNames, agentNames} from './agent-names.ts';
import {type Agent, listAgents} from './agent-states.ts';
import type {Crew} from './crew.ts';
import type {Fact} from './fact.ts';
import {addTokens, noTokens, type Tokens, type WorkOutcome} from './facts.ts';
import {Lens} from './lens.ts';
import {countNudges, type NudgeCounts} from './nudges.ts';
import {listSprints, type Sprint} from './sprints.ts';
import type {View} from './view.ts';

export type Incidents<Name extends 'stalls' | 'findings' | 'cyber'> = {
	readonly open: readonly Fact<Name>[];
	/** All that had started, the open ones included. */
	readonly total: number;
	readonly byKind: ReadonlyMap<string, number>;
};

/** The crew at one time. A missing part is one that no source records, which is not zero. */
export type Snapshot = AgentNames & {
	readonly at: number;
	readonly lens: Lens;
	readonly agents: readonly Agent[];
	/** On demand, because a long log has thousands. */
	readonly sprints: () => readonly Sprint[] | undefined;
	readonly work: {readonly open: readonly Fact<'work'>[]} & Readonly<Record<WorkOutcome, number>>;
	readonly stalls: Incidents<'stalls'> | undefined;
	readonly findings: Incidents<'findings'> | undefined;
	readonly cyber: Incidents<'cyber'> | undefined;
	readonly waits: readonly Fact<'waits'>[];
	readonly nudges: NudgeCounts | undefined;
	readonly tokens: Tokens | undefined;
};

export function takeSnapshot(crew: Crew, view: View): Snapshot {
	const lens = new Lens(crew, view);
	const agents = listAgents(lens);
	const closed = lens.ended('work');
	const closedAs = (outcome: WorkOutcome): number =>
		sum(closed.filter((group) => group.outcome === outcome).map((group) => group.count));
	return {
		at: view.at,
		lens,
		agents,
		sprints: lazy(() => (lens.records('sprints') ? listSprints(lens) : undefined)),
		work: {
			open: openWork(lens, agents),
			completed: closedAs('completed'),
			cancelled: closedAs('cancelled'),
			lost: closedAs('lost'),
		},
		stalls: incidents(lens, 'stalls'),
		findings: incidents(lens, 'findings'),
		cyber: incidents(lens, 'cyber'),
		waits: lens.open('waits'),
		nudges: countNudges(lens),
		tokens: lens.records('tokens')
			? lens.ended('usage').reduce((all, {tokens}) => addTokens(all, tokens ?? noTokens), noTokens)
			: undefined,
		...agentNames(crew, view.at),
	};
}

/** Under an agent filter this includes work that the agent runs on in some third role, such as QA. */
function openWork(lens: Lens, agents: readonly Agent[]): Fact<'work'>[] {
	const {agents: wanted, sprints} = lens.view.filter;
	const open = lens.with({filter: {sprints}}).open('work');
	if (!wanted) return open;
	const runningOn = new Set(agents.flatMap((agent) => agent.running.map((run) => run.work)));
	return open.filter(
		({work, agent, peer}) =>
			runningOn.has(work) || wanted.some((id) => id === agent || id === peer),
	);
}

function incidents<Name extends 'stalls' | 'findings' | 'cyber'>(
	lens: Lens,
	table: Name,
): Incidents<Name> | undefined {
	if (!lens.records(table)) return undefined;
	const open = lens.open(table);
	const byKind = new Map<string, number>();
	for (const {kind} of open) addTo(byKind, kind ?? table);
	for (const {kind, count} of lens.ended(table)) addTo(byKind, kind ?? table, count);
	return {
		open,
		total: sum(byKind.values()),
		byKind: new Map([...byKind].sort(([a], [b]) => compareText(a, b))),
	};
}
