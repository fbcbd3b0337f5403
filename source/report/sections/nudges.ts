import {type NudgeCounts, nudgeEffect, resumeWithin} from '../../crew/nudges.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCount, listSome, phrase, plural} from '../../text/words.ts';
import {notRecorded, type Point, paragraph, present, type Section, section} from '../document.ts';
import type {Study} from '../study.ts';
import {clip, inWords} from '../wording.ts';

export function nudges(study: Study): Section {
	const {snapshot, say} = study;
	const counts = snapshot.nudges;
	if (!counts) return section('Nudges', [paragraph(notRecorded)]);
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
	const points = present([
		list('To:', counts.byRecipient, say.agent),
		list('Kinds:', counts.byKind, (kind) => clip(kind, 40)),
		manner(counts),
		counts.timed > 0 && effect(study),
	]);
	return section('Nudges', [
		paragraph(summary(study, counts)),
		points.length > 0 && {type: 'points', points},
	]);
}

function summary({snapshot, say}: Study, {total, timed, last}: NudgeCounts): string {
	const {completed} = snapshot.work;
	const rate = completed > 0 && `${perItem(total / completed)} for each completed item`;
	return phrase([
		`${phrase([`The operator sent ${plural(total, 'nudge')}`, rate], ', ')}.`,
		timed !== total &&
			`That is the record's own count; it lists ${formatCount(timed)} with a time.`,
		last && `The last was at ${say.time(last.start)}.`,
	]);
}

const perItem = (rate: number): string =>
	rate < 0.1 ? 'under 0.1' : String(Number(rate.toFixed(1)));

function manner({interventions, followUps}: NudgeCounts): Point | undefined {
	const parts = present([
		interventions > 0 &&
			`${plural(interventions, 'intervention')} (into a turn or a stall, or after an interrupt)`,
		followUps > 0 && plural(followUps, 'follow-up'),
	]);
	return parts.length > 0 ? {lead: 'Manner:', rest: `${inWords(parts)}.`} : undefined;
}

function effect({responses}: Study): Point | undefined {
	// Whether a nudge came during a stall cannot be told where its length is not known.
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
