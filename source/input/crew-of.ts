// Puts what this machine has tracked, and what the hosts have sent, together as one crew.

import {joinTimelines} from '../crew/passes/join.ts';
import type {MachineTimelines} from '../crew/passes/sessions.ts';
import type {SourceSummary} from '../crew/query/crew.ts';
import {Crew} from '../crew/query/crew.ts';
import {hostFormat} from '../crew/query/host-status.ts';
import type {Unread} from '../crew/query/unread.ts';
import type {HostView} from '../hosts/host.ts';
import type {HostRequest} from '../hosts/hosts.ts';
import type {Pricer} from '../pricing/pricer.ts';
import type {UnloggedAgent} from '../processes/agent-scan.ts';
import type {Rules} from '../sentinel/rules.ts';
import type {Digest} from '../store/digest.ts';
import {memoized} from '../store/memoized.ts';
import {plural} from '../text/words.ts';
import type {SourceReport} from './files/reports.ts';
import {reportOfTimes} from './files/reports.ts';
import type {Request} from './finding/discovery.ts';
import {timelinesOfUnlogged} from './unlogged-agents.ts';

/** All that is known of one machine's agents. */
export type MachineInputs = {
	readonly machine: MachineTimelines;
	readonly identity: Digest;
	readonly unlogged: readonly UnloggedAgent[];
	readonly unread: readonly Unread[];
};

export type LocalInputs = MachineInputs & {readonly reports: readonly SourceReport[]};

/** It is the same crew for as long as nothing has changed. */
export const crewOf = memoized(
	(local: LocalInputs, rules: Rules, pricer: Pricer, ...hosts: HostView[]): Crew => {
		const all = [local, ...hosts];
		const timelines = joinTimelines(
			all.map(({machine}) => machine),
			rules,
			pricer,
		);
		return new Crew(timelines, [...local.reports, ...hosts.flatMap((host) => sourceOf(host))], {
			unread: all.flatMap(({unread}) => unread),
			unlogged: timelinesOfUnlogged(all, timelines),
			hosts: hosts.map(({status}) => status),
		});
	},
);

/** A host as a source, whose rows are its sessions and its harnesses. */
const sourceOf = memoized(({machine, status, skipped}: HostView): SourceSummary | [] => {
	const times = [
		...machine.sessions.map(({lastLineAt}) => lastLineAt),
		...machine.harnesses.flatMap(({rows}) => rows?.end || []),
	];
	if (times.length + skipped === 0) return [];
	const trouble =
		skipped > 0
			? `${plural(skipped, 'row')} skipped, and crew-top check --all there says why`
			: undefined;
	return {...reportOfTimes(status.name, hostFormat, times), skipped, trouble};
});

export function hostRequestOf(request: Request): HostRequest {
	const {live, needs, withUnlogged, history, cacheFolder, formats} = request;
	return {
		follow: live,
		onlyPresent: needs === 'present',
		withUnlogged,
		withoutHistory: history === undefined,
		withoutCache: cacheFolder === undefined,
		format: formats.length === 1 ? formats[0]?.name : undefined,
	};
}
