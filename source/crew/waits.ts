// Waits for a person, as a post-mortem counts them.
import {distinctWaits} from './alarms.ts';
import type {Fact} from './fact.ts';
import type {CrewQuery} from './query.ts';

/** The waits in the view, oldest first, with each prompt once. */
export function listWaits(query: CrewQuery): Fact<'waits'>[] {
	return distinctWaits(query.all('waits'));
}
