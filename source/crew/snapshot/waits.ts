// Waits for a person, as a post-mortem counts them.

import type {Fact} from '../query/fact.ts';
import type {CrewQuery} from '../query/query.ts';
import {distinctWaits} from './alarms.ts';

/** The waits in the view, oldest first, with each prompt once. */
export function listWaits(query: CrewQuery): Fact<'waits'>[] {
	return distinctWaits(query.all('waits'));
}
