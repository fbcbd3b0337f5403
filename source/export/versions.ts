// Which rows of a crew go into an export. A row is one *version* of an episode: replay needs the
// earlier ones too, since they say what was known when.

import {type Fact, factOf} from '../crew/query/fact.ts';
import type {ProjectTimeline} from '../crew/query/project-timeline.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {CrewRecord} from '../harnesses/crew-record/record.ts';
import {getOrCreate, groupBy} from '../store/maps.ts';
import type {Episode} from '../timeline/episode.ts';
import type {Selection} from '../timeline/episode-index.ts';
import {matches} from '../timeline/episode-index.ts';
import type {Subject, TableName, WorkId} from '../timeline/vocabulary.ts';

/** The Crew Record that the timeline was read from, if it came from one. */
export const recordOf = (project: ProjectTimeline): CrewRecord | undefined =>
	project.timeline.document as CrewRecord | undefined;

export type Version<Name extends TableName = TableName> = {
	readonly project: ProjectTimeline;
	/** The version just before it was replaced, or at the export's present. */
	readonly fact: Fact<Name>;

	/** Missing for the version that is current at the export's present. */
	readonly until: number | undefined;
};

export class Versions {
	readonly #snapshot: Snapshot;
	readonly #rows = new Map<TableName, [ProjectTimeline, Episode[]][]>();

	constructor(snapshot: Snapshot) {
		this.#snapshot = snapshot;
	}

	all<Name extends TableName>(table: Name): Iterable<Version<Name>> {
		return this.#read(table, () => true);
	}

	current<Name extends TableName>(table: Name): Iterable<Version<Name>> {
		return this.#read(table, (isCurrent) => isCurrent);
	}

	earlier<Name extends TableName>(table: Name): Iterable<Version<Name>> {
		return this.#read(table, (isCurrent) => !isCurrent);
	}

	rows(table: TableName): readonly (readonly [ProjectTimeline, readonly Episode[]])[] {
		const {query, work} = this.#snapshot;
		// An agent filter also keeps open work that the agent runs on but neither produces nor reviews.
		const listed = table === 'work' && query.view.filter.agents ? work.open : [];
		return getOrCreate(this.#rows, table, () =>
			query.selections.map(([project, selection]) => {
				const alsoWork = new Set(
					listed.flatMap((item) => [...project.localWorkIds(item.work ?? '')]),
				);
				return [project, episodesInView(project, table, selection, alsoWork)];
			}),
		);
	}

	*#read<Name extends TableName>(
		table: Name,
		wanted: (isCurrent: boolean) => boolean,
	): Generator<Version<Name>> {
		const {at} = this.#snapshot;
		for (const [project, rows] of this.rows(table)) {
			for (const row of rows) {
				const {until} = row;
				if (!wanted(until > at)) continue;
				yield {
					project,
					// If the version was replaced before its planned end, export it with no end.
					fact: factOf(project, table, row as Episode<Name>, Math.min(at, until - 1)),
					until: until > at ? undefined : until,
				};
			}
		}
	}
}

function episodesInView(
	project: ProjectTimeline,
	name: TableName,
	selection: Selection,
	alsoWork: ReadonlySet<WorkId | undefined>,
): Episode[] {
	const {at, since} = selection;
	const inside: Episode[] = [];
	const before: Episode[] = [];
	for (const block of project.timeline.blocks[name]) {
		for (const episode of block) {
			const {subject, from, until, end} = episode;
			if (from > at || !(matches(subject, selection) || alsoWork.has(subject.work))) continue;
			if (until > Math.min(since, at) && end >= since) inside.push(episode);
			else if (until <= at) before.push(episode);
		}
	}
	return [...inside, ...earlierVersions(inside, before)].sort((a, b) => a.from - b.from);
}

/** An episode that was open when the window began keeps its versions from before the window. */
function earlierVersions(kept: Episode[], candidates: Episode[]): Episode[] {
	if (candidates.length === 0) return [];
	const byStart = groupBy(kept, ({start}) => start);
	const isSame = (a: Subject, b: Subject): boolean =>
		a.work === b.work && (a.work !== undefined || a.agent === b.agent);
	return candidates.filter(({start, subject}) =>
		byStart.get(start)?.some((other) => isSame(subject, other.subject)),
	);
}
