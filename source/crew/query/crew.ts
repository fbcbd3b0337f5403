import {lazy} from '../../store/memoized.ts';
import {greatest, least, sum} from '../../store/numbers.ts';
import {day} from '../../text/duration.ts';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {lineageOf} from '../../timeline/agent-history.ts';
import type {SprintHistory, Timeline} from '../../timeline/timeline.ts';
import {endOfTime, startOfTime, tableNames} from '../../timeline/vocabulary.ts';
import {nearestEdges} from './edges.ts';
import type {HostStatus} from './host-status.ts';
import {unreadHosts} from './host-status.ts';
import {ProjectTimeline} from './project-timeline.ts';
import {findRepositories} from './repositories.ts';
import type {Unread} from './unread.ts';

/** What was read from one file. */
export type SourceSummary = {
	readonly path: string;
	readonly format: string | undefined;
	readonly rows: number;
	readonly skipped: number;
	/** The time of its newest row. */
	readonly newest: number | undefined;
	/** The same, without the rows dated after `time`. */
	newestUpTo(time: number): number | undefined;
	/** Why the file cannot be read now, or why its first skipped row was skipped. */
	readonly trouble: string | undefined;
	/** Set for pipes only: whether the writer has closed it. */
	readonly hasEnded?: boolean | undefined;
};

/** An agent or a sprint. `id` is unique in the crew, and `localId` in its timeline. */
export type Entry<History> = {
	readonly id: string;
	readonly localId: string;
	readonly project: ProjectTimeline;
	readonly history: History;
};

type CrewExtras = {
	readonly unread?: readonly Unread[];
	/** The agents that have no log, as one timeline for each machine that has any. */
	readonly unlogged?: readonly Timeline[];
	readonly hosts?: readonly HostStatus[];
};

/** Every timeline, as one crew. A new one is made whenever a source changes. */
export class Crew {
	readonly projects: readonly ProjectTimeline[];
	readonly sources: readonly SourceSummary[];
	readonly unreadFiles: readonly Unread[];
	/** Those files, and the hosts that are not connected. */
	readonly unread: readonly Unread[];
	readonly timelines: readonly Timeline[];
	readonly hosts: readonly HostStatus[];
	#start: number | undefined;
	#lastRow: {clock: number; time: number} | undefined;

	constructor(
		timelines: readonly Timeline[],
		sources: readonly SourceSummary[],
		{unread = [], unlogged = [], hosts = []}: CrewExtras = {},
	) {
		const repositories = lazy(() => findRepositories(timelines));
		// Agents with no log come and go, so they have no say in what the others' ids are.
		this.projects = [...timelines, ...unlogged].map(
			(timeline) =>
				new ProjectTimeline(timeline, timelines, () => repositories().get(timeline) ?? [timeline]),
		);
		this.sources = sources;
		this.unreadFiles = unread;
		this.unread = [...unreadHosts(hosts), ...unread];
		this.hosts = hosts;
		this.timelines = timelines;
	}

	/** Every agent, whatever the time or the filter. */
	readonly agents = lazy((): readonly Entry<AgentHistory>[] =>
		this.projects.flatMap((project) =>
			[...project.timeline.agents].map(([localId, history]) => ({
				id: project.agentId(localId),
				localId,
				project,
				history,
			})),
		),
	);

	/** The agent at the top of this one's line of parents: for a sub-agent, its session. */
	rootOf(agent: string | undefined): Entry<AgentHistory> | undefined {
		const all = this.agents();
		const {project, localId = ''} = all.find(({id}) => id === agent) ?? {};
		if (!project) return undefined;
		const {agents} = project.timeline;
		const root = lineageOf(agents, localId, endOfTime).findLast((id) => agents.has(id));
		return all.find((each) => each.project === project && each.localId === root);
	}

	/** Every sprint, whatever the time or the filter. A branch is listed for each of its checkouts. */
	sprints(): Entry<SprintHistory>[] {
		return this.projects.flatMap((project) =>
			[...project.timeline.sprints].map(([localId, history]) => ({
				id: project.sprintId(localId),
				localId,
				project,
				history,
			})),
		);
	}

	/** It has no source, no host, and no agent that runs without one. */
	get isEmpty(): boolean {
		return this.sources.length + this.hosts.length === 0 && !this.hasUnlogged;
	}

	get hasUnlogged(): boolean {
		return this.projects.length > this.timelines.length;
	}

	/** Whether every sum is only a lower bound. */
	get isLowerBound(): boolean {
		return this.unread.length > 0;
	}

	/** How many bad rows were left out. */
	get skipped(): number {
		return sum(this.sources.map((source) => source.skipped));
	}

	get isSynthetic(): boolean {
		return this.timelines.some((timeline) => timeline.synthetic);
	}

	get isAllSynthetic(): boolean {
		return this.isSynthetic && this.timelines.every((timeline) => timeline.synthetic);
	}

	/** All sources are Crew Records, so the present is their `now` and not the clock. */
	get isRecord(): boolean {
		return (
			this.timelines.length > 0 &&
			this.timelines.every((timeline) => timeline.present !== undefined)
		);
	}

	get newestRow(): number | undefined {
		const newest = greatest(this.sources.map((source) => source.newest));
		return newest === startOfTime ? undefined : newest;
	}

	/** The time of the newest row that is not dated after the clock. */
	lastRow(clock: number): number | undefined {
		// Every frame asks, and a log that has a row from the future must be searched.
		if (this.#lastRow?.clock !== clock) {
			const time = greatest(this.sources.map((source) => source.newestUpTo(clock)));
			this.#lastRow = {clock, time};
		}
		return this.#lastRow.time === startOfTime ? undefined : this.#lastRow.time;
	}

	present(clock: number): number {
		return this.isRecord ? greatest(this.timelines.map((timeline) => timeline.present)) : clock;
	}

	/** The first time at which anything happened, if anything has. */
	get start(): number | undefined {
		this.#start ??= this.nextChange(-8.64e15);
		return Number.isFinite(this.#start) ? this.#start : undefined;
	}

	/**
	 * Where a post-mortem ends. A record ends at its present. Logs end at the clock while they may
	 * still be in use, and at their last row once they have been silent for a day.
	 */
	end(clock: number): number {
		if (this.isRecord) return this.present(clock);
		const lastRow = this.lastRow(clock) ?? clock;
		const logsEnd = clock - lastRow < day ? clock : lastRow;
		return greatest([logsEnd, ...this.timelines.map((timeline) => timeline.present)]);
	}

	/** When something next starts or ends if no new row comes. */
	nextChange(after: number): number {
		return least(this.projects.flatMap((project) => nextEdges(project, after)));
	}
}

/** The next edge in each of the timeline's tables. */
function nextEdges(project: ProjectTimeline, time: number): number[] {
	return tableNames.flatMap((name) =>
		nearestEdges(
			project.index(name),
			{at: endOfTime, since: startOfTime},
			{time, direction: 1, limit: 1},
		).map((edge) => edge.time),
	);
}
