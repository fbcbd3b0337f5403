// Which rows of a crew go into an export. A row is one *version* of an episode: replay needs the
// earlier ones too, since they say what was known when.
import type {Selection} from '../crew/query/episode-index.ts';
import {type Fact, factOf} from '../crew/query/fact.ts';
import type {ProjectTimeline} from '../crew/query/project-timeline.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {CrewRecord} from '../harnesses/crew-record/record.ts';
import {getOrCreate, groupBy} from '../store/collections.ts';
import type {Episodes, RowId} from '../timeline/episodes.ts';
import type {TableName, WorkId} from '../timeline/vocabulary.ts';

/** The Crew Record that the timeline was read from, if it came from one. */
export const recordOf = (project: ProjectTimeline): CrewRecord | undefined =>
	project.timeline.document as CrewRecord | undefined;

export type Version<Name extends TableName = TableName> = {
	readonly project: ProjectTimeline;
	/** The version just before it was replaced, or at the export's present. */
	readonly fact: Fact<Name>;
	readonly from: number;
	/** Missing for the version that is current at the export's present. */
	readonly until: number | undefined;
};

export class Versions {
	readonly #snapshot: Snapshot;
	readonly #rows = new Map<TableName, [ProjectTimeline, RowId[]][]>();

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

	rows(table: TableName): readonly (readonly [ProjectTimeline, readonly RowId[]])[] {
		const {query, work} = this.#snapshot;
		// An agent filter also keeps open work that the agent runs on but neither produces nor reviews.
		const listed = table === 'work' && query.view.filter.agents ? work.open : [];
		return getOrCreate(this.#rows, table, () =>
			query.selections.map(([project, selection]) => {
				const alsoWork = new Set(
					listed.flatMap((item) => [...project.localWorkIds(item.work ?? '')]),
				);
				return [project, rowsInView(project, table, selection, alsoWork)];
			}),
		);
	}

	*#read<Name extends TableName>(
		table: Name,
		wanted: (isCurrent: boolean) => boolean,
	): Generator<Version<Name>> {
		const {at} = this.#snapshot;
		for (const [project, rows] of this.rows(table)) {
			const episodes = project.timeline.tables[table];
			for (const row of rows) {
				const until = episodes.until.get(row);
				if (!wanted(until > at)) continue;
				yield {
					project,
					// If the version was replaced before its planned end, export it with no end.
					fact: factOf(project, table, row, Math.min(at, until - 1)),
					from: episodes.from.get(row),
					until: until > at ? undefined : until,
				};
			}
		}
	}
}

function rowsInView(
	{timeline}: ProjectTimeline,
	name: TableName,
	selection: Selection,
	alsoWork: ReadonlySet<WorkId | undefined>,
): RowId[] {
	const table: Episodes = timeline.tables[name];
	const index = timeline.index(name);
	const {at, since} = selection;
	const inside: RowId[] = [];
	const before: RowId[] = [];
	for (let row = 0; row < table.length; row++) {
		const from = table.from.get(row);
		const until = table.until.get(row);
		if (from > at || until <= from) continue;
		if (!index.matches(row, selection) && !alsoWork.has(table.work.get(row))) continue;
		if (until > Math.min(since, at) && table.end.get(row) >= since) inside.push(row);
		else if (until <= at) before.push(row);
	}
	const byTime = (a: RowId, b: RowId): number => table.from.get(a) - table.from.get(b) || a - b;
	return [...inside, ...earlierVersions(table, inside, before)].sort(byTime);
}

/** An episode that was open when the window began keeps its versions from before the window. */
function earlierVersions(table: Episodes, kept: RowId[], candidates: RowId[]): RowId[] {
	if (candidates.length === 0) return [];
	const byStart = groupBy(kept, (row) => table.start.get(row));
	const isSame = (a: RowId, b: RowId): boolean =>
		table.work.get(a) === table.work.get(b) &&
		(table.work.get(a) !== undefined || table.labelOf(a).agent === table.labelOf(b).agent);
	return candidates.filter((row) =>
		byStart.get(table.start.get(row))?.some((other) => isSame(row, other)),
	);
}
