import path from 'node:path';
import type {Interval} from '../../store/intervals.ts';
import {formatNear, formatWithYear} from '../../text/clock.ts';
import {day, formatDuration, parseDuration} from '../../text/duration.ts';
import {parseAge, parseTypedTime} from '../../text/typed-time.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';

/** Crew ids to keep. A missing list keeps all; an empty one keeps nothing. */
export type Filter = {
	readonly agents?: readonly string[] | undefined;
	readonly sprints?: readonly string[] | undefined;
	/** A project's id is its name, or its folder if another has that name. */
	readonly projects?: readonly string[] | undefined;
};

export const projectName = (id: string): string => path.basename(id);

export const isFiltering = ({agents, sprints, projects}: Filter): boolean =>
	Boolean(agents ?? sprints ?? projects);

/** What to look at: the crew at time `at`, filtered, without what ended before `since`. */
export type View = {
	readonly at: number;
	readonly since: number;
	readonly filter: Filter;
	/** The person has paused or gone back, so what holds only at the present is left out. */
	readonly isPast?: boolean;
	/** Time away is judged by the prompts up to this time, in place of `at`. */
	readonly awayKnownUntil?: number;
	/** Missing if the crew has every session that tells when the person was away. */
	readonly elsewhere?: ActivityElsewhere | undefined;
};

/** What the person did in the sessions that the crew leaves out. Those were read from `start` to `end`. */
export type ActivityElsewhere = Interval & {
	/** When they prompted, answered or interrupted. */
	readonly times: readonly number[];
	/** The paths of the files there that could not be read. */
	readonly unread: readonly string[];
};

/** The window as the person set it: a length that moves with the view, a fixed time, or all. */
export type TimeWindow = {readonly length: number} | {readonly since: number} | 'all';

/** `all`, a length such as `7d`, or a time, for a window that ends at `end`. */
export function parseWindow(text: string, end: number, present = end): TimeWindow | undefined {
	if (text === 'all') return 'all';
	const length = parseDuration(text);
	if (length !== undefined) return length > end ? 'all' : {length};
	// Like `2h`, `2h ago` counts back from the window's end. Only `yesterday` needs the present.
	const since = parseTypedTime(text, parseAge(text) === undefined ? present : end, {end});
	return since === undefined ? undefined : {since};
}

/** `last 24h`, `since 02:30`; nothing for all. */
export function describeWindow(window: TimeWindow, at: number): string | undefined {
	if (window === 'all') return undefined;
	if ('since' in window) return `since ${formatNear(window.since, at)}`;
	return `last ${window.length === day ? '24h' : formatDuration(window.length)}`;
}

export function windowStart(window: TimeWindow, at: number): number {
	if (window === 'all') return startOfTime;
	return 'length' in window ? at - window.length : window.since;
}

/** A window never starts after it ends. One that starts after `end` runs on to the present. */
export function windowEnd(window: TimeWindow, end: number, present: number): number {
	const start = windowStart(window, end);
	return start > end ? Math.max(start, present) : end;
}

type Dated = {readonly newestRow: number | undefined};

/** `10 Mar 2026 14:22`, if every row is older than the window. */
export function newestBeforeWindow({newestRow}: Dated, {since}: View): string | undefined {
	if (newestRow === undefined || newestRow >= since) return undefined;
	return formatWithYear(newestRow);
}

export function nothingRecentNote(crew: Dated, view: View): string | undefined {
	const newest = newestBeforeWindow(crew, view);
	return newest && `Nothing is that recent: the newest row is from ${newest}.`;
}
