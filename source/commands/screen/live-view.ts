// The live screen's first window and filter, which are more patient than a one-shot command's.
import type {Crew} from '../../crew/query/crew.ts';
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

type Names = Pick<Choices, 'filter' | 'unmatchedFilter'>;

/** Moves each name that now matches into the filter. */
export function matchNames(crew: Crew, names: Names): Names {
	const agents = matchList(crew, names, 'agents');
	const sprints = matchList(crew, names, 'sprints');
	return {
		filter: {agents: agents.ids, sprints: sprints.ids},
		unmatchedFilter: {agents: agents.unmatched, sprints: sprints.unmatched},
	};
}

function matchList(
	crew: Crew,
	{filter, unmatchedFilter}: Names,
	list: keyof Filter,
): {ids: readonly string[] | undefined; unmatched?: string[]} {
	const chosen = filter[list] ?? [];
	// An id gains its project's name once a second project uses it too, so it is matched anew.
	const [settled, unsettled] = crew.projects.length > 1 ? [[], chosen] : [chosen, []];
	const names = [...unsettled, ...(unmatchedFilter[list] ?? [])];
	if (names.length === 0) return {ids: filter[list]};
	const known = list === 'agents' ? knownAgents(crew) : knownSprints(crew);
	const matches = names.map((name) => matchName(known, name));
	return {
		ids: [...new Set([...settled, ...matches.flatMap(idsOf)])],
		unmatched: names.filter((_, index) => !matches[index]),
	};
}

/** A prefix keeps all that it fits, since the screen is up and cannot refuse it. */
function idsOf(match: Match): readonly string[] {
	if (!match) return [];
	return 'ids' in match ? match.ids : match.ambiguous.map(({id}) => id);
}
