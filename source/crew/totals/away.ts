// When the person was away. A night at a prompt says nothing about the prompt, unlike a slow answer.

import type {Interval} from '../../store/intervals.ts';
import {greatest, least} from '../../store/numbers.ts';
import {partitionPoint} from '../../store/order.ts';
import {hour, minute} from '../../text/duration.ts';
import {profileAt} from '../../timeline/agent-history.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {Selection} from '../../timeline/episode-index.ts';
import type {TableName, WaitReason} from '../../timeline/vocabulary.ts';
import {commission, endOfTime} from '../../timeline/vocabulary.ts';
import type {Crew} from '../query/crew.ts';
import type {Fact} from '../query/fact.ts';
import {countedFrom} from '../query/fact.ts';
import type {ProjectTimeline} from '../query/project-timeline.ts';
import type {CrewQuery} from '../query/query.ts';
import type {OtherSessions} from '../query/view.ts';
import {listWaits} from '../snapshot/waits.ts';

/** The person is away during any longer stretch with no prompt, answer or interrupt. */
export const awayAfter = hour;

export const awayNote = 'Away: over an hour with no prompt, answer or interrupt from you.';

/**
 * The stretches that touch the view, in order. Every session counts, whatever the filter, and so does
 * the hour before the window, which decides how long the first stretch is.
 */
export function awayStretches({crew, view}: CrewQuery): Interval[] {
	if (!crew.timelines.some(({recordedFrom}) => recordedFrom.nudges !== undefined)) return [];
	const since = Math.max(view.since - awayAfter - 1, crew.start ?? view.at);
	const at = view.awayKnownUntil ?? view.at;
	const edges = [since, ...signsOfPerson(crew, since, at, view.otherSessions), at];
	return edges
		.map((start, index) => ({start, end: edges[index + 1] ?? start}))
		.filter(({start, end}) => end - start > awayAfter);
}

/** Gives the time away during each of the waits, which may have begun before the view. */
export function awayDuringWaits(
	query: CrewQuery,
	waits: readonly Fact<'waits'>[],
): (wait: Fact<'waits'>) => number {
	const {at, since} = query.view;
	const stretches = awayStretches(
		query.with({since: Math.min(since, least(waits.map(countedFrom)))}),
	);
	return (wait) => timeAway(stretches, {start: countedFrom(wait), end: wait.end ?? at});
}

/** From when the other sessions are still to be read, if they may show that the person was there during a wait. */
export function uncheckedFrom(query: CrewQuery): number | undefined {
	const {otherSessions: known, at, awayKnownUntil = at} = query.view;
	if (!known) return undefined;
	const waits = listWaits(query);
	const awayDuring = awayDuringWaits(query, waits);
	const doubtful = waits.filter((wait) => awayDuring(wait) > 0);
	if (doubtful.length === 0) return undefined;
	// A prompt up to an hour before or after a wait can make a stretch too short to count.
	const start = least(doubtful.map(countedFrom)) - awayAfter - 1;
	const end = greatest(doubtful.map((wait) => wait.end ?? at)) + awayAfter;
	if (start < known.start) return start;
	// A live view moves on all the time, and would otherwise never be done reading.
	const isStale = Math.min(end, awayKnownUntil) > known.end + minute;
	return isStale ? known.end : undefined;
}

/** The times of the person's prompts, answers and interrupts from `since` to `at`, in order. */
export function signsOfPerson(
	crew: Crew,
	since: number,
	at: number,
	others?: OtherSessions,
): number[] {
	const own = crew.projects.flatMap((project) => signsIn(project, {since, at}));
	const signs = [...own, ...(others?.signs ?? [])];
	return [...new Set(signs)].filter((time) => since <= time && time <= at).sort((a, b) => a - b);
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

export const isMarkOfPerson = ({kind}: Episode<'marks'>): boolean =>
	kind === 'interrupt' || kind === 'answer';

function signsIn(project: ProjectTimeline, selection: Selection): number[] {
	const {agents, signsElsewhere = []} = project.timeline;
	const isDrivenByPerson = ({subject: {agent, peer}}: Episode): boolean =>
		!profileAt(agents.get(agent ?? peer ?? ''), endOfTime).isHeadless;
	const all = <Name extends TableName>(table: Name): Episode<Name>[] =>
		[...project.index(table).started(selection)].filter(isDrivenByPerson);
	const prompts = [
		...all('nudges'),
		...all('deliveries').filter(({kind, subject}) => kind === commission && !subject.agent),
		...all('marks').filter(isMarkOfPerson),
	];
	// A wait also ends with its process, which may have crashed.
	const deaths = new Set(
		all('runs').flatMap(({outcome, end}) => (outcome === 'process gone' ? end : [])),
	);
	const answered = all('waits').filter(
		({kind, outcome, note, end}) =>
			kind === 'waiting' && outcome !== 'lost' && !liftsByItself(note?.reason) && !deaths.has(end),
	);
	return [...prompts.map(({start}) => start), ...answered.map(({end}) => end), ...signsElsewhere];
}

/** The program may try again unasked. If a person ended such a wait, their prompt shows it. */
const liftsByItself = (reason: WaitReason | undefined): boolean =>
	reason === 'limit' || reason === 'failed';
