// An *incident* is something that went wrong: a hold, a finding, a stall or a model swap.

import {formatAge} from '../text/duration.ts';
import {phrase} from '../text/words.ts';
import {stallEvidence, stallLength} from './describe.ts';
import {type Fact, lengthOf, silenceOf, silentSince} from './fact.ts';
import type {CrewQuery} from './query.ts';

export type Incident = Fact<'cyber' | 'findings' | 'stalls' | 'marks'>;

/** Worst first: holds, critical findings, stalls, other findings and warnings, model swaps. */
export function listIncidents(query: CrewQuery): Incident[] {
	const {at} = query.view;
	const size = (incident: Incident): number =>
		incident.table === 'stalls' ? silenceOf(incident, at) : lengthOf(incident, at);
	return [
		...query.all('cyber'),
		...query.all('findings'),
		...query.all('stalls'),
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
			return 3;
		case 'marks':
			return 0;
	}
}

/** `hold`, `scope_breach`, `stall` */
export function incidentName(incident: Incident): string {
	switch (incident.table) {
		case 'cyber':
			return incident.kind === 'hold' ? 'classifier hold' : 'classifier warning';
		case 'findings':
			return incident.kind ?? 'finding';
		case 'stalls':
			return 'stall';
		case 'marks':
			return 'model change';
	}
}

/** Why it is an incident, as far as the source says. */
export function incidentEvidence(incident: Incident, at: number): string {
	switch (incident.table) {
		case 'cyber':
			return phrase([incident.note.classifier, incident.note.reason ?? 'no reason given'], ': ');
		case 'findings':
			return incident.note.evidence ?? '';
		case 'stalls':
			return stallEvidence(incident, at);
		case 'marks':
			return incident.note.text ?? '';
	}
}

/** A stall is dated from its last progress, to match the length shown for it. */
export function incidentStart(incident: Incident): number {
	return incident.table === 'stalls' ? silentSince(incident) : incident.start;
}

/** A model change has no length. */
export function incidentLength(incident: Incident, at: number): string | undefined {
	if (incident.table === 'stalls') return stallLength(incident, at);
	return incident.table === 'marks' ? undefined : formatAge(lengthOf(incident, at));
}
