// A report holds only for as long as crew-top was there to see it. Equal reports are one *stretch* if
// they are under a minute apart, or give the same start for their status. Between stretches the
// transcript decides.

import {groupBy} from '../store/maps.ts';
import {greatest} from '../store/numbers.ts';
import {minute, second} from '../text/duration.ts';
import {isAlive} from '../tracking/machine/run-state.ts';
import type {ProcessReport} from '../tracking/process-report.ts';

export type Stretch = {
	/** The id of a session or a sub-agent. */
	readonly agent: string;
	/** The first and the last time at which it was seen. */
	readonly from: number;
	to: number;
	/** Where the report came from. */
	readonly path: string;
	readonly report: ProcessReport;
};

export const longestGap = minute;

/** Each look works out a process's start from the clock and the uptime, and gets a slightly different time. */
const startVariesBy = second;

function isSameReport(
	{startedAt: startA = 0, ...a}: ProcessReport,
	{startedAt: startB = 0, ...b}: ProcessReport,
): boolean {
	// The order of the fields is the observer's, and JSON keeps it.
	return Math.abs(startA - startB) <= startVariesBy && JSON.stringify(a) === JSON.stringify(b);
}

/** Whether the report, seen at that time, is more of the stretch. */
export function goesOn(stretch: Stretch, report: ProcessReport, at: number): boolean {
	if (!isSameReport(stretch.report, report)) return false;
	// An end is a moment. If it is seen twice, the session may have run in between.
	if (!isAlive(report)) return at === stretch.from;
	// A program that still gives the same start has not changed its status meanwhile.
	return at - stretch.to < longestGap || report.since !== undefined;
}

/** What several crew-tops have seen, as one account in which no agent's stretches overlap. */
export function mergeStretches(stretches: readonly Stretch[]): Stretch[] {
	return [...groupBy(stretches, ({agent}) => agent).values()].flatMap(mergeOwn);
}

const inOrder = (a: Stretch, b: Stretch): number => a.from - b.from || b.to - a.to;

function mergeOwn(stretches: Stretch[]): Stretch[] {
	const merged: Stretch[] = [];
	stretches.sort(inOrder);
	for (let next = stretches.shift(); next; next = stretches.shift()) {
		const last = merged.at(-1);
		if (last && goesOn(last, next.report, next.from)) last.to = Math.max(last.to, next.to);
		else if (!last || last.to <= next.from) merged.push({...next});
		// A single look that another crew-top contradicts was made just as the status changed.
		else if (next.from < next.to) {
			// The stretch that began later is the more exact, since the other may have a gap there.
			if (next.to < last.to) stretches.push({...last, from: next.to});
			stretches.sort(inOrder);
			last.to = next.from;
			if (last.from === last.to) merged.pop();
			stretches.unshift(next);
		}
	}
	return merged;
}

/** When a process was last seen alive. */
export const lastSeenIn = (stretches: readonly Stretch[]): number =>
	greatest(stretches.map(({report, to}) => (isAlive(report) ? to : undefined)));
