// What sprints and work items cost. A block's summary has its sums by agent and model, so these keep
// one of their own for each block of the `usage` table, made when it is first needed.

import type {Cost} from '../../pricing/cost.ts';
import {addCosts, boundCost, costOf, noCost} from '../../pricing/cost.ts';
import {memoized} from '../../store/memoized.ts';
import type {BlockSummary} from '../../timeline/block-summary.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {Selection} from '../../timeline/episode-index.ts';
import {liesInside} from '../../timeline/episode-index.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {ProjectTimeline} from '../query/project-timeline.ts';
import type {CrewQuery} from '../query/query.ts';

type SprintCosts = Map<string | undefined, Cost>;

/** By the timeline's own ids. A sprint with no tokens is missing. */
export function sprintCosts(project: ProjectTimeline, selection: Selection): SprintCosts {
	const index = project.index('usage');
	const total: SprintCosts = new Map();
	for (const block of index.blocks(selection)) {
		const isWhole = liesInside(block, selection) && !selection.agents;
		const costs = isWhole ? wholeCosts(block) : costsBySprint(index.ended(block, selection));
		for (const [sprint, cost] of costs) addCostTo(total, sprint, cost);
	}
	return total;
}

/** Missing where no tokens in the view are tied to the item. */
export function workCost(query: CrewQuery, id: string): Cost | undefined {
	const calls = query.selections.flatMap(([project, selection]) => {
		const index = project.index('usage');
		const work = project.localWorkIds(id);
		return index
			.blocks(selection)
			.filter((block) => [...work].some((local) => workIn(block).has(local)))
			.flatMap((block) => index.ended(block, {...selection, work}));
	});
	return calls.length > 0 ? boundCost(costOf(calls), query.crew) : undefined;
}

const wholeCosts = memoized(({episodes}: BlockSummary) =>
	costsBySprint([...episodes].filter(({until}) => until === endOfTime)),
);

const workIn = memoized(
	({episodes}: BlockSummary) => new Set(Array.from(episodes, ({subject}) => subject.work)),
);

function costsBySprint(calls: readonly Episode[]): SprintCosts {
	const costs: SprintCosts = new Map();
	for (const {subject, cost} of calls) addCostTo(costs, subject.sprint, cost ?? noCost);
	return costs;
}

function addCostTo(costs: SprintCosts, sprint: string | undefined, cost: Cost): void {
	costs.set(sprint, addCosts(costs.get(sprint) ?? noCost, cost));
}
