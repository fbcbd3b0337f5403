import path from 'node:path';
import {groupBy, lazy} from '../store/collections.ts';
import type {Selection} from './episode-index.ts';
import type {WorkId} from './facts.ts';
import type {Timeline} from './timeline.ts';
import type {View} from './view.ts';

/**
 * The timeline of one project in one format. It translates between the timeline's *local* ids and
 * crew-wide ids, which get a prefix if another timeline uses the same id: `shop/engineer`.
 */
export class ProjectTimeline {
	readonly timeline: Timeline;
	readonly #others: readonly Timeline[];
	readonly #prefix: () => string;
	readonly #aliases = lazy(() => groupBy(this.timeline.aliases, ([, id]) => id));

	constructor(timeline: Timeline, all: readonly Timeline[]) {
		this.timeline = timeline;
		this.#others = all.filter((other) => other !== timeline);
		this.#prefix = lazy(() => `${distinctName(timeline, this.#others)}/`);
	}

	get name(): string {
		return path.basename(this.timeline.scope.project);
	}

	/** The other ids by which `--agent` finds this agent. */
	aliasesOf(localId: string): string[] {
		return (this.#aliases().get(localId) ?? []).map(([alias]) => alias);
	}

	agentId(id: string): string {
		return this.#qualify(id, (other) => other.agents.has(id));
	}

	sprintId(id: string): string {
		return this.#qualify(id, (other) => other.sprints.has(id));
	}

	workId(id: WorkId): string {
		return typeof id === 'number'
			? this.#qualify(`run-${id}`, (other) => other.unnamedWork >= id)
			: this.#qualify(id, (other) => other.workIds.has(id));
	}

	/** The view, with local ids in its filters. */
	selection({at, since, filter}: View): Selection {
		return {
			at,
			since,
			agents: filter.agents && this.#localIds(filter.agents, (id) => this.agentId(id)),
			sprints: filter.sprints && this.#localIds(filter.sprints, (id) => this.sprintId(id)),
		};
	}

	/** The local ids that this crew-wide work id may refer to. */
	localWorkIds(id: string): Set<WorkId> {
		const names = [...this.#withAndWithoutPrefix(id)];
		const serials = names.flatMap((name) => /^run-(\d+)$/.exec(name)?.[1] ?? []).map(Number);
		return new Set([...names, ...serials].filter((local) => this.workId(local) === id));
	}

	#localIds(ids: readonly string[], toCrewId: (id: string) => string): Set<string> {
		return new Set(
			ids.flatMap((id) => this.#withAndWithoutPrefix(id).filter((local) => toCrewId(local) === id)),
		);
	}

	#withAndWithoutPrefix(id: string): string[] {
		return id.startsWith(this.#prefix()) ? [id, id.slice(this.#prefix().length)] : [id];
	}

	#qualify(id: string, collides: (other: Timeline) => boolean): string {
		return this.#others.some(collides) ? this.#prefix() + id : id;
	}
}

/** The shortest end of the project's path that no other project has, and the format if need be. */
function distinctName({scope}: Timeline, others: readonly Timeline[]): string {
	const elsewhere = others.map((other) => other.scope.project).filter((at) => at !== scope.project);
	if (elsewhere.length === 0) return scope.format;
	const folders = scope.project.split(path.sep).filter(Boolean);
	const tail = (length: number): string => folders.slice(-length).join('/');
	let length = 1;
	while (length < folders.length && elsewhere.some((at) => at.endsWith(`/${tail(length)}`)))
		length++;
	return elsewhere.length === others.length ? tail(length) : `${tail(length)}:${scope.format}`;
}
