import type {ReactElement} from 'react';
import {
	type Incident,
	incidentEvidence,
	incidentLength,
	incidentRank,
	incidentStart,
	listIncidents,
} from '../../crew/incidents/incidents.ts';
import {type StallResponse, stallResponses} from '../../crew/snapshot/nudges.ts';
import {dim} from '../../terminal/styled-text.ts';
import {formatNear} from '../../text/clock.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import {incidentLabel, incidentWord, nameLabel} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import {type FactRow, factRow, notRecorded, type TableData} from '../table.ts';

export function Incidents(props: PaneProps): ReactElement {
	const {snapshot, at, end} = props.model;
	const recordsAny = snapshot.stalls ?? snapshot.findings ?? snapshot.cyber;
	return (
		<Pane
			{...props}
			title="Incidents"
			count={formatCount(props.viewport.table.rows.length)}
			remark={at < end ? 'so far; End lists all' : !props.viewport.sort && 'worst first'}
			empty={`${recordsAny ? 'none' : notRecorded}; Esc shows the crew`}
		/>
	);
}

export function incidentsTable({snapshot}: ScreenModel): TableData<FactRow<Incident>> {
	const {at, query, agents, nameOf, placeOf} = snapshot;
	const incidents = listIncidents(query);
	const stalls = incidents.filter((incident) => incident.table === 'stalls');
	const responses = new Map(
		stallResponses(query, stalls, agents).map((each) => [each.stall.key, each]),
	);
	return {
		hasHeadings: true,
		rows: incidents.map((incident) => ({...factRow(incident), isPast: false})),
		columns: [
			{
				name: 'SEVERITY',
				hidesHeading: true,
				cell: ({fact}) => incidentLabel(fact),
				rank: ({fact}) => incidentRank(fact),
			},
			{
				name: 'WHEN',
				cell: ({fact}) => formatNear(incidentStart(fact), at),
				rank: ({fact}) => incidentStart(fact),
			},
			{name: 'AGENT', minWidth: 10, cell: ({fact}) => nameLabel(nameOf(fact.agent))},
			{
				name: 'PROGRAM',
				hidesHeading: true,
				priority: 3,
				cell: ({fact}) => dim(placeOf(fact.agent)),
			},
			{name: 'WHAT', minWidth: 12, cell: ({fact}) => incidentWord(fact)},
			{name: 'WORK', minWidth: 8, priority: 4, cell: ({fact}) => fact.work},
			{
				name: 'LASTED',
				align: 'right',
				priority: 5,
				cell: ({fact}) => incidentLength(fact, at),
				rank: ({fact}) => (fact.end ?? at) - incidentStart(fact),
			},
			{
				name: 'OUTCOME',
				minWidth: 22,
				priority: 2,
				cell: ({fact}) => outcomeOf(fact, responses.get(fact.key)),
			},
			{
				name: 'EVIDENCE',
				minWidth: 16,
				priority: 1,
				cell: ({fact}) => dim(incidentEvidence(fact, at, nameOf)),
			},
		],
	};
}

function outcomeOf(incident: Incident, response: StallResponse | undefined): string | undefined {
	if (incident.table === 'marks') return undefined;
	const ending = response?.resumedAt === undefined ? (incident.outcome ?? 'ended') : 'resumed';
	const outcome = incident.end === undefined ? 'still open' : ending;
	const nudges = response?.nudges.length;
	return phrase([outcome, nudges ? `after ${plural(nudges, 'nudge')}` : undefined]);
}
