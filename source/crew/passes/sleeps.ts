// Time that the machine slept is no silence, and no work. Waits go on through it.

import {memoized} from '../../store/memoized.ts';
import {partitionPoint} from '../../store/order.ts';
import {day, second} from '../../text/duration.ts';
import {summaryOf} from '../../timeline/block-summary.ts';
import type {Block, Episode} from '../../timeline/episode.ts';
import {episodeOf, shownUntil} from '../../timeline/episode.ts';
import {EpisodeIndex} from '../../timeline/episode-index.ts';
import {isInSomeView} from '../../timeline/episodes.ts';
import {countUpTo} from '../../timeline/series.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {Sleep} from '../../timeline/vocabulary.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';

/** The edges of a sleep are known only to a few seconds. */
const margin = 5 * second;

export function withoutSleeps(
	timelines: Timeline[],
	given: readonly Sleep[],
	isLocal: (project: string) => boolean,
): Timeline[] {
	if (given.length === 0) return timelines;
	const local = localAmong(timelines, isLocal);
	const sleeps = confirmedSleeps(given, local);
	return timelines.map((timeline) =>
		local.includes(timeline) ? awake(timeline, sleeps) : timeline,
	);
}

/** A Crew Record is shown as it was recorded. */
export const localAmong = (
	timelines: readonly Timeline[],
	isLocal: (project: string) => boolean,
): Timeline[] =>
	timelines.filter(({scope, present}) => present === undefined && isLocal(scope.project));

/** The sleeps in which no agent did anything. Any other was only crew-top standing still. */
export function confirmedSleeps(sleeps: readonly Sleep[], timelines: readonly Timeline[]): Sleep[] {
	const disproved = new Set<Sleep>();
	for (const {signs} of timelines.flatMap(({agents}) => [...agents.values()])) {
		for (const sleep of during(sleeps, signs[0] ?? 0, signs.at(-1) ?? 0))
			if (isDisprovedBy(signs, sleep)) disproved.add(sleep);
	}
	return sleeps.filter((sleep) => !disproved.has(sleep));
}

/** `times` are those at which something happened, oldest first. */
export const isDisprovedBy = (times: readonly number[], {start, end}: Sleep): boolean =>
	(times[countUpTo(times, start + margin)] ?? endOfTime) < end - margin;

function during(sleeps: readonly Sleep[], start: number, end: number): Sleep[] {
	const countOf = (test: (sleep: Sleep) => boolean): number =>
		partitionPoint(sleeps.length, (index) => test(sleeps[index] as Sleep));
	return sleeps.slice(
		countOf((sleep) => sleep.end <= start),
		countOf((sleep) => sleep.start <= end),
	);
}

function awake(timeline: Timeline, sleeps: readonly Sleep[]): Timeline {
	const near = (block: Block): Sleep[] => {
		const {firstShown, settled} = summaryOf(block);
		// A stall shows only once its limit has passed, which takes less than a day.
		return during(sleeps, firstShown - day, settled);
	};
	const {runs, pauses} = timeline.blocks;
	const stalls = timeline.blocks.stalls.map((block) => awakeStalls(block, ...near(block)));
	const waits = timeline.blocks.waits.map((block) => awakeWaits(block, ...near(block)));
	const duringRuns = [...new Set(runs.flatMap(near))];
	const asleep = pausesFor(duringRuns, new EpisodeIndex(runs), new EpisodeIndex(waits));
	return {...timeline, blocks: {...timeline.blocks, stalls, waits, pauses: [...pauses, asleep]}};
}

const awakeStalls = memoized(
	(block: Block<'stalls'>, ...sleeps: Sleep[]): Block<'stalls'> =>
		sleeps.length === 0 ? block : [...block].flatMap((stall) => versionsOfStall(stall, sleeps)),
);

/** A sleep puts a stall off. One that comes later does not end it, and only shortens its silence. */
function versionsOfStall(stall: Episode<'stalls'>, sleeps: readonly Sleep[]): Episode<'stalls'>[] {
	const {note, end, until} = stall;
	if (note?.limit === undefined || note.quietSince === undefined) return [stall];
	const earlier: Episode<'stalls'>[] = [];
	let last = stall;
	for (const sleep of during(sleeps, note.quietSince, shownUntil(stall))) {
		const length = Math.min(sleep.end, end) - Math.max(sleep.start, note.quietSince);
		const shorter = {...last, note: {...note, slept: (last.note?.slept ?? 0) + length}};
		if (sleep.start < last.start) {
			const start = last.start + length;
			last = {...shorter, start, from: Math.max(start, last.from)};
		} else {
			earlier.push({...last, until: Math.min(sleep.end, until)});
			last = {...shorter, from: Math.max(sleep.end, last.from)};
		}
	}
	return last.start < end ? [...earlier, last].filter(isInSomeView) : [];
}

const awakeWaits = memoized(
	(block: Block<'waits'>, ...sleeps: Sleep[]): Block<'waits'> =>
		sleeps.length === 0 ? block : [...block].flatMap((wait) => guessPutOff(wait, sleeps) ?? []),
);

/** A prompt is guessed from a call that is overdue, and no call is overdue for having slept. */
function guessPutOff(
	wait: Episode<'waits'>,
	sleeps: readonly Sleep[],
): Episode<'waits'> | undefined {
	const [sleep] = wait.note?.isInferred ? during(sleeps, wait.start, wait.start) : [];
	if (!sleep) return wait;
	const start = wait.start + sleep.end - sleep.start;
	if (start >= shownUntil(wait)) return undefined;
	const note = {...wait.note, askedAt: sleep.end};
	return {...wait, start, from: Math.max(start, wait.from), note};
}

/** A pause for each run that was going on as the machine fell asleep. */
function pausesFor(
	sleeps: readonly Sleep[],
	runs: EpisodeIndex<'runs'>,
	waits: EpisodeIndex<'waits'>,
): Episode<'pauses'>[] {
	return sleeps.flatMap(({start, end}) => {
		const moment = {at: start + margin, since: start};
		const waiting = waits.open(moment).filter(({kind}) => kind === 'waiting');
		const isWaiting = ({subject}: Episode): boolean =>
			waiting.some(({subject: {agent, run}}) => agent === subject.agent && run === subject.run);
		return runs
			.open(moment)
			.filter((run) => !isWaiting(run))
			.map((run) =>
				episodeOf<'pauses'>({
					subject: run.subject,
					origin: run,
					kind: 'asleep',
					start,
					end: Math.min(end, run.end),
					note: {provenance: 'derived'},
				}),
			);
	});
}
