// For the commands that ask who needs the person now.

import {farClients, noteKeys, unvisitedTurns} from '../../alerts/attention.ts';
import {Dismissals} from '../../alerts/dismissals.ts';
import type {Snapshot} from '../../crew/snapshot/snapshot.ts';
import type {Hosts} from '../../hosts/hosts.ts';
import {listClients} from '../../processes/tmux.ts';
import {stateFolder} from '../../system/folders.ts';
import type {Options} from '../flags/options.ts';
import {warnOfHosts} from '../output/warnings.ts';
import {lastDay, NothingFound, openCrew} from './open-crew.ts';

/** Asks tmux whether the person has typed in the pane of a finished turn, and saves that as a visit. */
export async function updateDismissals(snapshot: Snapshot, {flags}: Options): Promise<Dismissals> {
	const dismissals = new Dismissals(stateFolder());
	// A key now says nothing of a turn in the past.
	const turns = flags.at === undefined ? unvisitedTurns(snapshot, dismissals) : [];
	const here = turns.some(({fact}) => !fact.sentBy) ? await listClients() : [];
	noteKeys(turns, [...here, ...farClients(snapshot)], dismissals);
	return dismissals;
}

/** Nothing if nothing was named and nothing is found, since then nobody needs the person. */
export async function openForNeeds(
	options: Options,
): Promise<{snapshot: Snapshot; dismissals: Dismissals; hosts: Hosts} | undefined> {
	try {
		const {snapshot, inputs} = await openCrew(options, {at: 'present', window: lastDay});
		if (!options.flags.tmux) warnOfHosts(inputs.crew);
		return {snapshot, hosts: inputs.hosts, dismissals: await updateDismissals(snapshot, options)};
	} catch (error) {
		const isNamed =
			options.paths.length > 0 ||
			Boolean(options.flags.agent?.length || options.flags.project?.length);
		if (error instanceof NothingFound && !isNamed) return undefined;
		throw error;
	}
}
