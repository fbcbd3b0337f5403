import {parseTypedTime} from '../text/clock.ts';
import {day} from '../text/duration.ts';
import type {Crew} from './crew.ts';

/**
 * A time that a person typed. `20m ago` counts from the present. `02:30` is the last one up to
 * the present, unless the logs had fallen silent more than a day before: then it is the one that
 * lies among their last rows.
 */
export function timeInCrew(crew: Crew, typed: string, clock: number): number | undefined {
	const present = crew.present(clock);
	const {newestRow = present} = crew;
	const isClockTime = /^\s*\d+:\d\d(:\d\d)?\s*$/.test(typed);
	if (!isClockTime || present - newestRow < day) return parseTypedTime(typed, present);
	const time = parseTypedTime(typed, newestRow);
	return time !== undefined && time < (crew.start ?? time)
		? parseTypedTime(typed, newestRow + day)
		: time;
}
