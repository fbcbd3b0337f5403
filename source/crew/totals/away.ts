// When the person was away. A night at a prompt says nothing about the prompt, unlike a slow answer.

import type {Interval} from '../../store/intervals.ts';
import {clamp} from '../../store/numbers.ts';
import {partitionPoint} from '../../store/order.ts';
import {hour} from '../../text/duration.ts';
import {profileAt} from '../../timeline/agent-history.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {Selection} from '../../timeline/episode-index.ts';
import type {TableName, WaitReason} from '../../timeline/vocabulary.ts';
import {commission, endOfTime} from '../../timeline/vocabulary.ts';
import type {ProjectTimeline} from '../query/project-timeline.ts';
import type {CrewQuery} from '../query/query.ts';

/** The person is away during any longer stretch with no prompt, answer or interrupt. */
export const awayAfter = hour;

export const awayNote =
	'Away: over an hour with no prompt, answer or interrupt from you in any session.';

/**
 * The stretches that touch the view, in order. Every session counts, whatever the filter, and so does
 * what lies just outside the view, since that decides how long its first and last stretches are.
 */
export function awayStretches({crew, view}: CrewQuery, clock = Date.now()): Interval[] {
	if (!crew.timelines.some(({recordedFrom}) => recordedFrom.nudges !== undefined)) return [];
	const since = Math.max(view.since - awayAfter - 1, crew.start ?? view.at);
	const at = clamp(crew.end(clock), view.at, view.at + awayAfter + 1);
	const signs = crew.projects
		.flatMap((project) => signsOfPerson(project, {since, at}))
		.filter((time) => since < time && time < at);
	const edges = [since, ...signs.sort((a, b) => a - b), at];
	return edges
		.map((start, index) => ({start, end: edges[index + 1] ?? start}))
		.filter(({start, end}) => end - start > awayAfter);
}

/** How much of the interval lies in the stretches. */
export function timeAway(stretches: readonly Interval[], {start, end}: Interval): number {
	let time = 0;
	let index = partitionPoint(
		stretches.length,
		(each) => (stretches[each] as Interval).end <= start,
	);
	for (let next = stretches[index]; next && next.start < end; next = stretches[++index])
		time += Math.min(end, next.end) - Math.max(start, next.start);
	return time;
}

function signsOfPerson(project: ProjectTimeline, selection: Selection): number[] {
	const all = <Name extends TableName>(table: Name): Episode<Name>[] => [
		...project.index(table).started(selection),
	];
	const isDrivenByPerson = (agent = ''): boolean =>
		!profileAt(project.timeline.agents.get(agent), endOfTime).isHeadless;
	const prompts = [
		...all('nudges'),
		...all('deliveries').filter(({kind, subject}) => kind === commission && !subject.agent),
		...all('marks').filter(({kind}) => kind === 'interrupt'),
	].filter(({subject}) => isDrivenByPerson(subject.agent ?? subject.peer));
	// A wait also ends with its process, which may have crashed.
	const deaths = new Set(
		all('runs').flatMap(({outcome, end}) => (outcome === 'process gone' ? end : [])),
	);
	const answered = all('waits').filter(
		({kind, outcome, note, end}) =>
			kind === 'waiting' && outcome !== 'lost' && !liftsByItself(note?.reason) && !deaths.has(end),
	);
	return [...prompts.map(({start}) => start), ...answered.map(({end}) => end)];
}

/** The program may try again unasked. If a person ended such a wait, their prompt shows it. */
const liftsByItself = (reason: WaitReason | undefined): boolean =>
	reason === 'limit' || reason === 'failed';
