// A *lane* is one agent's history as a picture shows it: stretches, with marks on them.
import {compareText, obtain} from '../store/collections.ts';
import type {Span} from './episode-index.ts';
import {always, type TableName} from './facts.ts';
import type {Lens} from './lens.ts';
import {type Stretch, stretchesOf} from './stretches.ts';

const markKinds = ['finding', 'nudge', 'model', 'completion'] as const;

export type Mark = {readonly kind: (typeof markKinds)[number]; readonly time: number};

export type Lane = {readonly stretches: readonly Stretch[]; readonly marks: Mark[]};

const sources: Readonly<
	Record<Mark['kind'], readonly [TableName, timeOf: (span: Span) => number | false]>
> = {
	finding: ['findings', ({start}) => start],
	nudge: ['nudges', ({end}) => end],
	model: ['marks', ({label, end}) => label.kind === 'model' && end],
	completion: ['work', ({label, end}) => label.outcome === 'completed' && end],
};

/** The agents that have anything in the view, as they arrived. `grain` is as for `stretchesOf`. */
export function lanesOf(lens: Lens, grain: number): Map<string, Lane> {
	const {at, since} = lens.view;
	const lanes = new Map<string, Lane>();
	for (const [agent, stretches] of stretchesOf(lens, grain))
		lanes.set(agent, {stretches, marks: []});
	for (const [part, selection] of lens.selections) {
		for (const kind of markKinds) {
			const [table, timeOf] = sources[kind];
			for (const span of part.timeline.index(table).spans(selection, grain)) {
				const {agent} = span.label;
				const time = timeOf(span);
				if (!agent || time === false || time < since || time > at) continue;
				if (selection.agents && !selection.agents.has(agent)) continue;
				const lane = obtain(lanes, part.agentId(agent), () => ({stretches: [], marks: []}));
				lane.marks.push({kind, time});
			}
		}
	}
	const arrivals = new Map(
		lens.crew.parts.flatMap((part) =>
			[...part.timeline.agents].map(([id, {since}]) => [part.agentId(id), since] as const),
		),
	);
	const arrivalOf = (agent: string): number => arrivals.get(agent) ?? always;
	return new Map([...lanes].sort(([a], [b]) => arrivalOf(a) - arrivalOf(b) || compareText(a, b)));
}
