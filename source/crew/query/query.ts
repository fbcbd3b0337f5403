import {compareText} from '../../store/order.ts';
import type {Tally} from '../../timeline/block-summary.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {EpisodeIndex, Selection} from '../../timeline/episode-index.ts';
import {isRecordedAt} from '../../timeline/timeline.ts';
import type {Capability, TableName} from '../../timeline/vocabulary.ts';
import type {Crew} from './crew.ts';
import {type EdgeSearch, nearestEdges, type Side} from './edges.ts';
import {type Fact, factOf} from './fact.ts';
import type {ProjectTimeline} from './project-timeline.ts';
import type {View} from './view.ts';

/** Some ended episodes that share an agent, a peer, a kind and an outcome. */
type EndedGroup = Readonly<Omit<Tally, 'file'>>;

/** Something that happened: the start or the end of an episode. */
export type FeedEvent = {readonly time: number; readonly side: Side; readonly fact: Fact};

/** Queries a crew at one time, window and filter. All outputs use it, so they always agree. */
export class CrewQuery {
	readonly crew: Crew;
	readonly view: View;
	readonly selections: readonly (readonly [ProjectTimeline, Selection])[];

	constructor(crew: Crew, view: View) {
		this.crew = crew;
		this.view = view;
		this.selections = crew.projects.map((project) => [project, project.selection(view)]);
	}

	with(changes: Partial<View>): CrewQuery {
		return new CrewQuery(this.crew, {...this.view, ...changes});
	}

	/** Whether any source records this. If none does, a count is unknown and not zero. */
	records(capability: Capability): boolean {
		return this.crew.timelines.some((timeline) => isRecordedAt(timeline, capability, this.view.at));
	}

	/** The episodes going on, oldest first. */
	open<Name extends TableName>(table: Name): Fact<Name>[] {
		return this.#facts(table, (index, selection) => index.open(selection));
	}

	/** The episodes in the window, open or ended, oldest first. Its cost grows with the window. */
	all<Name extends TableName>(table: Name): Fact<Name>[] {
		return this.#facts(table, (index, selection) => index.started(selection));
	}

	/** The episodes that ended last, newest first. */
	lastEnded<Name extends TableName>(table: Name, limit: number): Fact<Name>[] {
		return this.#facts(table, (index, selection) => index.lastEnded(selection, limit))
			.reverse()
			.sort((a, b) => (b.end as number) - (a.end as number))
			.slice(0, limit);
	}

	/** The episodes in the window that concern one work item. */
	onWork<Name extends TableName>(table: Name, work: string): Fact<Name>[] {
		return this.#facts(table, (index, selection, project) =>
			index.started({...selection, work: project.localWorkIds(work)}),
		);
	}

	/** The fact's episode as it is at this view's time, whatever the window and the filter. */
	find<Name extends TableName>({table, key, agent, start}: Fact<Name>): Fact<Name> | undefined {
		const filter = {agents: agent === undefined ? undefined : [agent]};
		const facts = this.with({since: start, filter}).all(table as Name);
		return facts.find((fact) => fact.key === key);
	}

	/** Counts of the episodes that ended in the window. */
	ended(table: TableName): EndedGroup[] {
		return this.selections.flatMap(([project, selection]) =>
			project
				.index(table)
				.tally(selection)
				.map(({agent, peer, kind, outcome, count, lastEnd, tokens, cost}) => ({
					agent: agent && project.agentId(agent),
					peer: peer && project.agentId(peer),
					kind,
					outcome,
					count,
					lastEnd,
					tokens,
					cost,
				})),
		);
	}

	/** The events nearest to a time, nearest first, each as it was known when it happened. */
	events(
		tables: readonly TableName[],
		search: Omit<EdgeSearch, 'accepts'>,
		accepts?: (table: TableName, side: Side, kind: string | undefined) => boolean,
	): FeedEvent[] {
		const found = this.selections.flatMap(([project, selection]) =>
			tables.flatMap((table) =>
				nearestEdges(project.index(table), selection, {
					...search,
					accepts: accepts && ((side, kind) => accepts(table, side, kind)),
				}).map((edge) => ({project, table, ...edge})),
			),
		);
		return found
			.sort((a, b) => (a.time - b.time) * search.direction)
			.slice(0, search.limit)
			.map(({project, table, episode, side, time}) => ({
				time,
				side,
				fact: factOf(project, table, episode, time),
			}));
	}

	#facts<Name extends TableName>(
		table: Name,
		select: (
			index: EpisodeIndex<Name>,
			selection: Selection,
			project: ProjectTimeline,
		) => Iterable<Episode<Name>>,
	): Fact<Name>[] {
		return this.selections
			.flatMap(([project, selection]) => {
				const episodes = select(project.index(table), selection, project);
				return Array.from(episodes, (episode) => factOf(project, table, episode, this.view.at));
			})
			.sort((a, b) => a.start - b.start || compareText(a.key, b.key));
	}
}
