// One table of episodes while it is being written, and the ways in which it may change.
import {type Draft, type Episode, episodeOf} from './episode.ts';
import {endOfTime, type Outcomes, startOfTime, type TableName} from './vocabulary.ts';

/** A handle on one version of an episode. */
export type RowId = number;

type Changes<Name extends TableName> = Partial<Omit<Episode<Name>, 'from' | 'until'>>;

export class Episodes<Name extends TableName = TableName> {
	length = 0;
	private readonly rows: Episode<Name>[] = [];
	private listed: readonly Episode<Name>[] | undefined;

	add(draft: Draft<Name>): RowId {
		return this.push(episodeOf(draft));
	}

	/** Adds an episode with no length. */
	addPoint(at: number, draft: Omit<Draft<Name>, 'start' | 'end'>): RowId {
		const {subject, origin, from, kind, outcome, note, tokens} = draft;
		return this.add({subject, origin, start: at, end: at, from, kind, outcome, note, tokens});
	}

	push(episode: Episode<Name>): RowId {
		this.write(this.length, episode);
		return this.length++;
	}

	read(row: RowId): Episode<Name> {
		return this.rows[row] as Episode<Name>;
	}

	isOpen(row: RowId, at: number): boolean {
		return at < this.read(row).end;
	}

	/** Changes the episode in every view. */
	correct(row: RowId, changes: Changes<Name>): void {
		this.write(row, changed(this.read(row), changes));
	}

	/** Changes it in the views from `at` on. Returns the handle on the current version. */
	revise(row: RowId, at: number, changes: Changes<Name>): RowId {
		const before = this.read(row);
		if (at <= before.from) {
			this.write(row, changed(before, changes));
			return row;
		}
		this.write(row, {...before, until: at});
		return this.push({...changed(before, changes), from: at, until: endOfTime});
	}

	/**
	 * Decides at `at` when and how the episode ends. Returns the handle on the current version,
	 * which is a new one if the episode had already ended.
	 */
	setEnd(row: RowId, at: number, end: number, outcome: Outcomes[Name] | undefined): RowId {
		return this.revise(row, at > this.read(row).end ? at : startOfTime, {end, outcome});
	}

	/** Takes it out of the views from `at` on, or else out of all. */
	withdraw(row: RowId, at = startOfTime): void {
		this.write(row, {...this.read(row), until: at});
	}

	/** Oldest first. It is the same array for as long as the table does not change. */
	list(): readonly Episode<Name>[] {
		this.listed ??= this.rows.filter(isInSomeView).sort((a, b) => a.start - b.start);
		return this.listed;
	}

	protected write(row: RowId, episode: Episode<Name>): void {
		this.rows[row] = episode;
		this.listed = undefined;
	}
}

export const isInSomeView = ({from, until}: Episode): boolean => from < until;

function changed<Name extends TableName>(
	episode: Episode<Name>,
	changes: Changes<Name>,
): Episode<Name> {
	const result = Object.assign({...episode}, changes);
	return result.end < result.start ? {...result, end: result.start} : result;
}
