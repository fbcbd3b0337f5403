// How an incident ended, in words.
import type {Fact} from '../crew/fact.ts';
import {formatDuration} from '../text/duration.ts';
import {phrase} from '../text/words.ts';
import type {Study} from './study.ts';

/** `nudged twice, first after 21m; resumed at 02:45, 7m after the last nudge` */
export function stallStory(study: Study, stall: Fact<'stalls'>): string {
	if (stall.note.lengthUnknown) return 'timed out; its length is not recorded';
	const nudges = study.responses.get(stall)?.nudges ?? [];
	const [first] = nudges;
	const last = nudges.at(-1);
	const ending = stallEnding(study, stall);
	if (!first || !last) {
		const isKnown = study.recordsFor(stall.agent, 'nudges') && !hasUntimedNudges(study);
		return phrase([ending, isKnown && 'with no nudge'], ', ');
	}
	const times =
		['once, at', 'twice, first at'][nudges.length - 1] ?? `${nudges.length} times, first at`;
	const nudge = nudges.length > 1 ? 'the last nudge' : 'the nudge';
	const delay = stall.outcome === 'resumed' && formatDuration((stall.end as number) - last.start);
	return `nudged ${times} ${study.say.time(first.start)}; ${ending}${delay ? `, ${delay} after ${nudge}` : ''}`;
}

function hasUntimedNudges({snapshot: {nudges}}: Study): boolean {
	return nudges !== undefined && nudges.timed < nudges.total;
}

function stallEnding({say}: Study, {end, outcome}: Fact<'stalls'>): string {
	if (end === undefined) return 'still silent';
	if (outcome === 'lost') return `given up as lost at ${say.time(end)}`;
	if (outcome === 'resumed') return `resumed at ${say.time(end)}`;
	return `ended at ${say.time(end)} without resuming`;
}

export function endingOf({say}: Study, {table, kind, end, outcome}: Fact): string {
	if (end === undefined) return 'still open';
	if (outcome === 'expired') return `lapsed at ${say.time(end)}`;
	const verb = table === 'cyber' && kind === 'hold' ? 'released' : (outcome ?? 'ended');
	return `${verb} at ${say.time(end)}`;
}
