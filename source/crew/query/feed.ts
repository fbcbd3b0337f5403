// Chooses the events that the feed lists, and the *moments*: those that `[` and `]` jump between.

import type {TableName} from '../../timeline/vocabulary.ts';
import type {Side} from './edges.ts';
import type {Fact} from './fact.ts';
import type {CrewQuery, FeedEvent} from './query.ts';

/** Events with the same time are listed in this order. */
const feedTables: readonly TableName[] = [
	'deliveries',
	'nudges',
	'work',
	'marks',
	'stalls',
	'waits',
	'runs',
	'fanouts',
	'findings',
	'cyber',
];

function isInFeed(table: TableName, _side: Side, kind: string | undefined): boolean {
	return table !== 'waits' || kind !== 'your_turn';
}

function isMoment(table: TableName, side: Side, kind: string | undefined): boolean {
	if (table === 'marks') return kind === 'model';
	return side === 'start' && (table !== 'cyber' || kind === 'hold');
}

/** The nearest events up to `time`, or after it, nearest first. */
export function feed(
	query: CrewQuery,
	time: number,
	direction: 1 | -1,
	limit: number,
): FeedEvent[] {
	const tables = direction > 0 ? feedTables : feedTables.toReversed();
	return query.events(tables, {time, direction, limit}, isInFeed);
}

/** The nearest stalls, findings, holds, nudges and model changes, nearest first. */
export function moments(
	query: CrewQuery,
	time: number,
	direction: 1 | -1,
	limit: number,
): FeedEvent[] {
	const tables: TableName[] = ['cyber', 'findings', 'stalls', 'marks', 'nudges'];
	return query.events(tables, {time, direction, limit}, isMoment);
}

/** The starts and ends of these facts, oldest first. */
export function storyOf(facts: readonly Fact[]): FeedEvent[] {
	const story = facts.flatMap((fact): FeedEvent[] => {
		if (fact.end === undefined || fact.end === fact.start)
			return [{time: fact.start, side: 'start', fact}];
		return [
			{time: fact.start, side: 'start', fact: {...fact, end: undefined, outcome: undefined}},
			{time: fact.end, side: 'end', fact},
		];
	});
	// Among events with the same time, work opens first and closes last.
	const rank = ({fact, side}: FeedEvent): number => {
		if (fact.table === 'work') return side === 'start' ? -1 : 2 * feedTables.length;
		return feedTables.indexOf(fact.table) + (side === 'start' && fact.table === 'runs' ? 0.5 : 0);
	};
	return story.sort((a, b) => a.time - b.time || rank(a) - rank(b));
}

/** All that happened to one work item. */
export function storyOfWork(query: CrewQuery, work: string): FeedEvent[] {
	return storyOf(feedTables.flatMap((table) => query.onWork(table, work)));
}
