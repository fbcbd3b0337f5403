// Days and weeks in the process's zone.

/** From `start` up to `end`. `date` is that of its first day, as in `2026-02-09`. */
export type Period = {readonly date: string; readonly start: number; readonly end: number};

/** The day, or the week from Monday, that the time lies in. */
export function periodAt(time: number, unit: 'day' | 'week'): Period {
	const daysBack = unit === 'week' ? (new Date(time).getDay() + 6) % 7 : 0;
	// Counted on the wall clock, since a day with a change of daylight time is not 24 hours long.
	const midnightAfter = (days: number): number => new Date(time).setHours(24 * days, 0, 0, 0);
	const start = new Date(midnightAfter(-daysBack));
	const date = new Date(start.getTime() - start.getTimezoneOffset() * 60_000).toISOString();
	return {
		date: date.slice(0, date.indexOf('T')),
		start: start.getTime(),
		end: midnightAfter((unit === 'week' ? 7 : 1) - daysBack),
	};
}

/** `periodAt` for many times, most of which lie in the same period as the one before. */
export function periodFinder(unit: 'day' | 'week'): (time: number) => Period {
	let last: Period | undefined;
	return (time) => {
		if (!last || time < last.start || time >= last.end) last = periodAt(time, unit);
		return last;
	};
}
