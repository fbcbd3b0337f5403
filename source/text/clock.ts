// Wall-clock times in the process's zone. Intl is avoided: its first use costs tens of milliseconds.
import {parseDuration} from './duration.ts';
import {parseTimestamp} from './timestamp.ts';

const twoDigits = (value: number): string => String(value).padStart(2, '0');

export function formatClock(time: number): string {
	const date = new Date(time);
	return `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

export function formatSeconds(time: number): string {
	return `${formatClock(time)}:${twoDigits(new Date(time).getSeconds())}`;
}

/** `3 Nov` */
export function formatDay(time: number): string {
	const date = new Date(time);
	return `${date.getDate()} ${date.toDateString().slice(4, 7)}`;
}

/** `Tue 3 Nov` */
export function formatDate(time: number): string {
	return `${new Date(time).toDateString().slice(0, 3)} ${formatDay(time)}`;
}

/** The clock alone on the day of `present`, else with the date. */
export function formatNear(time: number, present: number): string {
	const sameDay = new Date(time).toDateString() === new Date(present).toDateString();
	return sameDay ? formatClock(time) : `${formatDay(time)} ${formatClock(time)}`;
}

/** `UTC`, `UTC+05:30` */
export function formatZone(time: number): string {
	const offset = -new Date(time).getTimezoneOffset();
	if (offset === 0) return 'UTC';
	const size = Math.abs(offset);
	return `UTC${offset > 0 ? '+' : '-'}${twoDigits(Math.floor(size / 60))}:${twoDigits(size % 60)}`;
}

export const timeExamples = '2026-11-03T02:30:00Z, 02:30 or "20m ago"';

/**
 * A time as a person types it: ISO 8601, a local date, the last `02:30` up to `present`, or
 * `20m ago` (`ago` is optional).
 */
export function parseTypedTime(typed: string, present: number): number | undefined {
	const text = typed.trim();
	const time = localDateTime(text) ?? parseTimestamp(text) ?? lastClockTime(text, present);
	if (time !== undefined) return time;
	const duration = parseDuration(text.replace(/ ago$/i, ''));
	return duration === undefined || duration > present ? undefined : present - duration;
}

/** A person types the time that the screen shows, so unlike a log's, one with no zone is local. */
function localDateTime(text: string): number | undefined {
	const [, date, clock = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+))?$/i.exec(text) ?? [];
	const local = `${date}T${clock}`;
	return date && parseTimestamp(local) !== undefined ? Date.parse(local) : undefined;
}

function lastClockTime(text: string, present: number): number | undefined {
	const match = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/.exec(text);
	if (!match) return undefined;
	const date = new Date(present);
	date.setHours(Number(match[1]), Number(match[2]), Number(match[3] ?? 0), 0);
	if (date.getTime() > present) date.setDate(date.getDate() - 1);
	return date.getTime();
}
