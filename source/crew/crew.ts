import {greatest, least} from '../store/collections.ts';
import type {AgentHistory} from './agent-history.ts';
import {nearestEdges} from './edges.ts';
import {always, never, tableNames} from './facts.ts';
import {Part} from './part.ts';
import type {SprintHistory, Timeline} from './timeline.ts';

/** What was read from one file. */
export type SourceSummary = {
	readonly path: string;
	readonly format: string | undefined;
	readonly rows: number;
	readonly skipped: number;
	/** The time of its newest row. */
	readonly newest: number | undefined;
	/** Why the file cannot be read now, or why its first skipped row was skipped. */
	readonly trouble: string | undefined;
	/** A pipe whose writer has gone. */
	readonly hasEnded?: boolean | undefined;
};

/** An agent or a sprint. `id` is unique in the crew, and `localId` in its timeline. */
export type Entry<History> = {
	readonly id: string;
	readonly localId: string;
	readonly part: Part;
	readonly history: History;
};

/** Every timeline, as one crew. A new one is made whenever a source changes. */
export class Crew {
	readonly parts: readonly Part[];
	readonly sources: readonly SourceSummary[];
	#start: number | undefined;

	constructor(timelines: readonly Timeline[], sources: readonly SourceSummary[]) {
		this.parts = timelines.map((timeline) => new Part(timeline, timelines));
		this.sources = sources;
	}

	/** Every agent, whatever the time or the filter. */
	agents(): Entry<AgentHistory>[] {
		return this.parts.flatMap((part) =>
			[...part.timeline.agents].map(([localId, history]) => ({
				id: part.agentId(localId),
				localId,
				part,
				history,
			})),
		);
	}

	/** Every sprint, whatever the time or the filter. */
	sprints(): Entry<SprintHistory>[] {
		return this.parts.flatMap((part) =>
			[...part.timeline.sprints].map(([localId, history]) => ({
				id: part.sprintId(localId),
				localId,
				part,
				history,
			})),
		);
	}

	get isSynthetic(): boolean {
		return this.parts.some((part) => part.timeline.synthetic);
	}

	get isAllSynthetic(): boolean {
		return this.isSynthetic && this.parts.every((part) => part.timeline.synthetic);
	}

	/** Only records: time stands still at their present. */
	get isRecord(): boolean {
		return this.parts.length > 0 && this.parts.every((part) => part.timeline.present !== undefined);
	}

	get newestRow(): number | undefined {
		const newest = greatest(this.sources.map((source) => source.newest));
		return newest === always ? undefined : newest;
	}

	present(clock: number): number {
		return this.isRecord ? greatest(this.parts.map((part) => part.timeline.present)) : clock;
	}

	/** The first time at which anything happened, if anything has. */
	get start(): number | undefined {
		this.#start ??= this.nextChange(-8.64e15);
		return this.#start === never ? undefined : this.#start;
	}

	/** Where a replay ends: at a record's present, or at a log's latest change up to the clock. */
	end(clock: number): number {
		const changes = this.parts.flatMap(
			({timeline}) => timeline.present ?? edgeTimes(timeline, clock, -1),
		);
		const end = greatest([...changes, this.isRecord ? undefined : this.newestRow]);
		return end === always ? clock : end;
	}

	/** When something next starts or ends if no new row comes. */
	nextChange(after: number): number {
		return least(this.parts.flatMap((part) => edgeTimes(part.timeline, after, 1)));
	}
}

/** The nearest edge in each of the timeline's tables. */
function edgeTimes(timeline: Timeline, time: number, direction: 1 | -1): number[] {
	return tableNames.flatMap((name) =>
		nearestEdges(
			timeline.tables[name],
			timeline.index(name),
			{at: never, since: always},
			{time, direction, limit: 1},
		).map((edge) => edge.time),
	);
}
