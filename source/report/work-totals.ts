// One pass over the work in a view. It reads columns and makes no facts: there may be a million.

import {type Fact, factOf} from '../crew/query/fact.ts';
import type {ProjectTimeline} from '../crew/query/project-timeline.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {addTo, getOrCreate} from '../store/collections.ts';
import type {RowId} from '../timeline/episodes.ts';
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
		const table = project.timeline.tables.work;
		for (const row of project.timeline.index('work').started(selection)) {
			const round = table.note.get(row)?.round ?? 0;
			if (round > 0) addTo(rounds, round);
			if (round > 1) mostReviewed.offer(round, project, row);
			if (table.isOpen(row, at)) continue;

			const outcome = table.labelOf(row).outcome as WorkOutcome;
			const sprint = table.sprint.get(row);
			progressOf(sprint && project.sprintId(sprint))[outcome]++;
			if (outcome === 'lost') lastLost.offer(table.end.get(row), project, row);
			const length = table.end.get(row) - table.start.get(row);
			if (outcome !== 'completed' || length === 0) continue;
			cycleTimes.push(length);
			slowest.offer(length, project, row);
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
	#best: {score: number; project: ProjectTimeline; row: RowId}[] = [];

	constructor(limit: number) {
		this.#limit = limit;
	}

	offer(score: number, project: ProjectTimeline, row: RowId): void {
		if (score <= (this.#best[this.#limit - 1]?.score ?? -Infinity)) return;
		const ranked = [...this.#best, {score, project, row}].sort((a, b) => b.score - a.score);
		this.#best = ranked.slice(0, this.#limit);
	}

	facts(at: number): Fact<'work'>[] {
		return this.#best.map(({project, row}) => factOf(project, 'work', row, at));
	}
}
