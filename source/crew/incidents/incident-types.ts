// The four types of incident that `crew-top incidents` lists, and the words of `--fail-on`.

import type {Capability} from '../../timeline/vocabulary.ts';
import type {Fact} from '../query/fact.ts';
import {isCritical} from '../query/fact.ts';
import type {CrewQuery} from '../query/query.ts';
import type {Incident} from './incidents.ts';

export const incidentTypes = ['hold', 'wait', 'stall', 'finding'] as const;

export type IncidentType = (typeof incidentTypes)[number];

export type TypedIncident = Fact<'cyber' | 'waits' | 'stalls' | 'findings'>;

const typeOfTable = {cyber: 'hold', waits: 'wait', stalls: 'stall', findings: 'finding'} as const;

/** A change of model and a classifier's mere warning are of no type. */
export function hasType(incident: Incident): incident is TypedIncident {
	return incident.table === 'cyber' ? incident.kind === 'hold' : incident.table !== 'marks';
}

export const typeOf = ({table}: TypedIncident): IncidentType => typeOfTable[table];

const capabilities: Readonly<Partial<Record<IncidentType, Capability>>> = {
	hold: 'cyber',
	stall: 'stalls',
	finding: 'findings',
};

/** The types that no source records, so that having none of them proves nothing. */
export function unrecordedTypes(query: CrewQuery): IncidentType[] {
	return incidentTypes.filter((type) => capabilities[type] && !query.records(capabilities[type]));
}

export const failureWords = [...incidentTypes, 'critical'] as const;

export type FailureWord = (typeof failureWords)[number];

export function isMatch(incident: TypedIncident, word: FailureWord): boolean {
	return word === 'critical' ? isCritical(incident) : typeOf(incident) === word;
}
