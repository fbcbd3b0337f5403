// What an export and its sources must agree on.
import {stateIntervals} from '../../source/crew/snapshot/state-intervals.ts';
import {timeSpans} from '../../source/crew/totals/time-spent.ts';
import {totalsBy} from '../../source/crew/totals/totals.ts';
import {jsonAt, snapshotAt} from '../support/crew.ts';

const tables = [
	...['work', 'runs', 'pauses', 'usage', 'limits', 'stalls', 'findings', 'cyber'],
	...['waits', 'fanouts', 'deliveries', 'nudges', 'marks'],
];

/** An export names no files, and a message's replies may lie beyond its present. */
const ownFields = [
	'sources',
	'key',
	'knownFrom',
	'origin',
	'original',
	'pointer',
	'seenAt',
	'replyAt',
];

function withoutOwnFields(key, value) {
	if (ownFields.includes(key) || (key === 'details' && value?.length === 0)) return undefined;
	if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
	return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Things that share an instant and a key have no order. */
const inAnyOrder = (items) => items.map((item) => JSON.stringify(item, withoutOwnFields)).sort();

/** An export holds a call's cost, and not the id and the rates that it was worked out from. */
const noteOf = ({table, note}) => (table === 'usage' ? {} : {...note, provenance: 0, id: 0});

/** All that a person can see of a crew at one time. */
export function everythingAt(inputs, at, view) {
	const {query} = snapshotAt(inputs, at, view);
	const {synthetic: _, needs_you, sprints, closed_sprints, ...json} = jsonAt(inputs, at, view);
	const spans = timeSpans(query);
	const sorted = (part) => part && {...part, open: inAnyOrder(part.open)};
	return {
		...json,
		sources: undefined,
		needs_you: inAnyOrder(needs_you),
		sprints: [sprints, closed_sprints].map((list) => list?.map(({id}) => id)),
		...Object.fromEntries(
			['work', 'stalls', 'findings', 'cyber'].map((key) => [key, sorted(json[key])]),
		),
		// A session that has used tokens before its first turn is exported without its name.
		totals: ['day', 'model', 'agent', 'sprint'].map((by) =>
			totalsBy(query, by, spans).rows.map(({label: _, ...sums}) => sums),
		),
		intervals: stateIntervals(query),
		episodes: tables.flatMap((table) =>
			inAnyOrder(query.all(table).map((fact) => ({...fact, note: noteOf(fact)}))),
		),
	};
}

/** Every instant up to `end` at which something changes, and the instant before each. */
export function turningPoints({crew}, end) {
	const times = crew.projects.flatMap(({timeline}) =>
		Object.values(timeline.blocks)
			.flat()
			.flatMap((block) => [...block])
			.flatMap(({from, until, end}) => [from, until, end]),
	);
	const reached = times.filter((time) => Number.isFinite(time) && time <= end);
	return [...new Set([end, ...reached.flatMap((time) => [time - 1, time])])].sort((a, b) => a - b);
}
