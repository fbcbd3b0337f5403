// Times as a person types them, which includes every form in which crew-top prints one.
import {minute, parseDuration} from './duration.ts';
import {parseTimestamp} from './timestamp.ts';

export const timeExamples = '2026-11-03T02:30:00Z, "3 Nov 02:30", 02:30, yesterday or "20m ago"';

/** Where to look for a time that is typed with no day or no year. */
export type Period = {readonly start?: number | undefined; readonly end: number};

/**
 * Takes ISO 8601, `20m ago`, and `Tue 3 Nov 2026 02:30:15 UTC+01:00` or any part of it that names a
 * day or a time of day. A day alone, `yesterday` included, means its first moment.
 */
export function parseTypedTime(
	typed: string,
	present: number,
	period: Period = {end: present},
): number | undefined {
	const text = typed.trim().replace(/,?\s+/g, ' ');
	const age = parseAge(text);
	if (age !== undefined) return age > present ? undefined : present - age;
	return localDateTime(text) ?? parseTimestamp(text) ?? parseWritten(text, present, period);
}

/** `20m ago`, `20m` or `now`, in milliseconds. An age under a minute is printed as `<1m`. */
export function parseAge(text: string): number | undefined {
	const length = text.trim().replace(/ ago$/i, '');
	return /^(now|<1m)$/i.test(length) ? 0 : parseDuration(length);
}

/** A person types the time that the screen shows, so unlike a log's, one with no zone is local. */
function localDateTime(text: string): number | undefined {
	const [, date, clock = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+))?$/i.exec(text) ?? [];
	const local = `${date}T${clock}`;
	return date && parseTimestamp(local) !== undefined ? Date.parse(local) : undefined;
}

const weekdays = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const months =
	'january february march april may june july august september october november december'.split(
		' ',
	);

/** A name may be cut down to three letters. */
const indexOfName = (names: readonly string[], word = ''): number =>
	names.findIndex((name) => name.startsWith(word));

const datePattern = /^(?:([a-z]{3,}) )?(\d\d?) ([a-z]{3,})(?: (\d{4}))?$/;
const clockPattern =
	/(?:^| )([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?: (utc)(?:([+-])(\d\d):(\d\d))?)?$/;

/** Any date falls on a given weekday within this many years, 29 February too. */
const calendarCycle = 28;

function parseWritten(text: string, present: number, period: Period): number | undefined {
	const words = text.toLowerCase();
	const date = words.replace(clockPattern, '');
	const onDay = timeOfDay(clockPattern.exec(words) ?? []);
	if (date === 'today') return onDay(daysAfter(present, 0));
	if (date === 'yesterday') return onDay(daysAfter(present, -1));
	if (date !== '') return nearest(daysNamed(date, period.end).map(onDay), period);
	if (words === '') return undefined;

	// The last such time in the period. If there is none, the one just after it, once that has come.
	const times = [2, 1, 0, -1, -2].map((count) => onDay(daysAfter(period.end, count)));
	const index = times.findIndex((time) => time <= period.end);
	const [after, last] = times.slice(index - 1) as [number, number];
	return last < (period.start ?? last) && after <= present ? after : last;
}

/** Gives a function from a local day to this time on it. With no clock, that is midnight. */
function timeOfDay(match: readonly (string | undefined)[]): (date: Date) => number {
	const [, hours = 0, minutes = 0, seconds = 0, zone, sign, zoneHours = 0, zoneMinutes = 0] = match;
	const clock = [Number(hours), Number(minutes), Number(seconds), 0] as const;
	if (!zone) return (date) => new Date(date).setHours(...clock);
	const offset = (sign === '-' ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes)) * minute;
	return (date) => Date.UTC(date.getFullYear(), date.getMonth(), date.getDate(), ...clock) - offset;
}

function daysAfter(time: number, count: number): Date {
	const date = new Date(time);
	return new Date(date.getFullYear(), date.getMonth(), date.getDate() + count);
}

/** The days that `Tue 3 Nov` may mean, latest first, from the year after `end` back. */
function daysNamed(text: string, end: number): Date[] {
	const [, weekday, dayOfMonth, monthName, year] = datePattern.exec(text) ?? [];
	const month = indexOfName(months, monthName);
	const nextYear = new Date(end).getFullYear() + 1;
	const years = year
		? [Number(year)]
		: Array.from({length: calendarCycle + 2}, (_, count) => nextYear - count);
	return years
		.map((each) => new Date(each, month, Number(dayOfMonth)))
		.filter((date) => date.getMonth() === month)
		.filter((date) => !weekday || date.getDay() === indexOfName(weekdays, weekday));
}

/** The first of the times that lie in the period, else the one that is nearest to it. */
function nearest(times: readonly number[], {start = -Infinity, end}: Period): number | undefined {
	const distance = (time: number): number => Math.max(start - time, time - end, 0);
	return times.toSorted((a, b) => distance(a) - distance(b))[0];
}
