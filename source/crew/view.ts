import {always} from './facts.ts';

/** Crew ids to keep. A missing list keeps all; an empty one keeps nothing. */
export type Filter = {
	readonly agents?: readonly string[] | undefined;
	readonly sprints?: readonly string[] | undefined;
};

/** What to look at: the crew at time `at`, less what ended before `since`, under a filter. */
export type View = {readonly at: number; readonly since: number; readonly filter: Filter};

/** The window as the person set it: a length that moves with the view, a fixed time, or all. */
export type TimeWindow = {readonly length: number} | {readonly since: number} | 'all';

export function windowStart(window: TimeWindow, at: number): number {
	if (window === 'all') return always;
	return 'length' in window ? at - window.length : window.since;
}

export function wholeView(at: number): View {
	return {at, since: always, filter: {}};
}
