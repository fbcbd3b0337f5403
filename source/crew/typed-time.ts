import {parseTypedTime} from '../text/clock.ts';
import {day} from '../text/duration.ts';
import type {Crew} from './crew.ts';

/**
 * Parses a time that a person typed. `20m ago` counts back from the present, and `02:30` is the
 * most recent 02:30. If the logs ended more than a day ago, it is the 02:30 near their last row.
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
