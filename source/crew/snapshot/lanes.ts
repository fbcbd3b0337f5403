// A *lane* is one agent's history as the timeline draws it: state intervals, and marks on them.

import {getOrCreate} from '../../store/maps.ts';
import {compareText} from '../../store/order.ts';
import type {Label} from '../../timeline/labels.ts';
import {startOfTime, type TableName} from '../../timeline/vocabulary.ts';
import type {Side} from '../query/edges.ts';
import type {CrewQuery} from '../query/query.ts';
import {type StateInterval, stateIntervals} from './state-intervals.ts';

export type MarkKind = 'completion' | 'nudge' | 'finding' | 'model';

export type Mark = {readonly kind: MarkKind; readonly time: number};

export type Lane = {readonly intervals: readonly StateInterval[]; readonly marks: Mark[]};

type MarkSource = {
	readonly kind: MarkKind;
	readonly table: TableName;
	/** Whether the mark is drawn at the episode's start or at its end. */
	readonly side: Side;
	readonly accepts?: (episode: Pick<Label, 'kind' | 'outcome'>) => boolean;
};

export const markSources: readonly MarkSource[] = [
	{kind: 'completion', table: 'work', side: 'end', accepts: ({outcome}) => outcome === 'completed'},
	{kind: 'nudge', table: 'nudges', side: 'start'},
	{kind: 'finding', table: 'findings', side: 'start'},
	{kind: 'model', table: 'marks', side: 'start', accepts: ({kind}) => kind === 'model'},
];

/** A lane for each agent with anything in the view, oldest agent first. See `stateIntervals`. */
export function lanesOf(query: CrewQuery, resolution: number): Map<string, Lane> {
	const {at, since} = query.view;
	const lanes = new Map<string, Lane>();
	for (const [agent, intervals] of stateIntervals(query, resolution))
		lanes.set(agent, {intervals, marks: []});
	for (const [project, selection] of query.selections) {
		for (const {kind, table, side, accepts} of markSources) {
			for (const span of project.index(table).spans(selection, resolution)) {
				const {agent} = span;
				const time = span[side];
				if (!agent || accepts?.(span) === false || time < since || time > at) continue;
				if (selection.agents && !selection.agents.has(agent)) continue;
				const lane = getOrCreate(lanes, project.agentId(agent), () => ({intervals: [], marks: []}));
				lane.marks.push({kind, time});
			}
		}
	}
	const arrivals = new Map(query.crew.agents().map(({id, history}) => [id, history.since]));
	const arrivalOf = (agent: string): number => arrivals.get(agent) ?? startOfTime;
	return new Map([...lanes].sort(([a], [b]) => arrivalOf(a) - arrivalOf(b) || compareText(a, b)));
}
