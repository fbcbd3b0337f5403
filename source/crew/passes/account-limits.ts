// Usage limits belong to an account, so a reading from any of its sessions replaces the one before
// it. An account is known by its root, the folder in which its program keeps its files.
import {Findings} from '../../sentinel/findings.ts';
import {usageLimit} from '../../sentinel/limit-rules.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {groupBy} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import {minute} from '../../text/duration.ts';
import type {Episode} from '../../timeline/episode.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import type {PlacedSession} from './sessions.ts';
import {Additions, inTimeOrder} from './sessions.ts';

type Reading = Episode<'limits'>;

/** A reading comes with every response. One that says nothing new is kept only this often. */
const refreshEvery = minute;

const resetOf = ({note}: Reading): number => note?.resetsAt ?? startOfTime;

/** Readings of one window give reset times that differ by a few seconds. */
const isSameReset = (a: Reading, b: Reading): boolean =>
	Math.abs(resetOf(a) - resetOf(b)) < 5 * minute;

/** Each reading lasts until the next one or its reset. Some raise `usage_limit`. */
export const findAccountLimits = memoized(
	(rules: Rules, ...sessions: PlacedSession[]): Additions => {
		const found = new Additions();
		const all = inTimeOrder(
			sessions,
			({episodes}) => episodes.limits,
			({start}) => start,
		);
		const byWindow = groupBy(all, ([{kind, note}]) => `${note?.program} ${kind} ${note?.root}`);
		for (const readings of byWindow.values()) {
			const news = withoutRepeats(readings);
			for (const [index, [reading, session]] of news.entries()) {
				const end = Math.min(resetOf(reading), news[index + 1]?.[0].start ?? endOfTime);
				found.tablesOf(session).limits.push({...reading, subject: {}, end});
			}
			warn(news, rules, found);
		}
		return found;
	},
);

function withoutRepeats(readings: readonly [Reading, PlacedSession][]): [Reading, PlacedSession][] {
	let last: Reading | undefined;
	return readings.filter(([reading]) => {
		const isSame =
			last && reading.note?.percent === last.note?.percent && isSameReset(reading, last);
		const isRepeat = isSame && last && reading.start - last.start < refreshEvery;
		if (isRepeat || resetOf(reading) <= reading.start) return false;
		last = reading;
		return true;
	});
}

/** A refused turn has no percentage and raises nothing, since its wait is an alarm already. */
function warn(readings: readonly [Reading, PlacedSession][], rules: Rules, found: Additions): void {
	let warning: {readonly findings: Findings; readonly reading: Reading} | undefined;
	for (const [reading, session] of readings) {
		const {start: at, subject, kind, note: {program, percent} = {}} = reading;
		if (percent === undefined || (warning && isSameReset(warning.reading, reading))) continue;
		// The window has been reset, perhaps before its time.
		warning?.findings.clear('usage_limit', at);
		const finding = usageLimit(rules, `${program} ${kind}`, percent);
		warning = finding && {findings: new Findings(found.tablesOf(session).findings, rules), reading};
		warning?.findings.raise(finding, {at, subject, origin: reading, clearsAt: resetOf(reading)});
	}
}
