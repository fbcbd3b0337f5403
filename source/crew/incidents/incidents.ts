// An *incident* is something that went wrong: a hold, a finding, a stall, a wait for a person of a
// minute or more, or a model swap.

import {formatNear} from '../../text/clock.ts';
import {formatAge, minute} from '../../text/duration.ts';
import {phrase} from '../../text/words.ts';
import type {WaitNote, WaitReason} from '../../timeline/vocabulary.ts';
import {ageOf, countedFrom, type Fact, lengthOf, silentSince} from '../query/fact.ts';
import type {CrewQuery} from '../query/query.ts';
import type {AgentNames} from '../snapshot/agent-names.ts';
import {listWaits} from '../snapshot/waits.ts';
import {stallEvidence} from './describe.ts';

export type Incident = Fact<'cyber' | 'findings' | 'stalls' | 'waits' | 'marks'>;

/** Worst first: holds, critical findings, stalls and waits, lesser findings, model swaps. A wait ranks without the person's time away, if that is given. */
export function listIncidents(
	query: CrewQuery,
	awayDuring?: (wait: Fact<'waits'>) => number,
): Incident[] {
	const {at} = query.view;
	const size = (incident: Incident): number => {
		const away = (incident.table === 'waits' && awayDuring?.(incident)) || 0;
		return Math.max(0, (incidentDuration(incident, at) ?? 0) - away);
	};
	return [
		...query.all('cyber'),
		...query.all('findings'),
		...query.all('stalls'),
		...listWaits(query).filter((wait) => lengthOf(wait, at) >= minute),
		...query.all('marks').filter(({kind}) => kind === 'model'),
	].sort((a, b) => incidentRank(b) - incidentRank(a) || size(b) - size(a) || a.start - b.start);
}

/** Higher is worse. */
export function incidentRank(incident: Incident): number {
	switch (incident.table) {
		case 'cyber':
			return incident.kind === 'hold' ? 5 : 1;
		case 'findings':
			return incident.note.severity === 'critical' ? 4 : 2;
		case 'stalls':
		case 'waits':
			return 3;
		case 'marks':
			return 0;
	}
}

const waitNames: Readonly<Record<WaitReason, string>> = {
	permission: 'permission prompt',
	question: 'question',
	plan: 'plan approval',
	failed: 'failed turn',
	limit: 'usage limit',
	blocked: 'blocked',
};

/** `hold`, `scope_breach`, `stall`, `permission prompt` */
export function incidentName(incident: Incident): string {
	switch (incident.table) {
		case 'cyber':
			return incident.kind === 'hold' ? 'classifier hold' : 'classifier warning';
		case 'findings':
			return incident.kind ?? 'finding';
		case 'stalls':
			return 'stall';
		case 'waits':
			return waitNames[incident.note.reason ?? 'blocked'] + (incident.note.isInferred ? '?' : '');
		case 'marks':
			return 'model change';
	}
}

/** Why it is an incident, as far as the source says. */
export function incidentEvidence(
	incident: Incident,
	at: number,
	nameOf?: AgentNames['nameOf'],
): string {
	switch (incident.table) {
		case 'cyber':
			return phrase([incident.note.classifier, incident.note.reason ?? 'no reason given'], ': ');
		case 'findings':
			// The other session is named only now, since its name can change, and `--no-titles` drops it.
			return phrase(
				[incident.note.evidence, incident.kind === 'edit_collision' && nameOf?.(incident.peer)],
				': ',
			);
		case 'stalls':
			return stallEvidence(incident, at);
		case 'waits':
			return waitEvidence(incident.note, at);
		case 'marks':
			return incident.note.text ?? '';
	}
}

function waitEvidence({evidence, detail, resetsAt}: WaitNote, at: number): string {
	const reset = resetsAt !== undefined && `resets ${formatNear(resetsAt, at)}`;
	return phrase([detail, evidence, reset], '; ');
}

/** A stall is dated from its last progress and a wait from its call, to match their lengths. */
export function incidentStart(incident: Incident): number {
	return incident.table === 'stalls' ? silentSince(incident) : countedFrom(incident);
}

/** In milliseconds, where it has a length that is known. */
export function incidentDuration(incident: Incident, at: number): number | undefined {
	const isUnknown =
		(incident.table === 'stalls' && incident.note.lengthUnknown) ||
		((incident.table === 'waits' || incident.table === 'stalls') && incident.outcome === 'lost');
	if (isUnknown || incident.table === 'marks') return undefined;
	return ageOf(incident, at);
}

/** `12m`, or `?` if it is not known. A model change has no length. */
export function incidentLength(incident: Incident, at: number): string | undefined {
	if (incident.table === 'marks') return undefined;
	const duration = incidentDuration(incident, at);
	return duration === undefined ? '?' : formatAge(duration);
}
