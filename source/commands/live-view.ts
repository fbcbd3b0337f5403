// The live screen's first window and filter, which are more patient than a one-shot command's.
import type {Crew} from '../crew/crew.ts';
import {knownAgents, knownSprints, matchName, type Named} from '../crew/names.ts';
import {type TimeWindow, windowStart} from '../crew/view.ts';
import type {Inputs} from '../input/inputs.ts';
import type {State} from '../ui/state.ts';
import {lastDay} from './open-crew.ts';
import type {Options} from './options.ts';

/** The last day, unless that would show nothing of a file or a folder that was named. */
export function defaultWindow({paths}: Options, {reports}: Inputs, at: number): TimeWindow {
	const dated = reports.filter(({newest}) => newest !== undefined);
	const stale = dated.filter(({newest}) => (newest as number) < windowStart(lastDay, at));
	const isAllStale = paths.length > 0 && stale.length > 0 && stale.length === dated.length;
	return isAllStale || stale.some(({isNamed}) => isNamed) ? 'all' : lastDay;
}

type Names = Pick<State, 'filter' | 'awaited'>;

/** Moves each awaited name that now matches into the filter. A prefix keeps all that it fits. */
export function matchAwaited(crew: Crew, {filter, awaited}: Names): Names {
	const match = (list: 'agents' | 'sprints', known: (crew: Crew) => Named[]) => {
		// An id gains its project's name once a second project uses it too.
		const chosen = crew.parts.length > 1 ? (filter[list] ?? []) : [];
		const names = [...chosen, ...(awaited[list] ?? [])];
		if (names.length === 0) return {ids: filter[list], rest: undefined};
		const candidates = known(crew);
		const found = names.map((name) => matchName(candidates, name));
		const ids = found.flatMap((each) =>
			!each ? [] : 'ids' in each ? each.ids : each.ambiguous.map(({id}) => id),
		);
		return {
			ids: [...new Set([...(filter[list] ?? []).filter((id) => !chosen.includes(id)), ...ids])],
			rest: names.filter((_, index) => !found[index]),
		};
	};
	const agents = match('agents', knownAgents);
	const sprints = match('sprints', knownSprints);
	return {
		filter: {agents: agents.ids, sprints: sprints.ids},
		awaited: {agents: agents.rest, sprints: sprints.rest},
	};
}
