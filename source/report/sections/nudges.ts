import {type NudgeCounts, nudgeEffect, resumeWithin} from '../../crew/snapshot/nudges.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCount, listSome, phrase, plural} from '../../text/words.ts';
import {
	compact,
	notRecorded,
	type Point,
	paragraph,
	pointList,
	type Section,
	section,
} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {joinList, sentence, truncate} from '../wording.ts';

export function nudges(data: ReportData): Section {
	const {snapshot, wording} = data;
	const counts = snapshot.nudges;
	if (!counts) return section('Nudges', [paragraph(sentence(notRecorded))]);
	if (counts.total === 0 && counts.timed === 0) {
		return section('Nudges', [paragraph('None: the operator sent nothing but commissions.')]);
	}
	const list = (
		lead: string,
		byName: ReadonlyMap<string, number>,
		name: (id: string) => string,
	) => {
		const named = [...byName].map(([id, count]) => `${name(id)} (${formatCount(count)})`);
		return named.length > 0 && {lead, rest: `${listSome(named, 8)}.`};
	};
	const points = compact([
		list('To:', counts.byRecipient, wording.agent),
		list('Kinds:', counts.byKind, (kind) => truncate(kind, 40)),
		manner(counts),
		counts.timed > 0 && effect(data),
	]);
	return section('Nudges', [paragraph(summary(data, counts)), pointList(points)]);
}

function summary({snapshot, wording}: ReportData, {total, timed, last}: NudgeCounts): string {
	const {completed} = snapshot.work;
	const rate = completed > 0 && `${perItem(total / completed)} for each completed item`;
	return phrase([
		`${phrase([`The operator sent ${plural(total, 'nudge')}`, rate], ', ')}.`,
		timed !== total &&
			`That is the record's own count; it lists ${formatCount(timed)} with a time.`,
		last && `The last was at ${wording.time(last.start)}.`,
	]);
}

const perItem = (rate: number): string =>
	rate < 0.1 ? 'under 0.1' : String(Number(rate.toFixed(1)));

function manner({interventions, followUps}: NudgeCounts): Point | undefined {
	const parts = compact([
		interventions > 0 &&
			`${plural(interventions, 'intervention')} (into a turn or a stall, or after an interrupt)`,
		followUps > 0 && plural(followUps, 'follow-up'),
	]);
	return parts.length > 0 ? {lead: 'Manner:', rest: `${joinList(parts)}.`} : undefined;
}

function effect({responses}: ReportData): Point | undefined {
	// Without a stall's length, there is no telling whether a nudge came during it.
	const timed = [...responses.values()].filter(({stall}) => !stall.note.lengthUnknown);
	if (timed.length === 0) return undefined;
	const {nudgedStalls, resumed, medianDelay} = nudgeEffect(timed);
	const lead = 'Effect:';
	if (medianDelay === undefined) return {lead, rest: 'no nudge came during a stall.'};
	const delay = `${nudgedStalls > 1 ? 'a median of ' : ''}${formatAge(medianDelay)}`;
	return {
		lead,
		rest: phrase([
			`${formatCount(nudgedStalls)} of ${plural(timed.length, 'stall')} got a nudge, ${delay} after the stall began.`,
			`Of those, ${resumed > 0 ? formatCount(resumed) : 'none'} resumed within ${formatAge(resumeWithin)} of a nudge.`,
		]),
	};
}
