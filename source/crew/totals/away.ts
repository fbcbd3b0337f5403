// When the person was away. A night at a prompt says nothing about the prompt, unlike a slow answer.

import type {Interval} from '../../store/intervals.ts';
import {greatest, least} from '../../store/numbers.ts';
import {partitionPoint} from '../../store/order.ts';
import {hour, minute} from '../../text/duration.ts';
import {plural} from '../../text/words.ts';
import {profileAt} from '../../timeline/agent-history.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {Selection} from '../../timeline/episode-index.ts';
import {countUpTo} from '../../timeline/series.ts';
import type {TableName, WaitReason} from '../../timeline/vocabulary.ts';
import {commission, endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import type {Crew} from '../query/crew.ts';
import type {Fact} from '../query/fact.ts';
import {countedFrom} from '../query/fact.ts';
import type {ProjectTimeline} from '../query/project-timeline.ts';
import type {CrewQuery} from '../query/query.ts';
import type {ActivityElsewhere, View} from '../query/view.ts';
import {listWaits} from '../snapshot/waits.ts';

/** The person is away during any longer stretch with no prompt, answer or interrupt. */
export const awayAfter = hour;

export const awayNote = 'Away: over an hour with no prompt, answer or interrupt from you.';

/** It gives no path, since that would name another project in what may be shared. */
export function unreadElsewhereNote({elsewhere}: View): string | undefined {
	const count = elsewhere?.unread.length;
	if (!count) return undefined;
	return `Time away may be too high: ${plural(count, 'source')} of other projects could not be read; crew-top check --all says why.`;
}

/**
 * The stretches that touch the view, in order. Every session counts, whatever the filter, and so does
 * the hour before the window, which decides how long the first stretch is.
 */
export function awayStretches({crew, view}: CrewQuery): Interval[] {
	if (!crew.timelines.some(({recordedFrom}) => recordedFrom.nudges !== undefined)) return [];
	const since = Math.max(view.since - awayAfter - 1, judgedFrom(crew) ?? view.at);
	const at = view.awayKnownUntil ?? view.at;
	const edges = [since, ...signsOfPerson(crew, since, at, view.elsewhere), at];
	return edges
		.map((start, index) => ({start, end: edges[index + 1] ?? start}))
		.filter(({start, end}) => end - start > awayAfter);
}

/** A log may not record the prompt that began it, so the time before it counts only if a script began it. */
function judgedFrom({start, projects}: Crew): number | undefined {
	if (start === undefined) return undefined;
	const isScripted = projects.some((project) =>
		[...project.index('runs').started({since: start, at: start})].some(
			(run) => !isDrivenByPerson(project, run),
		),
	);
	return isScripted ? startOfTime : start;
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

/** A sign of the person in this interval can make a stretch during the wait too short to count. */
const aroundWait = (wait: Fact<'waits'>, at: number): Interval => ({
	start: countedFrom(wait) - awayAfter - 1,
	end: (wait.end ?? at) + awayAfter,
});

/** The time from which the other sessions must be read, or nothing if they can change no figure. */
export function readElsewhereFrom(query: CrewQuery): number | undefined {
	const {elsewhere: known, at, awayKnownUntil = at} = query.view;
	if (!known) return undefined;
	const waits = listWaits(query);
	const awayDuring = awayDuringWaits(query, waits);
	const needed = waits.filter((wait) => awayDuring(wait) > 0).map((wait) => aroundWait(wait, at));
	if (needed.length === 0) return undefined;
	const start = least(needed.map((each) => each.start));
	if (start < known.start) return start;
	const end = Math.min(awayKnownUntil, greatest(needed.map((each) => each.end)));
	// A live view has them read again at most once a minute.
	return end > known.end + minute ? known.end : undefined;
}

/** Those signs of the person on which the time away of the view's waits depends, in order. */
export function signsAroundWaits(query: CrewQuery): number[] {
	const {at, elsewhere} = query.view;
	const intervals = listWaits(query).map((wait) => aroundWait(wait, at));
	const signs = signsOfPerson(query.crew, least(intervals.map(({start}) => start)), at, elsewhere);
	const near = intervals.flatMap(({start, end}) =>
		signs.slice(countUpTo(signs, start), countUpTo(signs, end)),
	);
	return [...new Set(near)].sort((a, b) => a - b);
}

/** The times of the person's prompts, answers and interrupts from `since` to `at`, in order. */
export function signsOfPerson(
	crew: Crew,
	since: number,
	at: number,
	elsewhere?: ActivityElsewhere,
): number[] {
	const own = crew.projects.flatMap((project) => signsIn(project, {since, at}));
	const signs = [...own, ...(elsewhere?.times ?? [])];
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

const isDrivenByPerson = (
	{timeline}: ProjectTimeline,
	{subject: {agent, peer}}: Episode,
): boolean => !profileAt(timeline.agents.get(agent ?? peer ?? ''), endOfTime).isHeadless;

function signsIn(project: ProjectTimeline, selection: Selection): number[] {
	const {signsElsewhere = []} = project.timeline;
	const all = <Name extends TableName>(table: Name): Episode<Name>[] =>
		[...project.index(table).started(selection)].filter((each) => isDrivenByPerson(project, each));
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
