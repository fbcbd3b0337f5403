// What sprints and work items cost. The index keeps its sums by agent and model, so these keep a
// summary of their own for each block of the `usage` table, made when it is first needed.
import {addCosts, boundCost, type Cost, noCost} from '../../pricing/cost.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {WorkId} from '../../timeline/vocabulary.ts';
import type {Block, Selection} from '../query/episode-index.ts';
import type {CrewQuery} from '../query/query.ts';

type SprintCosts = Map<string | undefined, Cost>;

// The index replaces a block whenever one of its rows changes, which drops its summary here.
const sprintsOfBlock = new WeakMap<Block, SprintCosts>();
const workOfBlock = new WeakMap<Block, Set<WorkId | undefined>>();

/** By the timeline's own ids. A sprint with no tokens is missing. */
export function sprintCosts(timeline: Timeline, selection: Selection): SprintCosts {
	const {at, since, agents, sprints} = selection;
	const {usage} = timeline.tables;
	const index = timeline.index('usage');
	const costsIn = (block: Block): SprintCosts => {
		const costs: SprintCosts = new Map();
		for (const row of index.ended(block, selection)) {
			addCostTo(costs, usage.sprint.get(row), usage.costOf(row) ?? noCost);
		}
		return costs;
	};
	const total: SprintCosts = new Map();
	for (const block of index.blocks(selection)) {
		const countsInFull = block.settled <= at && block.firstEnd >= since && !agents && !sprints;
		const costs = countsInFull ? summaryOf(sprintsOfBlock, block, costsIn) : costsIn(block);
		for (const [sprint, cost] of costs) addCostTo(total, sprint, cost);
	}
	return total;
}

/** Missing where no tokens in the view are tied to the item. */
export function workCost(query: CrewQuery, id: string): Cost | undefined {
	let total: Cost | undefined;
	for (const [project, selection] of query.selections) {
		const {usage} = project.timeline.tables;
		const index = project.timeline.index('usage');
		const work = project.localWorkIds(id);
		const localIds = [...work];
		const workIn = ({first, last}: Block): Set<WorkId | undefined> =>
			new Set(Array.from({length: last - first + 1}, (_, row) => usage.work.get(first + row)));
		for (const block of index.blocks(selection)) {
			const present = summaryOf(workOfBlock, block, workIn);
			if (!localIds.some((local) => present.has(local))) continue;
			for (const row of index.ended(block, {...selection, work})) {
				total = addCosts(total ?? noCost, usage.costOf(row) ?? noCost);
			}
		}
	}
	return total && boundCost(total, query.crew);
}

function addCostTo(costs: SprintCosts, sprint: string | undefined, cost: Cost): void {
	costs.set(sprint, addCosts(costs.get(sprint) ?? noCost, cost));
}

function summaryOf<Summary>(
	summaries: WeakMap<Block, Summary>,
	block: Block,
	summarise: (block: Block) => Summary,
): Summary {
	const summary = summaries.get(block) ?? summarise(block);
	summaries.set(block, summary);
	return summary;
}
