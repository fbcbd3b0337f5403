// The intervals that each agent spent in one state, other than idle. Each moment has the state
// that a view of that moment shows.
import {getOrCreate} from '../../store/maps.ts';
import type {CrewQuery} from '../query/query.ts';
import {type AgentState, type BusyState, stateCauses} from './agent-states.ts';

export type StateInterval = {
	readonly state: BusyState;
	readonly start: number;
	readonly end: number;
};

/**
 * Each agent's intervals inside the view, in order and without overlap. With a `resolution` in
 * milliseconds, any finer detail may be lost, which is quicker for drawing.
 */
export function stateIntervals(query: CrewQuery, resolution = 0): Map<string, StateInterval[]> {
	const {at, since} = query.view;
	const byAgent = new Map<string, StateInterval[]>();
	for (const [project, selection] of query.selections) {
		const own = new Map<string, StateInterval[]>();
		for (const [state, table, kind] of stateCauses) {
			const latest = new Map<string, {start: number; end: number}>();
			const spans = project.index(table).openSpans(selection, resolution);
			for (const span of spans) {
				const {agent, start, end} = span;
				if (!agent || (kind && span.kind !== kind)) continue;
				const history = project.timeline.agents.get(agent);
				if (!history) continue;
				const interval = {
					state,
					start: Math.max(start, since, history.since),
					end: Math.min(end, at, history.until, project.knownUntil),
				};
				if (interval.start >= interval.end) continue;
				const last = latest.get(agent);
				// A gap too short to show is closed here, which leaves far fewer intervals to sort.
				if (last && interval.start >= last.start && interval.start - last.end < resolution) {
					last.end = Math.max(last.end, interval.end);
					continue;
				}
				latest.set(agent, interval);
				getOrCreate(own, agent, () => []).push(interval);
			}
		}
		for (const [agent, intervals] of own) byAgent.set(project.agentId(agent), flatten(intervals));
	}
	return byAgent;
}

/** Where intervals overlap, the first state that applies wins. */
function flatten(overlapping: readonly StateInterval[]): StateInterval[] {
	const edges = overlapping
		.flatMap(({state, start, end}) => [
			{time: start, state, change: 1},
			{time: end, state, change: -1},
		])
		.sort((a, b) => a.time - b.time);
	const depth = new Map<AgentState, number>();
	const intervals: StateInterval[] = [];
	for (const [index, {time, state, change}] of edges.entries()) {
		depth.set(state, (depth.get(state) ?? 0) + change);
		const end = edges[index + 1]?.time ?? time;
		const holding = stateCauses.find(([each]) => depth.get(each))?.[0];
		if (end === time || !holding) continue;
		const last = intervals.at(-1);
		const continues = last?.state === holding && last.end === time;
		if (continues) intervals.pop();
		intervals.push({state: holding, start: continues ? last.start : time, end});
	}
	return intervals;
}
