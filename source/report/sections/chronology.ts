// What happened, in order. A long period gets only its worst incidents.
import {describeEvent} from '../../crew/incidents/describe.ts';
import type {Fact} from '../../crew/query/fact.ts';
import {storyOf} from '../../crew/query/feed.ts';
import type {FeedEvent} from '../../crew/query/query.ts';
import {phrase} from '../../text/words.ts';
import {footnote, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {prose, table, text} from '../table.ts';
import {joinList, truncate} from '../wording.ts';
import {worstOfEachKind} from './incidents.ts';

const maxLines = 36;

export function chronology(data: ReportData): Section | undefined {
	const {wording} = data;
	const {events, omitted} = chooseEvents(data);
	if (events.length === 0) return undefined;
	const describe = (one: FeedEvent): string =>
		phrase([truncate(describeEvent(one, wording.agent), 160), wording.provenance(one.fact)]);
	return section('Chronology', [
		table(events, [text('Time', ({time}) => wording.time(time)), prose('Event', describe)]),
		omitted.length > 0 &&
			footnote(
				`Too many to list: ${joinList(omitted)}. Narrow the report with --since, --agent or --sprint.`,
			),
	]);
}

/** Adds whole categories of events, the most serious first, for as long as they fit. */
function chooseEvents({query, snapshot, incidents, start}: ReportData): {
	events: FeedEvent[];
	omitted: string[];
} {
	const eventsOf = (facts: readonly Fact[]): FeedEvent[] =>
		storyOf(facts).filter(({time}) => time >= start);
	const {work, nudges} = snapshot;
	const items = work.open.length + work.completed + work.cancelled + work.lost;
	const categories: [name: string, count: number, facts: () => Fact[]][] = [
		['nudges', nudges?.timed ?? 0, () => query.all('nudges')],
		['work items', items, () => query.all('work')],
		['interrupts', 0, () => query.all('marks').filter(({kind}) => kind === 'interrupt')],
	];

	if (incidents.length > maxLines / 2) {
		const events = eventsOf(worstOfEachKind(incidents, maxLines / 4));
		return {events, omitted: ['the lesser incidents', 'all other events']};
	}
	let facts: Fact[] = [...incidents];
	const omitted: string[] = [];
	for (const [name, count, list] of categories) {
		const more = count <= maxLines ? [...facts, ...list()] : undefined;
		if (more && eventsOf(more).length <= maxLines) facts = more;
		else omitted.push(name);
	}
	return {events: eventsOf(facts), omitted};
}
