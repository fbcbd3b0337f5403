// Where a time axis ends, and round local times for it or for a list of days.
import {day, hour, minute, second} from './duration.ts';

const steps = [
	...[1, 5, 15, 30].map((count) => count * second),
	...[1, 2, 5, 10, 15, 30].map((count) => count * minute),
	...[1, 2, 3, 6, 12].map((count) => count * hour),
	...[1, 2, 7, 14, 28].map((count) => count * day),
];

/** The shortest round length that cuts `length` into no more than `most`. */
export function roundStep(length: number, most: number): number {
	const wanted = length / most;
	return steps.find((step) => step >= wanted) ?? Math.ceil(wanted / (28 * day)) * 28 * day;
}

/** From the last round time up to `start`, to the last up to `end`. */
export function roundTimes(start: number, end: number, step: number): number[] {
	const times: number[] = [];
	// Counted on the wall clock, so that a change of daylight time keeps them round.
	const timeAfter = (count: number): number => new Date(start).setHours(0, 0, 0, count * step);
	for (let count = 0; timeAfter(count) <= end; count++) {
		const time = timeAfter(count);
		if (time <= start) times[0] = time;
		else if (time > (times.at(-1) as number)) times.push(time);
	}
	return times;
}

/** A long quiet end would squeeze all that happened up to `lastChange` into one corner. */
export function axisEnd(start: number, lastChange: number, end: number): number {
	const withMargin = lastChange + Math.max(minute, (lastChange - start) / 10);
	return end - start > 1.5 * (withMargin - start) ? withMargin : end;
}
