// Where a jump to an agent leads.

import type {Fact} from '../crew/query/fact.ts';
import {listAlarms} from '../crew/snapshot/needs-you.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {getOrCreate} from '../store/maps.ts';
import type {Profile} from '../timeline/agent-history.ts';
import {lineageOf, panesAt, profileAt} from '../timeline/agent-history.ts';
import {endOfTime} from '../timeline/vocabulary.ts';

export type Destination = {
	readonly agent: string;
	readonly name: string;
	/** There are several where they cannot be told apart. */
	readonly panes: readonly string[];
	/** Of the session that the agent is, or works for. */
	readonly session: Profile;
};

export function destinationOf({query, nameOf}: Snapshot, agent: string): Destination {
	const name = nameOf(agent);
	const entry = query.crew.agents().find(({id}) => id === agent);
	if (!entry) return {agent, name, panes: [], session: {}};
	const {agents} = entry.project.timeline;
	const root = lineageOf(agents, entry.localId, endOfTime).findLast((id) => agents.has(id));
	const session = profileAt(agents.get(root ?? ''), endOfTime);
	return {agent, name, panes: panesAt(agents, entry.localId, endOfTime), session};
}

/** A destination with the key of its most urgent alarm. */
export type Need = Destination & {readonly alarm: string};

/** The agents that need a person, most urgent first, with each pane once. */
export function listNeeds(
	snapshot: Snapshot,
	isDismissed: (alarm: Fact, at: number) => boolean,
): Need[] {
	const byPlace = new Map<string, Need>();
	for (const {fact} of listAlarms(snapshot)) {
		if (!fact.agent || isDismissed(fact, snapshot.at)) continue;
		const destination = destinationOf(snapshot, fact.agent);
		const [pane = fact.agent, other] = destination.panes;
		getOrCreate(byPlace, other ? fact.agent : pane, () => ({...destination, alarm: fact.key}));
	}
	return [...byPlace.values()];
}

/** Goes round the needs, so that each press of a key leads to another. */
export class JumpQueue {
	/** The alarms that it has led to since it last went round. */
	readonly #visited = new Set<string>();

	next(snapshot: Snapshot, isDismissed: (alarm: Fact, at: number) => boolean): Need | undefined {
		const needs = reachableFirst(listNeeds(snapshot, isDismissed));
		if (needs.every(({alarm}) => this.#visited.has(alarm))) this.#visited.clear();
		const need = needs.find(({alarm}) => !this.#visited.has(alarm));
		if (need) this.#visited.add(need.alarm);
		return need;
	}
}

/** An alarm that cannot be reached must not stand in the way of those that can. */
export function reachableFirst<Each extends Destination>(destinations: readonly Each[]): Each[] {
	return destinations.toSorted(
		(a, b) => Number(a.panes.length === 0) - Number(b.panes.length === 0),
	);
}
