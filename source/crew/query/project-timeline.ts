import path from 'node:path';
import {getOrCreate, groupBy} from '../../store/maps.ts';
import {lazy} from '../../store/memoized.ts';
import type {Selection} from '../../timeline/episode-index.ts';
import {EpisodeIndex} from '../../timeline/episode-index.ts';
import {onHost} from '../../timeline/host.ts';
import {untilFree} from '../../timeline/made-up-ids.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {TableName, WorkId} from '../../timeline/vocabulary.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {View} from './view.ts';
import {projectName} from './view.ts';

/**
 * The timeline of one project in one format. It translates between the timeline's *local* ids and
 * crew-wide ids, which get a prefix if another timeline uses the same id: `shop/engineer`.
 * The checkouts of one repository share their sprints, and so one prefix for them.
 * An id made up in this way, or for unnamed work, gains a `~` while a source uses the same id.
 */
export class ProjectTimeline {
	readonly timeline: Timeline;
	readonly #all: readonly Timeline[];
	readonly #others: readonly Timeline[];
	readonly #prefix: () => string;
	readonly #repository: () => readonly Timeline[];
	readonly #sprintPrefix: () => string;
	readonly #indexes = new Map<TableName, EpisodeIndex>();
	readonly #aliases = lazy(() => groupBy(this.timeline.aliases ?? [], ([, id]) => id));

	constructor(timeline: Timeline, all: readonly Timeline[], repository: () => readonly Timeline[]) {
		this.timeline = timeline;
		this.#all = all;
		this.#others = all.filter((other) => other !== timeline);
		this.#prefix = lazy(() => `${distinctName(timeline, all)}/`);
		this.#repository = repository;
		this.#sprintPrefix = lazy(() => `${distinctName(repository()[0] ?? timeline, all)}/`);
	}

	get name(): string {
		return path.basename(this.timeline.scope.project);
	}

	/** Nothing is known of it after this time, at which its host became unreachable. */
	get knownUntil(): number {
		return this.timeline.host?.lostAt ?? endOfTime;
	}

	/** The machine that an agent ran on, unless it is this one. */
	hostOf(localId: string | undefined): string | undefined {
		return this.timeline.host?.name ?? this.timeline.agents.get(localId ?? '')?.host;
	}

	index<Name extends TableName>(name: Name): EpisodeIndex<Name> {
		const create = (): EpisodeIndex<Name> => new EpisodeIndex(this.timeline.blocks[name]);
		return getOrCreate(this.#indexes, name, create) as EpisodeIndex<Name>;
	}

	/** The other ids by which `--agent` finds this agent. */
	aliasesOf(localId: string): string[] {
		return (this.#aliases().get(localId) ?? []).map(([alias]) => alias);
	}

	readonly agentId = remembered((id: string) => this.#qualify(id, hasAgent));

	readonly sprintId = remembered((id: string) => {
		const repository = this.#repository();
		const isShared = this.#others.some(
			(other) => hasSprint(other, id) && !repository.includes(other),
		);
		return isShared ? this.#withPrefix(id, hasSprint, this.#sprintPrefix()) : id;
	});

	workId(id: WorkId): string {
		if (typeof id === 'string') return this.#qualify(id, hasWork);
		const name = untilFree(`run-${id}`, (each) => this.#all.some((one) => hasWork(one, each)));
		const isShared = this.#others.some((other) => other.hasWork(id));
		return isShared ? this.#withPrefix(name, hasWork) : name;
	}

	/** The view, with local ids in its filters. */
	selection({at, since, filter}: View): Selection {
		const named = filter.agents && this.#localIds(filter.agents, (id) => this.agentId(id));
		const members = filter.projects && this.#agentsIn(filter.projects);
		return {
			at,
			since,
			agents: members ? new Set(members.filter((id) => named?.has(id) !== false)) : named,
			sprints:
				filter.sprints &&
				this.#localIds(filter.sprints, (id) => this.sprintId(id), this.#sprintPrefix()),
		};
	}

	/** The local ids that this crew-wide work id may refer to. */
	localWorkIds(id: string): Set<WorkId> {
		const names = this.#spellings(id);
		const serials = names.flatMap((name) => /^run-(\d+)$/.exec(name)?.[1] ?? []).map(Number);
		return new Set([...names, ...serials].filter((local) => this.workId(local) === id));
	}

	/** The local ids of its agents in these projects. It is `undefined` if the whole timeline lies in them. */
	#agentsIn(projects: readonly string[]): string[] | undefined {
		const isWanted = projects.includes(this.name) || projects.includes(this.timeline.scope.project);
		const names = projects.map(projectName);
		const {agents} = this.timeline;
		const members = [...agents].flatMap(([id, {project}]) =>
			(project ? names.includes(project) : isWanted) ? id : [],
		);
		const isAllWanted = agents.size === 0 ? isWanted : members.length === agents.size;
		return isAllWanted ? undefined : members;
	}

	#localIds(
		ids: readonly string[],
		toCrewId: (id: string) => string,
		prefix = this.#prefix(),
	): Set<string> {
		return new Set(
			ids.flatMap((id) => this.#spellings(id, prefix).filter((local) => toCrewId(local) === id)),
		);
	}

	#spellings(id: string, prefix = this.#prefix()): string[] {
		const names = id.startsWith(prefix) ? [id, id.slice(prefix.length)] : [id];
		return id.endsWith('~') ? [...names, ...this.#spellings(id.slice(0, -1), prefix)] : names;
	}

	#qualify(id: string, has: HasId): string {
		return this.#others.some((other) => has(other, id)) ? this.#withPrefix(id, has) : id;
	}

	#withPrefix(id: string, has: HasId, prefix = this.#prefix()): string {
		const name = untilFree(
			id,
			(each) =>
				this.#all.some((one) => has(one, prefix + each)) ||
				(each !== id && has(this.timeline, each)),
		);
		return prefix + name;
	}
}

/** An id is compared with every other timeline's, and a snapshot asks for each many times. */
function remembered(translate: (id: string) => string): (id: string) => string {
	const known = new Map<string, string>();
	return (id) => getOrCreate(known, id, () => translate(id));
}

type HasId = (timeline: Timeline, id: string) => boolean;

const hasAgent: HasId = ({agents}, id) => agents.has(id);
const hasSprint: HasId = ({sprints}, id) => sprints.has(id);
const hasWork: HasId = (timeline, id) => timeline.hasWork(id);

/** The shortest end of the project's path that no other project has, with its host, and its format if need be. */
function distinctName(timeline: Timeline, all: readonly Timeline[]): string {
	const {scope, host} = timeline;
	const others = all.filter((other) => other !== timeline && other.host?.name === host?.name);
	const elsewhere = others.map((other) => other.scope.project).filter((at) => at !== scope.project);
	if (elsewhere.length === 0 && !all.some((each) => each.host)) return scope.format;
	const folders = scope.project.split(path.sep).filter(Boolean);
	const tail = (length: number): string => folders.slice(-length).join('/');
	let length = 1;
	while (length < folders.length && elsewhere.some((at) => at.endsWith(`/${tail(length)}`)))
		length++;
	const name =
		elsewhere.length === others.length ? tail(length) : `${tail(length)}:${scope.format}`;
	return host ? onHost(host.name, name) : name;
}
