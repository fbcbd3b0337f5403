// Waits for a person, as a post-mortem counts them.
import {distinctWaits} from './alarms.ts';
import type {Fact} from './fact.ts';
import type {CrewQuery} from './query.ts';

/** The waits in the view, oldest first, with each prompt once. */
export function listWaits(query: CrewQuery): Fact<'waits'>[] {
	return distinctWaits(query.all('waits'));
}

/** When the agent asked. A guessed wait starts later, once its call is overdue. */
export function waitingSince(wait: Fact<'waits'>): number {
	return wait.note.askedAt ?? wait.start;
}

/** A wait with the outcome `lost` was given up after a silent day, so its true length is unknown. */
export function waitLength(wait: Fact<'waits'>, at: number): number {
	return (wait.end ?? at) - waitingSince(wait);
}
