// What happened, in order. A long period gets totals by day, and only its worst incidents.
import {distinctWaits} from '../../crew/alarms.ts';
import {describeEvent} from '../../crew/describe.ts';
import type {Fact} from '../../crew/fact.ts';
import {storyOf} from '../../crew/feed.ts';
import type {CrewQuery, FeedEvent} from '../../crew/query.ts';
import {groupBy, sum} from '../../store/collections.ts';
import {formatDate} from '../../text/clock.ts';
import {day} from '../../text/duration.ts';
import {roundStep, roundTimes} from '../../text/periods.ts';
import {formatCompact, phrase} from '../../text/words.ts';
import {footnote, type Section, section, type Table} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {amount, prose, table, text} from '../table.ts';
import {countOrBlank, joinList, truncate} from '../wording.ts';
import {worstOfEachKind} from './incidents.ts';

const maxLines = 36;

export function chronology(data: ReportData): Section | undefined {
	const {wording, start, at} = data;
	const {events, omitted} = chooseEvents(data);
	const periods = omitted.length > 0 && at - start > 2 * day ? byPeriod(data) : undefined;
	if (events.length === 0 && !periods) return undefined;
	const describe = (one: FeedEvent): string =>
		phrase([truncate(describeEvent(one, wording.agent), 160), wording.provenance(one.fact)]);
	return section('Chronology', [
		periods,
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
		['waits', 0, () => distinctWaits(query.all('waits'))],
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

const periodNames: Readonly<Record<number, string>> = {1: 'Day', 7: 'Week from'};

function byPeriod(data: ReportData): Table | undefined {
	const {query, start, at} = data;
	const step = roundStep(at - start, 10, day);
	const starts = roundTimes(start, at, step);
	const countStarts = (facts: readonly Fact[]): number[] => {
		const periodOf = ({start}: Fact): number =>
			Math.max(
				0,
				starts.findLastIndex((time) => time <= start),
			);
		const groups = groupBy(facts, periodOf);
		return starts.map((_, period) => groups.get(period)?.length ?? 0);
	};
	const stalls = countStarts(data.incidentsOf('stalls'));
	const findings = countStarts(data.incidentsOf('findings'));

	// Each period is the difference of two windows, so that the periods add up to the report's totals.
	const windows = starts.map((since) => query.with({since: Math.max(since, query.view.since)}));
	const within = (measure: (window: CrewQuery) => number): number[] =>
		windows.map(measure).map((total, index, totals) => total - (totals[index + 1] ?? 0));
	const completed = within((window) =>
		sum(window.ended('work').map(({outcome, count}) => (outcome === 'completed' ? count : 0))),
	);
	const nudges = within((window) => sum(window.ended('nudges').map(({count}) => count)));
	const tokens = within((window) =>
		sum(window.ended('usage').flatMap((group) => group.tokens ?? [])),
	);

	const counts = (heading: string, values: readonly number[]) =>
		amount<number>(heading, (period) => countOrBlank(values[period]));
	return table<number>(
		[...starts.keys()],
		[
			text(periodNames[step / day] ?? `${step / day} days from`, (period) =>
				formatDate(starts[period] as number),
			),
			counts('Completed', completed),
			counts('Stalls', stalls),
			counts('Findings', findings),
			counts('Nudges', nudges),
			amount('Tokens', (period) => (tokens[period] ? formatCompact(tokens[period]) : undefined)),
		],
	);
}
