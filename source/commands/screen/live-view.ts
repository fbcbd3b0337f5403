// The live screen's first window and filter, which are more patient than a one-shot command's.

import type {Crew} from '../../crew/query/crew.ts';
import type {NameCandidate} from '../../crew/query/name-matching.ts';
import {filterLists, type Match, mapFilter, matchName} from '../../crew/query/name-matching.ts';
import {type Filter, type TimeWindow, windowStart} from '../../crew/query/view.ts';
import type {Inputs} from '../../input/inputs.ts';
import {getOrCreate} from '../../store/maps.ts';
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
	const candidates = new Map<keyof Filter, NameCandidate[]>();
	const find = (name: string, list: keyof Filter): readonly string[] => {
		const known = getOrCreate(candidates, list, () => filterLists[list].known(crew));
		return idsOf(matchName(known, name, list === 'agents' ? crew.hosts : []));
	};
	return {
		filter: mapFilter(names, (typed, list) => [
			...new Set(typed.flatMap((name) => find(name, list))),
		]),
		unmatchedFilter: mapFilter(names, (typed, list) =>
			typed.filter((name) => find(name, list).length === 0),
		),
	};
}

/** A prefix keeps all that it fits, since the screen is up and cannot refuse it. */
function idsOf(match: Match): readonly string[] {
	if (!match) return [];
	return 'ids' in match ? match.ids : match.ambiguous.map(({id}) => id);
}
