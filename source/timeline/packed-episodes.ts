// A harness's log can hold a million runs. Kept by column, they take a third of the memory that
// objects would.
import type {Cost} from '../pricing/cost.ts';
import {
	blockBits,
	blockSize,
	IntegerColumn,
	NumberColumn,
	StringColumn,
	ValueColumn,
} from '../store/column.ts';
import type {Block, Episode} from './episode.ts';
import {Episodes, isInSomeView, type RowId} from './episodes.ts';
import {Labels} from './labels.ts';
import {TokenColumn} from './token-column.ts';
import {endOfTime, type Notes, type TableName, type WorkId} from './vocabulary.ts';

/** No time that a log can hold is this one. */
const fromItsStart = Number.MIN_VALUE;

export class PackedEpisodes<Name extends TableName = TableName> extends Episodes<Name> {
	readonly #start = new NumberColumn();
	readonly #end = new NumberColumn();
	/** Nearly every episode is shown from its start, and a column of unset cells takes no room. */
	readonly #from = new NumberColumn(fromItsStart);
	readonly #until = new NumberColumn(endOfTime);
	readonly #labels = new Labels<Name>();
	readonly #label = new IntegerColumn();
	readonly #line = new IntegerColumn();
	readonly #work = new ValueColumn<WorkId>();
	readonly #sprint = new StringColumn();
	readonly #run = new IntegerColumn();
	readonly #session = new ValueColumn<string>();
	readonly #note = new ValueColumn<Notes[Name]>();
	readonly #cost = new ValueColumn<Cost>();
	#tokens: TokenColumn | undefined;
	/** One that has been written to is missing until it is next asked for. */
	readonly #blocks: (Block<Name> | undefined)[] = [];

	override read(row: RowId): Episode<Name> {
		const {agent, peer, kind, outcome, file} = this.#labels.get(this.#label.get(row));
		const start = this.#start.get(row);
		const from = this.#from.get(row);
		return {
			subject: {
				agent,
				peer,
				work: this.#work.get(row),
				sprint: this.#sprint.get(row),
				run: this.#run.get(row) || undefined,
				session: this.#session.get(row),
			},
			file,
			line: this.#line.get(row),
			start,
			end: this.#end.get(row),
			from: from === fromItsStart ? start : from,
			until: this.#until.get(row),
			kind,
			outcome,
			note: this.#note.get(row),
			tokens: this.#tokens?.get(row),
			cost: this.#cost.get(row),
		};
	}

	override list(): Episode<Name>[] {
		return this.#readRows(0, this.length).sort((a, b) => a.start - b.start);
	}

	blocks(): Block<Name>[] {
		return Array.from(this.#blocks, (block, index) => {
			const first = index * blockSize;
			this.#blocks[index] = block ?? {
				[Symbol.iterator]: () => this.#readRows(first, first + blockSize).values(),
			};
			return this.#blocks[index];
		});
	}

	protected override write(row: RowId, episode: Episode<Name>): void {
		const {subject, tokens} = episode;
		this.#start.set(row, episode.start);
		this.#end.set(row, episode.end);
		this.#from.set(row, episode.from === episode.start ? fromItsStart : episode.from);
		this.#until.set(row, episode.until);
		this.#label.set(row, this.#labels.idOf(episode));
		this.#line.set(row, episode.line);
		this.#work.set(row, subject.work);
		this.#sprint.set(row, subject.sprint);
		this.#run.set(row, subject.run ?? 0);
		this.#session.set(row, subject.session);
		this.#note.set(row, episode.note);
		this.#cost.set(row, episode.cost);
		if (tokens) {
			this.#tokens ??= new TokenColumn();
			this.#tokens.set(row, tokens);
		}
		this.#blocks[row >>> blockBits] = undefined;
	}

	#readRows(first: RowId, limit: RowId): Episode<Name>[] {
		const episodes: Episode<Name>[] = [];
		for (let row = first; row < Math.min(limit, this.length); row++) {
			const episode = this.read(row);
			if (isInSomeView(episode)) episodes.push(episode);
		}
		return episodes;
	}
}
