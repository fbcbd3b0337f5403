// One command after another on a scratch machine, each at a minute of the test's choosing.
import fs from 'node:fs';
import {onTestFinished, vi} from 'vitest';
import {listIncidents} from '../../source/crew/incidents/incidents.ts';
import {lengthOf} from '../../source/crew/query/fact.ts';
import {totalsBy} from '../../source/crew/totals/totals.ts';
import {load, snapshotAt} from './crew.ts';
import {minutes} from './rows.js';
import {machine} from './running.ts';
import {useEnv} from './scratch.ts';
import {viewsOf} from './sessions.ts';

export function visitedMachine() {
	const m = machine();
	const {place} = m;
	useEnv(place.env);
	vi.useFakeTimers({toFake: ['Date']});
	onTestFinished(() => vi.useRealTimers());
	const history = {folder: place.at('history'), keepFor: Infinity};
	return Object.assign(m, {
		history,
		/** Reads every project as a command would at that minute. */
		async visit(minute, options = {}) {
			vi.setSystemTime(minutes(minute));
			const request = {all: true, withProcesses: true, cacheFolder: place.at('cache'), history};
			const inputs = await load([], {...request, ...options});
			const {query} = snapshotAt(inputs, minutes(minute));
			return {
				...viewsOf(inputs),
				totals: (grouping = 'agent') => totalsBy(query, grouping),
				total: totalsBy(query, 'agent').total,
				/** The reason of each wait, with its length in seconds. */
				waits: query
					.all('waits')
					.filter(({kind}) => kind === 'waiting')
					.map((wait) => [wait.note.reason, Math.round(lengthOf(wait, minutes(minute)) / 1000)]),
				incidents: listIncidents(query),
			};
		},
		/** Deletes the cache too, since nothing may depend on it. */
		remove(...names) {
			for (const name of [...names, 'cache'])
				fs.rmSync(place.at(name), {recursive: true, force: true});
		},
	});
}
