// Time, tokens and money, added up by day, model or the like. Every grouping has the same total.

import {addCosts, boundCost, type Cost, noCost} from '../../pricing/cost.ts';
import {addTokens, noTokens, type Tokens} from '../../pricing/tokens.ts';
import type {Interval} from '../../store/intervals.ts';
import {getOrCreate} from '../../store/maps.ts';
import {lazy} from '../../store/memoized.ts';
import {sum} from '../../store/numbers.ts';
import {compareText} from '../../store/order.ts';
import {type Period, periodFinder} from '../../text/calendar.ts';
import {valueAt} from '../../timeline/series.ts';
import type {CrewQuery} from '../query/query.ts';
import {agentNames} from '../snapshot/agent-names.ts';
import {sprintName} from '../snapshot/sprints.ts';
import {awayStretches, timeAway} from './away.ts';
import {
	projectOf,
	type TimeSpan,
	type TimeUse,
	thisMachine,
	timeSpans,
	timeUses,
} from './time-spent.ts';

export const groupings = ['day', 'week', 'model', 'agent', 'sprint', 'project', 'host'] as const;

export type Grouping = (typeof groupings)[number];

/** The key of the row for what has no model, agent or sprint. */
export const noKey = '(none)';

/** What no source records is `undefined`. */
export type Totals = {
	/** In milliseconds. */
	readonly time: Readonly<Record<TimeUse, number | undefined>>;
	/** The part of `time.waiting` during which the person was away. */
	readonly waitingAway: number | undefined;
	readonly tokens: Tokens | undefined;
	readonly cost: Cost | undefined;
	/** Some source was not read. */
	readonly isLowerBound: boolean;
};

/** `key` is an id, or the date of a day or of a week's Monday. `label` is what to call it. */
export type TotalsRow = Totals & {readonly key: string; readonly label: string};

export type TotalsTable = {readonly rows: readonly TotalsRow[]; readonly total: Totals};

/** A use of time without what passed while the person was away, which would dwarf the rest. */
export const timeWhileHere = ({time, waitingAway = 0}: Totals, use: TimeUse): number =>
	(time[use] ?? 0) - (use === 'waiting' ? waitingAway : 0);

type Sums = {time: Record<TimeUse, number>; waitingAway: number; tokens: Tokens; cost: Cost};

const emptySums = (): Sums => ({
	time: {working: 0, waiting: 0, stalled: 0, held: 0, awaiting: 0},
	waitingAway: 0,
	tokens: noTokens,
	cost: noCost,
});

/**
 * Days and weeks come in order, and other rows with the costliest first, then the busiest.
 * Pass `spans` to group the same view in several ways without working them out again.
 */
export function totalsBy(
	query: CrewQuery,
	grouping: Grouping,
	spans: readonly TimeSpan[] = timeSpans(query),
): TotalsTable {
	const rows = new Map<string, Sums>();
	const total = emptySums();
	const sumsOf = (key: string | undefined): Sums => getOrCreate(rows, key ?? noKey, emptySums);
	const isByDate = grouping === 'day' || grouping === 'week';
	const periodAt = periodFinder(grouping === 'week' ? 'week' : 'day');

	const away = lazy(() => awayStretches(query));
	const addTime = (key: string | undefined, use: TimeUse, part: Interval): void => {
		for (const sums of [sumsOf(key), total]) {
			sums.time[use] += part.end - part.start;
			if (use === 'waiting') sums.waitingAway += timeAway(away(), part);
		}
	};

	for (const span of spans) {
		if (isByDate)
			for (const [date, part] of splitByPeriod(span, periodAt)) addTime(date, span.use, part);
		else addTime(span[grouping], span.use, span);
	}
	for (const spending of spendings(query)) {
		const key = isByDate ? periodAt(spending.at).date : spending[grouping];
		for (const sums of [sumsOf(key), total]) {
			sums.tokens = addTokens(sums.tokens, spending.tokens);
			sums.cost = addCosts(sums.cost, spending.cost);
		}
	}
	// A log ends at its last row, so a run that this row began has no length. Its agent is still listed.
	if (grouping === 'agent') for (const {agent} of query.open('runs')) sumsOf(agent);

	const labelOf = labeller(query, grouping);
	const known = knownPart(query);
	const order = [...rows].sort(
		([keyA, a], [keyB, b]) => (isByDate ? 0 : largestFirst(a, b)) || compareText(keyA, keyB),
	);
	return {
		rows: order.map(([key, sums]) => ({key, label: labelOf(key), ...known(sums)})),
		total: known(total),
	};
}

function splitByPeriod(span: TimeSpan, periodAt: (time: number) => Period): [string, Interval][] {
	const parts: [date: string, part: Interval][] = [];
	for (let time = span.start; time < span.end; ) {
		const {date, end} = periodAt(time);
		parts.push([date, {start: time, end: Math.min(end, span.end)}]);
		time = end;
	}
	return parts;
}

type Spending = Pick<TimeSpan, 'sprint' | 'model' | 'project' | 'host'> & {
	readonly at: number;
	readonly agent: string | undefined;
	readonly tokens: Tokens;
	readonly cost: Cost;
};

/** The rows of the `usage` table. There can be a million, so they are not made into facts. */
function* spendings(query: CrewQuery): Generator<Spending> {
	for (const [project, selection] of query.selections) {
		for (const call of project.index('usage').started(selection)) {
			const {agent, sprint} = call.subject;
			yield {
				at: call.start,
				agent: agent && project.agentId(agent),
				sprint: sprint && project.sprintId(sprint),
				model: call.kind,
				project: projectOf(project, agent),
				host: project.hostOf(agent) ?? thisMachine,
				tokens: call.tokens ?? noTokens,
				cost: call.cost ?? noCost,
			};
		}
	}
}

function largestFirst(a: Sums, b: Sums): number {
	const timeOf = ({time}: Sums): number => sum(timeUses.map((use) => time[use]));
	return b.cost.usd - a.cost.usd || b.time.working - a.time.working || timeOf(b) - timeOf(a);
}

function labeller(query: CrewQuery, grouping: Grouping): (key: string) => string {
	if (grouping === 'agent') return agentNames(query.crew, query.view.at).nameOf;
	return (key) => (grouping === 'sprint' && key !== noKey ? sprintName(query, key) : key);
}

/** Takes out of the sums what no source records, which would otherwise pass for zero. */
function knownPart(query: CrewQuery): (sums: Sums) => Totals {
	const {at} = query.view;
	const hasSessions = query.crew
		.agents()
		.some(({history}) => valueAt(history.profile, at)?.program);
	const [hasStalls, hasHolds, hasTokens, hasPrompts] = (
		['stalls', 'cyber', 'tokens', 'nudges'] as const
	).map((what) => query.records(what));
	return ({time, waitingAway, tokens, cost}) => ({
		time: {
			...time,
			stalled: hasStalls ? time.stalled : undefined,
			held: hasHolds ? time.held : undefined,
			awaiting: hasSessions ? time.awaiting : undefined,
		},
		waitingAway: hasPrompts ? waitingAway : undefined,
		tokens: hasTokens ? tokens : undefined,
		cost: hasTokens ? boundCost(cost, query.crew) : undefined,
		isLowerBound: query.crew.isLowerBound,
	});
}
