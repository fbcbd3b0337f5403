import {
	incidentTypes,
	type TypedIncident,
	typeOf,
	unrecordedTypes,
} from '../../crew/incidents/incident-types.ts';
import {incidentEvidence, incidentLength, incidentStart} from '../../crew/incidents/incidents.ts';
import type {TimeWindow} from '../../crew/query/view.ts';
import type {Snapshot} from '../../crew/snapshot/snapshot.ts';
import {dim} from '../../terminal/styled-text.ts';
import {formatWithDay, formatWithYear} from '../../text/clock.ts';
import {phrase, plural} from '../../text/words.ts';
import {incidentLabel, incidentWord, nameLabel, provenanceMark} from '../labels.ts';
import {type Column, type FactRow, factRow} from '../table.ts';
import {describeView, omissionNotes, type Page} from './page.ts';

export function incidentsPage(
	{at, query, nameOf, placeOf}: Snapshot,
	window: TimeWindow,
	incidents: readonly TypedIncident[],
): Page {
	const columns: Column<FactRow<TypedIncident>>[] = [
		{name: 'TYPE', cell: ({fact}) => [incidentLabel(fact), provenanceMark(fact, query.crew)]},
		{name: 'FROM', align: 'right', cell: ({fact}) => dayAndClock(incidentStart(fact), at)},
		{name: 'LASTED', align: 'right', cell: ({fact}) => incidentLength(fact, at)},
		{name: 'AGENT', minWidth: 16, cell: ({fact}) => nameLabel(nameOf(fact.agent))},
		{name: 'PROGRAM', priority: 1, cell: ({fact}) => dim(placeOf(fact.agent))},
		{name: 'WHAT', minWidth: 21, cell: ({fact}) => incidentWord(fact)},
		{name: 'WORK', minWidth: 8, priority: 3, cell: ({fact}) => fact.work},
		{
			name: 'OUTCOME',
			priority: 4,
			cell: ({fact}) => (fact.end === undefined ? 'open' : (fact.outcome ?? 'ended')),
		},
		{
			name: 'EVIDENCE',
			minWidth: 24,
			priority: 2,
			cell: ({fact}) => incidentEvidence(fact, at, nameOf),
		},
	];
	const counts = incidentTypes.map((type) => {
		const count = incidents.filter((incident) => typeOf(incident) === type).length;
		return count > 0 && plural(count, type);
	});
	const marks = new Set(incidents.map((incident) => provenanceMark(incident, query.crew)));
	const unrecorded = unrecordedTypes(query)
		.map((type) => `${type}s`)
		.join(', ');
	const notes = [
		incidents.length > 0
			? `${phrase(counts, ', ')}, worst first. --json has the evidence in full.`
			: `No incidents${query.crew.isLowerBound ? ' in what was read' : ''}.`,
		...omissionNotes(query),
		phrase([marks.has('~') && '~ is derived by crew-top.', marks.has('*') && '* is synthetic.']),
		unrecorded && `In these sources, not recorded: ${unrecorded}.`,
	];
	return {
		title: `Incidents, ${describeView(query, window)}`,
		columns,
		rows: incidents.map(factRow),
		notes,
	};
}

/** With the year, unless it is that of `at`. */
function dayAndClock(time: number, at: number): string {
	const isSameYear = new Date(time).getFullYear() === new Date(at).getFullYear();
	return isSameYear ? formatWithDay(time) : formatWithYear(time);
}
