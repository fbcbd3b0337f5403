// What the picture shows: one lane for each of the agents that matter most.
import {describeHappening} from '../../crew/describe.ts';
import {type Fact, factOf} from '../../crew/fact.ts';
import type {TableName} from '../../crew/facts.ts';
import {obtain} from '../../store/collections.ts';
import {minute} from '../../text/duration.ts';
import {phrase, plural} from '../../text/words.ts';
import {type Lane, type Mark, type MarkKind, remark, type Section, section} from '../document.ts';
import type {Study} from '../study.ts';
import {clip} from '../wording.ts';

const mostLanes = 20;

export function timeline(study: Study): Section | undefined {
	const {start, at, say, times} = study;
	const end = pictureEnd(study);
	const marks = marksByAgent(study, end);
	const agents = [...new Set([...times.map(({id}) => id), ...marks.keys()])];
	if (agents.length === 0 || end <= start) return undefined;

	const stretches = new Map<string | undefined, Lane['stretches']>(
		times.map((one) => [one.id, one.stretches]),
	);
	const lanes = agents.slice(0, mostLanes).map((id) => ({
		name: say.agent(id) || '(no agent)',
		stretches: stretches.get(id)?.filter((stretch) => stretch.start < end) ?? [],
		marks: marks.get(id) ?? [],
	}));
	const hidden = agents.length - lanes.length;
	const remarks = phrase([
		hidden > 0 &&
			`${plural(hidden, 'agent')} that lost less time ${hidden > 1 ? 'are' : 'is'} not drawn.`,
		end < at &&
			`Nothing was logged after ${say.time(study.lens.crew.newestRow ?? end)}, so the picture stops early.`,
	]);
	return section('Timeline', [
		{type: 'picture', picture: {start, end, lanes}},
		remarks && remark(remarks),
	]);
}

/** A day of silence at the end would squeeze all that happened into one corner. */
function pictureEnd({start, at, lens, incidents}: Study): number {
	const {newestRow = at} = lens.crew;
	if (newestRow <= start) return at;
	const last = incidents.reduce((latest, one) => Math.max(latest, one.start), newestRow);
	const end = last + Math.max(minute, (last - start) / 10);
	return at - start > 1.5 * (end - start) ? end : at;
}

const marked: readonly (readonly [MarkKind, TableName])[] = [
	['completion', 'work'],
	['nudge', 'nudges'],
	['finding', 'findings'],
	['model', 'marks'],
];

function marksByAgent({lens, at, start, say}: Study, end: number): Map<string | undefined, Mark[]> {
	const marks = new Map<string | undefined, Mark[]>();
	const wanted = lens.view.filter.agents;
	const describe = (fact: Fact, time: number): string => {
		const side = fact.table === 'work' ? 'end' : 'start';
		return `${say.time(time)} ${clip(describeHappening({side, time, fact}, say.agent), 200)}`;
	};
	for (const [part, selection] of lens.selections) {
		for (const [kind, name] of marked) {
			const table = part.timeline.tables[name];
			for (const row of part.timeline.index(name).started(selection)) {
				const label = table.labelOf(row);
				if (name === 'work' && label.outcome !== 'completed') continue;
				if (name === 'marks' && label.kind !== 'model') continue;
				const time = (name === 'work' ? table.end : table.start).get(row);
				const agent = label.agent && part.agentId(label.agent);
				if (time < start || time > end || (wanted && !wanted.includes(agent ?? ''))) continue;
				const text = (): string => describe(factOf(part, name, row, at), time);
				obtain(marks, agent, () => []).push({kind, time, text});
			}
		}
	}
	return marks;
}
