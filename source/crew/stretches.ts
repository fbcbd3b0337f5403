// A *stretch* is a time that an agent spent in one state other than idle.
import {obtain} from '../store/collections.ts';
import {type AgentState, agentStates, type BusyState, stateCauses} from './agent-states.ts';
import type {CrewQuery} from './query.ts';

export type Stretch = {readonly state: BusyState; readonly start: number; readonly end: number};

/**
 * Each agent's stretches inside the view, in order and without overlap. They are exact unless a
 * `grain` is given, below which a picture cannot tell times apart.
 */
export function stretchesOf(query: CrewQuery, grain = 0): Map<string, Stretch[]> {
	const {at, since} = query.view;
	const byAgent = new Map<string, Stretch[]>();
	for (const [project, selection] of query.selections) {
		const own = new Map<string, Stretch[]>();
		for (const [state, table, kind] of stateCauses) {
			const latest = new Map<string, {start: number; end: number}>();
			for (const {label, start, end} of project.timeline.index(table).spans(selection, grain)) {
				if (!label.agent || (kind && label.kind !== kind)) continue;
				const stretch = {state, start: Math.max(start, since), end: Math.min(end, at)};
				if (stretch.start >= stretch.end) continue;
				const last = latest.get(label.agent);
				// A gap too short to show is closed here, which leaves far fewer stretches to sort.
				if (last && stretch.start >= last.start && stretch.start - last.end < grain) {
					last.end = Math.max(last.end, stretch.end);
					continue;
				}
				latest.set(label.agent, stretch);
				obtain(own, label.agent, () => []).push(stretch);
			}
		}
		for (const [agent, stretches] of own) byAgent.set(project.agentId(agent), flatten(stretches));
	}
	return byAgent;
}

/** Where stretches overlap, the most urgent state holds. */
function flatten(overlapping: readonly Stretch[]): Stretch[] {
	const edges = overlapping
		.flatMap(({state, start, end}) => [
			{time: start, state, change: 1},
			{time: end, state, change: -1},
		])
		.sort((a, b) => a.time - b.time);
	const depth = new Map<AgentState, number>();
	const stretches: Stretch[] = [];
	for (const [index, {time, state, change}] of edges.entries()) {
		depth.set(state, (depth.get(state) ?? 0) + change);
		const end = edges[index + 1]?.time ?? time;
		const holding = agentStates.find((each): each is BusyState => Boolean(depth.get(each)));
		if (end === time || !holding) continue;
		const last = stretches.at(-1);
		const continues = last?.state === holding && last.end === time;
		if (continues) stretches.pop();
		stretches.push({state: holding, start: continues ? last.start : time, end});
	}
	return stretches;
}
