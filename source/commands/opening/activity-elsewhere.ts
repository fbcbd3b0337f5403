// The person was not away while they worked in another project. So a view of one project reads the
// rest of this machine's sessions too, but only once a wait seems to lie in time away.

import type {CrewQuery} from '../../crew/query/query.ts';
import type {ActivityElsewhere} from '../../crew/query/view.ts';
import type {Snapshot} from '../../crew/snapshot/snapshot.ts';
import {takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import {readElsewhereFrom, signsOfPerson} from '../../crew/totals/away.ts';
import type {Request} from '../../input/finding/discovery.ts';
import {formats} from '../../input/formats.ts';
import {Inputs} from '../../input/inputs.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import type {Options} from '../flags/options.ts';

/** Its interval is empty, so any time lies outside it. */
const nothingRead: ActivityElsewhere = {start: endOfTime, end: startOfTime, times: [], unread: []};

/** It is empty if other sessions may have to be read, and missing if none will. */
export function initialActivityElsewhere(
	{all, flags}: Options,
	inputs: Inputs,
): ActivityElsewhere | undefined {
	// A file that was named may come from another person or machine.
	const isOfThisMachine = inputs.discovery.projectsSought.length > 0;
	const leavesOutSessions = !all || flags.format !== undefined;
	return isOfThisMachine && leavesOutSessions ? nothingRead : undefined;
}

/** The same query, knowing as much of the other sessions as its time away depends on. */
export async function withActivityElsewhere(
	options: Options,
	query: CrewQuery,
): Promise<CrewQuery> {
	const known = query.view.elsewhere;
	const from = readElsewhereFrom(query);
	if (!known || from === undefined) return query;
	const start = Math.min(from, known.start);
	// A view of a future time would otherwise ask for another reading for ever.
	const end = Math.max(Date.now(), query.view.at);
	const request: Request = {
		...options,
		paths: [],
		all: true,
		formats,
		hosts: [],
		live: false,
		needs: 'totals',
		withUnlogged: false,
		nameCommand: undefined,
	};
	const inputs = new Inputs(request, options.rules, from);
	await inputs.load();
	const times = signsOfPerson(inputs.crew, start, end, known);
	const unread = new Set([...known.unread, ...inputs.crew.unread.map(({path}) => path)]);
	for (const {path} of query.crew.unread) unread.delete(path);
	return query.with({elsewhere: {start, end, times, unread: [...unread]}});
}

/** The same snapshot, with the other sessions read if its time away depends on them. */
export async function snapshotForTimeAway(options: Options, snapshot: Snapshot): Promise<Snapshot> {
	const query = await withActivityElsewhere(options, snapshot.query);
	return query === snapshot.query ? snapshot : takeSnapshot(query.crew, query.view);
}
