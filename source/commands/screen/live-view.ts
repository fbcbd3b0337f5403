// The live screen's first window and filter, which are more patient than a one-shot command's.

import type {Crew} from '../../crew/query/crew.ts';
import type {HostStatus} from '../../crew/query/host-status.ts';
import type {NameCandidate} from '../../crew/query/name-matching.ts';
import {knownAgents, knownSprints, type Match, matchName} from '../../crew/query/name-matching.ts';
import {type Filter, type TimeWindow, windowStart} from '../../crew/query/view.ts';
import type {Inputs} from '../../input/inputs.ts';
import type {Choices} from '../../ui/state.ts';
import type {Options} from '../flags/options.ts';
import {lastDay} from '../opening/open-crew.ts';

/** The last day, unless that would show nothing of a file or a folder that was named. */
export function defaultWindow({paths}: Options, {reports}: Inputs, at: number): TimeWindow {
	const dated = reports.filter(({newest}) => newest !== undefined);
	const stale = dated.filter(({newest}) => (newest as number) < windowStart(lastDay, at));
	const isAllStale = paths.length > 0 && stale.length > 0 && stale.length === dated.length;
	return isAllStale || stale.some(({isNamed}) => isNamed) ? 'all' : lastDay;
}

/** Done for each new crew, since a branch or a host may gain a session, and an id its project's name. */
export function matchNames(crew: Crew, names: Filter): Pick<Choices, 'filter' | 'unmatchedFilter'> {
	const agents = matchList(names.agents, () => knownAgents(crew), crew.hosts);
	const sprints = matchList(names.sprints, () => knownSprints(crew));
	return {
		filter: {agents: agents?.ids, sprints: sprints?.ids},
		unmatchedFilter: {agents: agents?.unmatched, sprints: sprints?.unmatched},
	};
}

function matchList(
	names: readonly string[] | undefined,
	listKnown: () => NameCandidate[],
	hosts: readonly HostStatus[] = [],
): {ids: string[]; unmatched: string[]} | undefined {
	if (!names?.length) return undefined;
	const known = listKnown();
	const matches = names.map((name) => idsOf(matchName(known, name, hosts)));
	return {
		ids: [...new Set(matches.flat())],
		unmatched: names.filter((_, index) => matches[index]?.length === 0),
	};
}

/** A prefix keeps all that it fits, since the screen is up and cannot refuse it. */
function idsOf(match: Match): readonly string[] {
	if (!match) return [];
	return 'ids' in match ? match.ids : match.ambiguous.map(({id}) => id);
}
