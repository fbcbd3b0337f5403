import {parseTypedTime} from '../../text/typed-time.ts';
import type {Crew} from './crew.ts';

/** Parses a time that a person typed. One with no day or no year is sought within the crew's logs. */
export function timeInCrew(crew: Crew, typed: string, clock: number): number | undefined {
	return parseTypedTime(typed, crew.present(clock), {start: crew.start, end: crew.end(clock)});
}
