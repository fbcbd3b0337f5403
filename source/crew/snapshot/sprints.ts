import {addCosts, boundCost, type Cost} from '../../pricing/cost.ts';
import {compareText} from '../../store/order.ts';
import type {Selection} from '../../timeline/episode-index.ts';
import {valueAt} from '../../timeline/series.ts';
import {type Detail, startOfTime} from '../../timeline/vocabulary.ts';
import type {ProjectTimeline} from '../query/project-timeline.ts';
import type {CrewQuery} from '../query/query.ts';
import {sprintCosts} from './spending.ts';

export type Sprint = {
	readonly id: string;
	readonly title: string | undefined;
	readonly start: number;
	/** Missing while the sprint is open. */
	readonly end: number | undefined;
	readonly details: readonly Detail[];
	/** Missing where no tokens in the view are tied to it. */
	readonly cost: Cost | undefined;
};

/** The sprints in the view, open or closed, oldest first. */
export function listSprints(query: CrewQuery): Sprint[] {
	const {at, since} = query.view;
	const sprints = new Map<string, Sprint>();
	for (const [project, selection] of query.selections) {
		const narrowed = selection.agents || since > startOfTime;
		const inUse = narrowed ? sprintsInUse(project, selection) : undefined;
		const costs = sprintCosts(project, selection);
		for (const [id, {start, end, isDeclared, profile}] of project.timeline.sprints) {
			if (start > at || (selection.sprints && !selection.sprints.has(id))) continue;
			const listedAnyway = isDeclared && !selection.agents && end >= since;
			if (inUse && !inUse.has(id) && !listedAnyway) continue;
			const known = valueAt(profile, at);
			const cost = costs.get(id);
			const sprint = {
				id: project.sprintId(id),
				title: known?.title,
				start,
				end: end <= at ? end : undefined,
				details: known?.details ?? [],
				cost: cost && boundCost(cost, query.crew),
			};
			const other = sprints.get(sprint.id);
			sprints.set(sprint.id, other ? joinSprints(other, sprint) : sprint);
		}
	}
	return [...sprints.values()].sort((a, b) => a.start - b.start || compareText(a.id, b.id));
}

/** One branch, as two of its checkouts know it. */
function joinSprints(a: Sprint, b: Sprint): Sprint {
	return {
		...a,
		start: Math.min(a.start, b.start),
		end: a.end === undefined || b.end === undefined ? undefined : Math.max(a.end, b.end),
		cost: a.cost && b.cost ? addCosts(a.cost, b.cost) : (a.cost ?? b.cost),
	};
}

function sprintsInUse(project: ProjectTimeline, selection: Selection): Set<string | undefined> {
	const sprints = new Set<string | undefined>();
	for (const name of ['work', 'runs', 'findings', 'nudges'] as const) {
		for (const {subject} of project.index(name).started(selection)) sprints.add(subject.sprint);
	}
	return sprints;
}

const uuid = /\b([\da-f]{8})(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export const shortSprintId = (id: string): string => id.replace(uuid, '$1');

/** What to call a sprint on screen: its title, else its id with a UUID cut short. */
export function sprintName(query: CrewQuery, id: string | undefined): string {
	if (id === undefined) return '';
	for (const project of query.crew.projects) {
		const [localId] = project.selection({...query.view, filter: {sprints: [id]}}).sprints ?? [];
		const history = project.timeline.sprints.get(localId ?? '');
		const title = valueAt(history?.profile, query.view.at)?.title;
		if (title) return title;
	}
	return shortSprintId(id);
}
