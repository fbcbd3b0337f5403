import type {Rules} from '../../sentinel/rules.ts';
import {least} from '../../store/numbers.ts';
import {byTable} from '../../timeline/episode.ts';
import {Episodes} from '../../timeline/episodes.ts';
import type {Bill, Edit} from '../../timeline/session-timeline.ts';
import {shortestKeptSilence} from '../../timeline/stalls.ts';
import type {Tables} from '../../timeline/timeline-writer.ts';
import {TimelineWriter} from '../../timeline/timeline-writer.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import {Work} from '../work.ts';

/** The rules that change what is tracked. The others are applied to the result, by crew/. */
export type TrackingRules = Pick<Rules, 'findings'> & {
	/** A shorter silence is not recorded, since no stall limit could make a stall of it. */
	readonly shortestSilence: number;
};

export function trackingRulesOf({findings, stallAfter, stallAfterByAgent}: Rules): TrackingRules {
	return {
		// The others are applied by passes, so changing them leaves the cache as it is.
		findings: {
			repeated_failure: findings?.repeated_failure,
			context_pressure: findings?.context_pressure,
		},
		shortestSilence: least([
			shortestKeptSilence,
			stallAfter,
			...(stallAfterByAgent?.values() ?? []),
		]),
	};
}

/** What a session and its sub-agents write to. */
export class SessionWriter extends TimelineWriter {
	readonly rules: TrackingRules;
	readonly work: Work;
	readonly edits: Edit[] = [];
	readonly bills: Bill[] = [];
	readonly plansLeft: number[] = [];
	readonly plansTakenOver: number[] = [];
	lastLineAt = startOfTime;

	constructor(rules: TrackingRules) {
		super(byTable<Tables>(() => new Episodes()));
		this.rules = rules;
		this.work = new Work(this.tables.work);
	}
}
