// What several sections of a report need, worked out once.
import type {AgentHistory} from '../crew/agent-history.ts';
import type {BusyState} from '../crew/agent-states.ts';
import type {Entry} from '../crew/crew.ts';
import type {Fact} from '../crew/fact.ts';
import type {Capability} from '../crew/facts.ts';
import {type Incident, listIncidents} from '../crew/incidents.ts';
import {type StallResponse, stallResponses} from '../crew/nudges.ts';
import type {CrewQuery} from '../crew/query.ts';
import type {Snapshot} from '../crew/snapshot.ts';
import {type StateInterval, stateIntervals} from '../crew/state-intervals.ts';
import {addTo, clamp, sum} from '../store/collections.ts';
import {Wording} from './wording.ts';
import {totalWork, type WorkTotals} from './work-totals.ts';

export type AgentTime = {
	readonly id: string;
	readonly intervals: readonly StateInterval[];
	readonly spent: ReadonlyMap<BusyState, number>;
};

/** The states in which an agent has work but makes no progress. */
export const blockedStates = ['stalled', 'waiting', 'held'] as const;

export function timeIn(agents: readonly AgentTime[], states: readonly BusyState[]): number {
	return sum(agents.flatMap(({spent}) => states.map((state) => spent.get(state) ?? 0)));
}

export class ReportData {
	readonly snapshot: Snapshot;
	readonly query: CrewQuery;
	/** The report covers the time from `start` to `at`. */
	readonly start: number;
	readonly at: number;
	readonly wording: Wording;
	/** Worst first, as on screen. */
	readonly incidents: readonly Incident[];
	readonly responses: ReadonlyMap<Fact, StallResponse>;
	/** The agents that did anything; those that lost the most time come first. */
	readonly times: readonly AgentTime[];
	readonly work: WorkTotals;
	readonly #agents: ReadonlyMap<string | undefined, Entry<AgentHistory>>;

	constructor(snapshot: Snapshot, withFolders: boolean) {
		const {at, query} = snapshot;
		this.snapshot = snapshot;
		this.query = query;
		this.at = at;
		this.start = clamp(query.crew.start ?? at, Math.min(query.view.since, at), at);
		this.wording = new Wording(snapshot, this.start, withFolders);
		this.incidents = listIncidents(query);
		const responses = stallResponses(query, this.incidentsOf('stalls'), snapshot.agents);
		this.responses = new Map(responses.map((response) => [response.stall, response]));
		this.times = agentTimes(query);
		this.work = totalWork(snapshot);
		this.#agents = new Map(query.crew.agents().map((agent) => [agent.id, agent]));
	}

	incidentsOf<Name extends Incident['table']>(table: Name): Fact<Name>[] {
		return this.incidents.filter((incident) => incident.table === table) as Fact<Name>[];
	}

	historyOf(agent: string | undefined): AgentHistory | undefined {
		return this.#agents.get(agent)?.history;
	}

	/** Whether this agent's own source records it. Other agents' sources may differ. */
	recordsFor(agent: string | undefined, capability: Capability): boolean {
		const timeline = this.#agents.get(agent)?.project.timeline;
		return timeline ? timeline.recordedFrom(capability) <= this.at : this.query.records(capability);
	}
}

function agentTimes(query: CrewQuery): AgentTime[] {
	const ranked = [...stateIntervals(query)].map(([id, intervals]) => {
		const spent = new Map<BusyState, number>();
		for (const {state, start, end} of intervals) addTo(spent, state, end - start);
		const agent = {id, intervals, spent};
		return {agent, blocked: timeIn([agent], blockedStates), working: spent.get('working') ?? 0};
	});
	return ranked
		.sort((a, b) => b.blocked - a.blocked || b.working - a.working)
		.map(({agent}) => agent);
}
