// An *alarm* is an open episode that needs a person.
import {groupBy} from '../../store/maps.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {Fact} from '../query/fact.ts';

export type AlarmType = 'hold' | 'wait' | 'finding' | 'stall' | 'turn';

export type Alarm = {
	readonly type: AlarmType;
	readonly fact: Fact<'cyber' | 'waits' | 'findings' | 'stalls'>;
};

/** When the alarm began. A finding may have been a warning before it turned critical. */
export function raisedAt({type, fact}: Alarm): number {
	return type === 'finding' ? Math.max(fact.start, fact.knownFrom) : fact.start;
}

/**
 * The waits for a person, with each prompt once: a sub-agent's wait is left out where the list also
 * has its session's wait for the same prompt.
 */
export function distinctWaits(waits: readonly Fact<'waits'>[]): Fact<'waits'>[] {
	const blocked = waits.filter(({kind}) => kind === 'waiting');
	const byAgent = groupBy(blocked, ({agent}) => agent);
	const isShared = ({note: {sharedWith}, start, end = endOfTime}: Fact<'waits'>): boolean =>
		sharedWith !== undefined &&
		(byAgent.get(sharedWith) ?? []).some(
			(other) => !other.note.sharedWith && other.start < end && start < (other.end ?? endOfTime),
		);
	return blocked.filter((wait) => !isShared(wait));
}
