import {
	type Incident,
	incidentEvidence,
	incidentLength,
	incidentStart,
	listIncidents,
} from '../../crew/incidents.ts';
import {type StallResponse, stallResponses} from '../../crew/nudges.ts';
import {formatNear} from '../../text/clock.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import type {Column} from '../draw/columns.ts';
import {dim} from '../draw/line.ts';
import {type Listing, rowOf} from '../listing.ts';
import {incidentLabel, incidentWord, nameLabel} from '../looks.ts';
import type {Scene} from '../scene.ts';

const columns: readonly Column[] = [
	{},
	{heading: 'WHEN'},
	{heading: 'AGENT', least: 10},
	{priority: 3},
	{heading: 'WHAT', least: 12},
	{heading: 'WORK', least: 8, priority: 4},
	{heading: 'LASTED', align: 'right', priority: 5},
	{heading: 'OUTCOME', least: 22, priority: 2},
	{heading: 'EVIDENCE', least: 16, priority: 1},
];

export function incidentList({snapshot, end}: Scene): Listing {
	const {at, lens, agents, nameOf, placeOf} = snapshot;
	const incidents = listIncidents(lens);
	const stalls = incidents.filter((incident) => incident.table === 'stalls');
	const responses = new Map(
		stallResponses(lens, stalls, agents).map((each) => [each.stall.key, each]),
	);
	const recordsAny = snapshot.stalls ?? snapshot.findings ?? snapshot.cyber;
	return {
		title: 'Incidents',
		count: formatCount(incidents.length),
		remark: at < end ? 'so far; End lists all' : 'worst first',
		columns,
		rows: incidents.map((incident) => ({
			...rowOf(incident),
			isPast: false,
			cells: () => [
				incidentLabel(incident),
				formatNear(incidentStart(incident), at),
				nameLabel(nameOf(incident.agent)),
				dim(placeOf(incident.agent)),
				incidentWord(incident),
				incident.work,
				incidentLength(incident, at),
				outcomeOf(incident, responses.get(incident.key)),
				dim(incidentEvidence(incident, at)),
			],
		})),
		empty: `${recordsAny ? 'none' : 'not recorded'}; Esc shows the crew`,
	};
}

function outcomeOf(incident: Incident, response: StallResponse | undefined): string | undefined {
	if (incident.table === 'marks') return undefined;
	const ending = response?.resumedAt === undefined ? (incident.outcome ?? 'ended') : 'resumed';
	const outcome = incident.end === undefined ? 'still open' : ending;
	const nudges = response?.nudges.length;
	return phrase([outcome, nudges ? `after ${plural(nudges, 'nudge')}` : undefined]);
}
