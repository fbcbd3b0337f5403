// Where a jump to an agent leads.

import type {Fact} from '../crew/query/fact.ts';
import {isBusy, listAgents} from '../crew/snapshot/agent-states.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {getOrCreate} from '../store/maps.ts';
import {phrase} from '../text/words.ts';
import type {Profile, Whereabouts} from '../timeline/agent-history.ts';
import {panesAt, profileAt} from '../timeline/agent-history.ts';
import type {TimelineHost} from '../timeline/host.ts';
import {valueAt} from '../timeline/series.ts';
import {endOfTime} from '../timeline/vocabulary.ts';

export type Destination = {
	readonly agent: string;
	readonly name: string;
	/** Set if a host has told of it. */
	readonly host: TimelineHost | undefined;
	/** There are several where they cannot be told apart. */
	readonly panes: readonly string[];
	/** Of the session that the agent is, or works for. */
	readonly session: Profile;
	/** Set while that session is known to be running. */
	readonly process: Whereabouts | undefined;
	hasEnded(): boolean;
};

export function destinationOf({query, nameOf}: Snapshot, agent: string): Destination {
	const entry = query.crew.agents().find(({id}) => id === agent);
	const root = query.crew.rootOf(agent);
	const process = valueAt(root?.history.process, endOfTime);
	const isBusyNow = (): boolean =>
		listAgents(query.with({filter: {agents: [root?.id ?? agent]}})).some(({state}) =>
			isBusy(state),
		);
	return {
		agent,
		name: nameOf(agent),
		host: entry?.project.timeline.host,
		panes: entry ? panesAt(entry.project.timeline.agents, entry.localId, endOfTime) : [],
		session: profileAt(root?.history, endOfTime),
		process,
		hasEnded: () => !process && !isBusyNow(),
	};
}

/** Where the agent is, for one that is in no tmux pane. */
export function whyNoPane({host, session, process, hasEnded}: Destination): string {
	if (!session.program) return 'it is not a session of a coding agent, so it has no tmux pane';
	if (!session.session)
		return 'it has no transcript on this machine, so its tmux pane is not known';
	if (session.session.job) return 'it runs in the background, and no tmux pane shows it';
	if (!process)
		return hasEnded()
			? 'it has ended'
			: 'its process cannot be seen, so its tmux pane is not known';
	const {pid, terminal} = process;
	return phrase([
		host
			? `it is running on ${host.name}, but in no pane of its tmux server`
			: 'it is running, but in no pane of this tmux server',
		pid !== undefined && `(${phrase([`process ${pid}`, terminal && `on ${terminal}`])})`,
	]);
}

/** A destination with the key of its most urgent alarm. */
export type JumpTarget = Destination & {readonly alarm: string};

/** The agents that need a person, most urgent first, with each pane once. */
export function listTargets(
	snapshot: Snapshot,
	isDismissed: (alarm: Fact, at: number) => boolean,
): JumpTarget[] {
	const byPlace = new Map<string, JumpTarget>();
	for (const {fact} of snapshot.alarms) {
		if (!fact.agent || isDismissed(fact, snapshot.at)) continue;
		const destination = destinationOf(snapshot, fact.agent);
		getOrCreate(byPlace, destination.panes.join() || fact.agent, () => ({
			...destination,
			alarm: fact.key,
		}));
	}
	return [...byPlace.values()];
}

/** Goes round the needs, so that each press of a key leads to another. */
export class JumpQueue {
	/** The alarms that it has led to since it last went round. */
	readonly #visited = new Set<string>();

	next(
		all: readonly JumpTarget[],
		isReachable: (need: JumpTarget) => boolean,
	): JumpTarget | undefined {
		// An alarm that cannot be reached must not stand in the way of those that can.
		const needs = all.toSorted((a, b) => Number(isReachable(b)) - Number(isReachable(a)));
		if (needs.every(({alarm}) => this.#visited.has(alarm))) this.#visited.clear();
		const need = needs.find(({alarm}) => !this.#visited.has(alarm));
		if (need) this.#visited.add(need.alarm);
		return need;
	}
}
