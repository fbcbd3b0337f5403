// Waits for a person, as a post-mortem counts them.
import {distinctWaits} from './alarms.ts';
import type {Fact} from './fact.ts';
import type {CrewQuery} from './query.ts';

/** The waits in the view, oldest first, with each prompt once. */
export function listWaits(query: CrewQuery): Fact<'waits'>[] {
	return distinctWaits(query.all('waits'));
}

/** Whether a replay shows the agent waiting at that time, which it may not where a later line proved the wait. */
export function isSeenWaiting(query: CrewQuery, agent: string, at: number): boolean {
	const then = query.with({at, since: at, filter: {agents: [agent]}});
	return then.open('waits').some(({kind}) => kind === 'waiting');
}
