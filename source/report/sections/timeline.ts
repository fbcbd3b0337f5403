// What the picture shows: one lane for each of the agents that matter most.
import {describeEvent} from '../../crew/incidents/describe.ts';
import {factOf} from '../../crew/query/fact.ts';
import type {FeedEvent} from '../../crew/query/query.ts';
import {markSources} from '../../crew/snapshot/lanes.ts';
import {type StateInterval, stateIntervals} from '../../crew/snapshot/state-intervals.ts';
import type {Totals} from '../../crew/totals/totals.ts';
import {getOrCreate} from '../../store/maps.ts';
import {greatest} from '../../store/numbers.ts';
import {axisEnd} from '../../text/periods.ts';
import {phrase, plural} from '../../text/words.ts';
import {folded, footnote, type Mark, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {truncate} from '../wording.ts';

const maxLanes = 20;

export function timeline(data: ReportData): Section | undefined {
	const {start, at, wording, query} = data;
	const [intervals, marks] = [stateIntervals(query), marksByAgent(data)];
	const end = pictureEnd(data, intervals.values(), marks.values());
	const ranked = data
		.totalsBy('agent')
		.rows.toSorted((a, b) => timeLost(b) - timeLost(a))
		.map(({key}) => key)
		.filter((id) => intervals.has(id));
	const agents = [...new Set([...ranked, ...intervals.keys(), ...marks.keys()])];
	if (agents.length === 0 || end <= start) return undefined;

	const lanes = agents.slice(0, maxLanes).map((id) => ({
		name: wording.agent(id) || '(no agent)',
		intervals: intervals.get(id ?? '') ?? [],
		marks: marks.get(id) ?? [],
	}));
	const hidden = agents.length - lanes.length;
	const notes = phrase([
		hidden > 0 &&
			`${plural(hidden, 'agent')} that lost less time ${hidden > 1 ? 'are' : 'is'} not drawn.`,
		end < at && `The picture stops at ${wording.time(end)}, since nothing new begins after that.`,
	]);
	const drawn = section('Timeline', [
		{type: 'picture', picture: {start, end, lanes}},
		notes && footnote(notes),
	]);
	// A picture of a few agents among many is no overview.
	return hidden > lanes.length ? folded(drawn) : drawn;
}

const timeLost = ({time: {waiting = 0, stalled = 0, held = 0}}: Totals): number =>
	waiting + stalled + held;

function pictureEnd(
	{start, at, query}: ReportData,
	intervals: Iterable<readonly StateInterval[]>,
	marks: Iterable<readonly Mark[]>,
): number {
	const {newestRow = at} = query.crew;
	const lastChange = ({state, start, end}: StateInterval): number =>
		state === 'your_turn' ? start : Math.max(start, Math.min(end, newestRow));
	const last = greatest([
		...[...intervals].map((lane) => greatest(lane.map(lastChange))),
		...[...marks].map((lane) => greatest(lane.map(({time}) => time))),
	]);
	return axisEnd(start, last, at);
}

function marksByAgent({query, at, start, wording}: ReportData): Map<string | undefined, Mark[]> {
	const marks = new Map<string | undefined, Mark[]>();
	const wanted = query.view.filter.agents;
	const describe = (event: FeedEvent): string =>
		`${wording.time(event.time)} ${truncate(describeEvent(event, wording.agent), 200)}`;
	for (const [project, selection] of query.selections) {
		for (const {kind, table: name, side, accepts} of markSources) {
			for (const episode of project.index(name).started(selection)) {
				if (accepts?.(episode) === false) continue;
				const time = episode[side];
				const agent = episode.subject.agent && project.agentId(episode.subject.agent);
				if (time < start || (wanted && !wanted.includes(agent ?? ''))) continue;
				const text = (): string => describe({side, time, fact: factOf(project, name, episode, at)});
				getOrCreate(marks, agent, () => []).push({kind, time, text});
			}
		}
	}
	return marks;
}
