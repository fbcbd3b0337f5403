import parse from 'parse-duration';
import {formatCount} from './words.ts';

export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

// The library reads a number out of any text; a bare "10" would mean ten milliseconds.
const withUnits =
	/^(\d+(\.\d+)? ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?) ?)+$/i;

/** `90s`, `10m`, `1h30m`, `7d`, in milliseconds. */
export function parseDuration(text: string): number | undefined {
	return withUnits.test(text.trim()) ? (parse(text) ?? undefined) : undefined;
}

/** No finer than a minute, so that a screen at rest has nothing to redraw. */
export function formatAge(milliseconds: number): string {
	if (milliseconds < minute) return '<1m';
	if (milliseconds < hour) return `${Math.floor(milliseconds / minute)}m`;
	if (milliseconds < day) return twoUnits(milliseconds, [hour, 'h'], [minute, 'm']);
	return twoUnits(milliseconds, [day, 'd'], [hour, 'h']);
}

/** For lengths that no longer change, where seconds can matter. */
export function formatDuration(milliseconds: number): string {
	if (milliseconds < minute) return `${Math.floor(milliseconds / second)}s`;
	if (milliseconds < 5 * minute) return twoUnits(milliseconds, [minute, 'm'], [second, 's']);
	return formatAge(milliseconds);
}

/** A sum of agents' time, in hours: "2d" would read as two days on the calendar. */
export function formatHours(milliseconds: number): string {
	const time = Math.round(milliseconds / second) * second;
	return time < day ? formatDuration(time) : `${formatCount(Math.round(time / hour))}h`;
}

type Unit = readonly [size: number, name: string];

function twoUnits(
	milliseconds: number,
	[large, largeName]: Unit,
	[small, smallName]: Unit,
): string {
	const rest = Math.floor((milliseconds % large) / small);
	return `${Math.floor(milliseconds / large)}${largeName}${rest > 0 ? `${rest}${smallName}` : ''}`;
}
