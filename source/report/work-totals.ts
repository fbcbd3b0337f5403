// One pass over the work in a view. It makes few facts, since there may be a million items.

import {type Fact, factOf} from '../crew/query/fact.ts';
import type {ProjectTimeline} from '../crew/query/project-timeline.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {addTo, getOrCreate} from '../store/maps.ts';
import type {Episode} from '../timeline/episode.ts';
import type {WorkOutcome} from '../timeline/vocabulary.ts';

export type Progress = Record<WorkOutcome | 'open', number>;

export type WorkTotals = {
	readonly bySprint: ReadonlyMap<string | undefined, Progress>;
	/** From commission to completion, shortest first. Items with no known start are left out. */
	readonly cycleTimes: Float64Array;
	/** How many items have had each number of review rounds, from one up. */
	readonly rounds: ReadonlyMap<number, number>;
	readonly slowest: readonly Fact<'work'>[];
	readonly mostReviewed: readonly Fact<'work'>[];
	readonly lastLost: readonly Fact<'work'>[];
};

export function totalWork({at, query, work}: Snapshot): WorkTotals {
	const bySprint = new Map<string | undefined, Progress>();
	const progressOf = (sprint: string | undefined): Progress =>
		getOrCreate(bySprint, sprint, () => ({open: 0, completed: 0, cancelled: 0, lost: 0}));
	const cycleTimes: number[] = [];
	const rounds = new Map<number, number>();
	const slowest = new TopItems(5);
	const mostReviewed = new TopItems(3);
	const lastLost = new TopItems(3);

	for (const {sprint} of work.open) progressOf(sprint).open++;
	for (const [project, selection] of query.selections) {
		for (const item of project.index('work').started(selection)) {
			const round = item.note?.round ?? 0;
			if (round > 0) addTo(rounds, round);
			if (round > 1) mostReviewed.offer(round, project, item);
			if (at < item.end) continue;

			const outcome = item.outcome as WorkOutcome;
			const {sprint} = item.subject;
			progressOf(sprint && project.sprintId(sprint))[outcome]++;
			if (outcome === 'lost') lastLost.offer(item.end, project, item);
			const length = item.end - item.start;
			if (outcome !== 'completed' || length === 0) continue;
			cycleTimes.push(length);
			slowest.offer(length, project, item);
		}
	}
	return {
		bySprint,
		cycleTimes: Float64Array.from(cycleTimes).sort(),
		rounds,
		slowest: slowest.facts(at),
		mostReviewed: mostReviewed.facts(at),
		lastLost: lastLost.facts(at),
	};
}

/** The few items with the highest scores. Of equals, the first stays. */
class TopItems {
	readonly #limit: number;
	#best: {score: number; project: ProjectTimeline; item: Episode<'work'>}[] = [];

	constructor(limit: number) {
		this.#limit = limit;
	}

	offer(score: number, project: ProjectTimeline, item: Episode<'work'>): void {
		if (score <= (this.#best[this.#limit - 1]?.score ?? -Infinity)) return;
		const ranked = [...this.#best, {score, project, item}].sort((a, b) => b.score - a.score);
		this.#best = ranked.slice(0, this.#limit);
	}

	facts(at: number): Fact<'work'>[] {
		return this.#best.map(({project, item}) => factOf(project, 'work', item, at));
	}
}
