// The person was not away while they worked in another project. So a view of one project reads the
// rest of this machine's sessions too, but only once a wait seems to lie in time away.

import type {CrewQuery} from '../../crew/query/query.ts';
import type {OtherSessions} from '../../crew/query/view.ts';
import type {Snapshot} from '../../crew/snapshot/snapshot.ts';
import {takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import {signsOfPerson, uncheckedFrom} from '../../crew/totals/away.ts';
import type {Request} from '../../input/finding/discovery.ts';
import {formats} from '../../input/formats.ts';
import {Inputs} from '../../input/inputs.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import type {Options} from '../flags/options.ts';

/** What a first view of these inputs knows of the other sessions, if it has left out any. */
export function unreadSessions({all, flags}: Options, inputs: Inputs): OtherSessions | undefined {
	// A file that was named may come from another person or machine.
	const isOfThisMachine = inputs.discovery.projectsSought.length > 0;
	return isOfThisMachine && (!all || flags.format) ? noneRead : undefined;
}

const noneRead: OtherSessions = {start: endOfTime, end: startOfTime, signs: []};

/** The same query, knowing as much of the other sessions as its time away depends on. */
export async function withOtherSessions(options: Options, query: CrewQuery): Promise<CrewQuery> {
	const known = query.view.otherSessions;
	const from = uncheckedFrom(query);
	if (!known || from === undefined) return query;
	const [start, end] = [Math.min(from, known.start), Math.max(Date.now(), query.view.at)];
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
	const signs = [...new Set([...known.signs, ...signsOfPerson(inputs.crew, start, end)])];
	return query.with({otherSessions: {start, end, signs}});
}

/** For a command that prints time away. */
export async function checkTimeAway(options: Options, snapshot: Snapshot): Promise<Snapshot> {
	const query = await withOtherSessions(options, snapshot.query);
	return query === snapshot.query ? snapshot : takeSnapshot(query.crew, query.view);
}
