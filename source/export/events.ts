// A record's `events` list. It is for other programs: crew-top reads its exports' `episodes`.

import type {ProjectTimeline} from '../crew/query/project-timeline.ts';
import type {RecordDelivery, RecordEvent} from '../harnesses/crew-record/record.ts';
import {getOrCreate, groupBy} from '../store/maps.ts';
import {compareText} from '../store/order.ts';
import {timeOf, toTimestamp} from '../text/timestamp.ts';
import {closingEvents} from '../timeline/vocabulary.ts';
import {recordOf, type Version, type Versions} from './versions.ts';

export function listEvents(versions: Versions, messages: readonly RecordDelivery[]): RecordEvent[] {
	const events = [
		...workEvents(versions),
		...messages.map(deliveryEvent),
		...displayOnlyEvents(versions),
	];
	const rank = ({type}: RecordEvent): number =>
		type === 'commissioned' ? -1 : Number(closingEvents.has(type));
	// All these times have the same format, so they sort as text.
	return events.sort((a, b) => compareText(a.at, b.at) || rank(a) - rank(b));
}

function deliveryEvent(message: RecordDelivery): RecordEvent {
	const {sent_at: at, sender: from, recipient: to, kind, work, sequence, size} = message;
	const {reply_at, synthetic, retimed_from} = message;
	return {
		at,
		type: 'delivery',
		kind,
		from,
		to,
		work,
		sequence,
		size,
		reply_at,
		synthetic,
		retimed_from,
	};
}

/** Work opens, closes, and may open again. */
function* workEvents(versions: Versions): Generator<RecordEvent> {
	const recorded = new Map<ProjectTimeline, Map<string | undefined, RecordEvent[]>>();
	const earlier = groupBy(closedVersions(versions), ({fact}) => fact.key);
	for (const {project, fact} of versions.current('work')) {
		const localId = (fact.note.original as {id: string} | undefined)?.id;
		const events = recordOf(project)?.events ?? [];
		const own = getOrCreate(recorded, project, () => groupBy(events, ({work}) => work));
		// Keep the original event's type, such as `converged`, which says more than the outcome.
		const event = (time: number, type: string): RecordEvent => {
			const original = own
				.get(localId ?? '')
				?.find(
					(one) => timeOf(one.at) === time && (closingEvents.get(one.type) ?? one.type) === type,
				);
			return {
				...(original && inCrewIds(project, original)),
				at: toTimestamp(time),
				type: original?.type ?? type,
				work: fact.work,
				synthetic: fact.provenance === 'synthetic' || original?.synthetic,
			};
		};
		yield event(fact.start, 'commissioned');
		const reopenings = new Map(earlier.get(fact.key)?.map((one) => [one.fact.end, one]));
		for (const [end, {fact: closed, until}] of reopenings) {
			if (end === undefined || until === undefined || until > (fact.end ?? until)) continue;
			yield event(end, closed.outcome ?? 'completed');
			yield event(until, 'reopened');
		}
		if (fact.end !== undefined) yield event(fact.end, fact.outcome ?? 'completed');
	}
}

function* closedVersions(versions: Versions): Generator<Version<'work'>> {
	for (const version of versions.earlier('work')) if (version.fact.end !== undefined) yield version;
}

/** A record's events of types that crew-top only shows. */
function* displayOnlyEvents(versions: Versions): Generator<RecordEvent> {
	for (const {project, fact} of versions.current('marks')) {
		if (fact.kind !== 'event' || !fact.note.original) continue;
		const at = toTimestamp(fact.start);
		yield {
			...inCrewIds(project, fact.note.original as RecordEvent),
			at,
			work: fact.work,
			known_from: at,
		};
	}
}

function inCrewIds(project: ProjectTimeline, event: RecordEvent): RecordEvent {
	const {from, to} = event;
	return {...event, from: from && project.agentId(from), to: to && project.agentId(to)};
}
