// Wall-clock times in the process's zone. Intl is avoided: its first use costs tens of milliseconds.
// typed-time.ts reads back every form that is written here.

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

/** `3 Nov 02:30` */
export const formatWithDay = (time: number): string => `${formatDay(time)} ${formatClock(time)}`;

/** `3 Nov 2026 02:30` */
export function formatWithYear(time: number): string {
	return `${formatDay(time)} ${new Date(time).getFullYear()} ${formatClock(time)}`;
}

/** The clock alone on the day of `present`, else with the date. */
export function formatNear(time: number, present: number): string {
	const sameDay = new Date(time).toDateString() === new Date(present).toDateString();
	return sameDay ? formatClock(time) : formatWithDay(time);
}

/** `UTC`, `UTC+05:30` */
export function formatZone(time: number): string {
	const offset = -new Date(time).getTimezoneOffset();
	if (offset === 0) return 'UTC';
	const size = Math.abs(offset);
	return `UTC${offset > 0 ? '+' : '-'}${twoDigits(Math.floor(size / 60))}:${twoDigits(size % 60)}`;
}
