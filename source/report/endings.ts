// How an incident ended, in words.
import type {Fact} from '../crew/query/fact.ts';
import {timeToResume} from '../crew/snapshot/nudges.ts';
import {formatDuration} from '../text/duration.ts';
import {phrase} from '../text/words.ts';
import type {ReportData} from './report-data.ts';

/** `nudged twice, first after 21m; resumed at 02:45, 7m after the last nudge` */
export function describeStallEnding(data: ReportData, stall: Fact<'stalls'>): string {
	if (stall.note.lengthUnknown) return 'timed out; its length is not recorded';
	const response = data.responses.get(stall);
	const {nudges = [], resumedAt} = response ?? {};
	const [first] = nudges;
	const ending = stallEnding(data, stall, resumedAt);
	if (!response || !first) {
		const isKnown = data.recordsFor(stall.agent, 'nudges') && !hasUntimedNudges(data);
		return phrase([ending, isKnown && 'with no nudge'], ', ');
	}
	const times =
		['once, at', 'twice, first at'][nudges.length - 1] ?? `${nudges.length} times, first at`;
	const nudge = nudges.length > 1 ? 'the last nudge' : 'the nudge';
	const delay = timeToResume(response);
	const after = delay === undefined ? '' : `, ${formatDuration(delay)} after ${nudge}`;
	return `nudged ${times} ${data.wording.time(first.start)}; ${ending}${after}`;
}

function hasUntimedNudges({snapshot: {nudges}}: ReportData): boolean {
	return nudges !== undefined && nudges.timed < nudges.total;
}

function stallEnding(
	{wording}: ReportData,
	{end, outcome}: Fact<'stalls'>,
	resumedAt: number | undefined,
): string {
	if (end === undefined) return 'still silent';
	if (outcome === 'lost') return `given up after a silent day, at ${wording.time(end)}`;
	if (outcome === 'resumed') return `resumed at ${wording.time(end)}`;
	if (outcome !== 'interrupted') return `ended at ${wording.time(end)} without resuming`;
	const resumed = resumedAt !== undefined && `resumed at ${wording.time(resumedAt)}`;
	return phrase([`interrupted at ${wording.time(end)}`, resumed], ' and ');
}

export function describeEnding({wording}: ReportData, {table, kind, end, outcome}: Fact): string {
	if (end === undefined) return 'still open';
	if (outcome === 'expired') return `lapsed at ${wording.time(end)}`;
	const verb = table === 'cyber' && kind === 'hold' ? 'released' : (outcome ?? 'ended');
	return `${verb} at ${wording.time(end)}`;
}
