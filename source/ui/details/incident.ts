import {describeOrigin, stallLength} from '../../crew/incidents/describe.ts';
import {
	type Incident,
	incidentEvidence,
	incidentName,
	incidentStart,
} from '../../crew/incidents/incidents.ts';
import type {Fact} from '../../crew/query/fact.ts';
import {storyOf} from '../../crew/query/feed.ts';
import type {CrewQuery} from '../../crew/query/query.ts';
import {stallResponses, timeToResume} from '../../crew/snapshot/nudges.ts';
import {sprintName} from '../../crew/snapshot/sprints.ts';
import {formatNear} from '../../text/clock.ts';
import {formatDuration} from '../../text/duration.ts';
import {phrase, plural} from '../../text/words.ts';
import {detailsOf} from '../../timeline/vocabulary.ts';
import {incidentLabel} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Sheet} from '../sheet.ts';
import {notRecorded} from '../table.ts';
import {shortStoryOf, tellStory} from './story.ts';

const provenances = {
	recorded: 'recorded by the source',
	derived: 'derived by a rule',
	synthetic: 'synthetic',
} as const;

export function describeIncident(
	sheet: Sheet,
	chosen: Incident,
	query: CrewQuery,
	model: ScreenModel,
): void {
	const {snapshot} = model;
	const {at, fullNameOf} = snapshot;
	// The playhead may have moved since it was chosen.
	const incident = query.find<Incident['table']>(chosen);
	if (!incident) {
		sheet.text(`This starts at ${formatNear(chosen.start, at)}, after the playhead.`, 'dim');
		return;
	}
	const {start, end, work, note} = incident;
	const began = incident.table === 'waits' ? incidentStart(incident) : start;
	const severity = incident.table === 'findings' && incident.note.severity;
	const title = work && query.onWork('work', work).at(-1)?.note.title;
	sheet.entry(
		'What',
		phrase([incidentName(incident), severity], ', '),
		incidentLabel(incident).tone,
	);
	sheet.details(
		detailsOf({
			Evidence: incidentEvidence(incident, at, snapshot.nameOf),
			Agent: fullNameOf(incident.agent),
			Work: phrase([work, title], ': '),
			Sprint: sprintName(query, incident.sprint),
			Began: formatNear(began, at),
			Ended:
				end === undefined
					? 'still open'
					: end > start && phrase([formatNear(end, at), incident.outcome], ', '),
			...(incident.table === 'stalls'
				? {Silence: stallLength(incident, at), Nudges: responseTo(incident, query, model)}
				: {Lasted: end !== start && formatDuration((end ?? at) - began)}),
			Dismissed: model.isDismissed(incident, at) && 'yes; x restores it',
		}),
	);
	sheet.details(note.details);
	sheet.details(
		detailsOf({Origin: provenances[incident.provenance], From: describeOrigin(incident)}),
	);
	if (work) tellStory(sheet, `Story of ${work}`, shortStoryOf(query, work), snapshot);
	else if (incident.table === 'stalls') {
		const [response] = stallResponses(query, [incident], snapshot.agents);
		tellStory(sheet, 'Story', storyOf([incident, ...(response?.nudges ?? [])]), snapshot);
	}
}

function responseTo(stall: Fact<'stalls'>, query: CrewQuery, {snapshot}: ScreenModel): string {
	if (!query.records('nudges')) return notRecorded;
	const [response] = stallResponses(query, [stall], snapshot.agents);
	const [first] = response?.nudges ?? [];
	if (!response || !first) return 'none';
	const {nudges} = response;
	const delay = timeToResume(response);
	return phrase(
		[
			`${plural(nudges.length, 'nudge')}, the first ${formatDuration(first.start - stall.start)} into the stall`,
			delay !== undefined && `resumed ${formatDuration(delay)} after the last`,
		],
		'; ',
	);
}
