// One table of episodes, stored by column, and the ways in which a reader may change it.
//
// Each row has two intervals. `start` and `end` say when the thing happened; `from` and `until`
// say when this version of it was the known truth. What is learned late becomes a new version, so
// the view at an earlier time stays as it was. An `end` in the future is provisional: it says what
// will happen if no other row comes, and the next row trims it.
import {blockBits, IntegerColumn, NumberColumn, ValueColumn} from '../store/column.ts';
import {never, type Origin, type Subject, type Tokens, type WorkId} from './facts.ts';
import {type Label, Labels} from './labels.ts';
import {TokenColumn} from './token-column.ts';

/** A handle on one version of an episode. */
export type RowId = number;

export type Draft<Note> = {
	readonly subject: Subject;
	readonly origin: Origin;
	readonly start: number;
	/** Open for ever when missing. */
	readonly end?: number | undefined;
	/** When it became known, if later than `start`. */
	readonly from?: number | undefined;
	readonly kind?: string | undefined;
	readonly outcome?: string | undefined;
	readonly note?: Note | undefined;
	readonly tokens?: Tokens | undefined;
};

export type Episode<Note> = Draft<Note> & {
	readonly end: number;
	readonly from: number;
	readonly until: number;
};

export class Episodes<Note> {
	readonly from = new NumberColumn();
	readonly until = new NumberColumn();
	readonly start = new NumberColumn();
	readonly end = new NumberColumn();
	readonly label = new IntegerColumn();
	readonly work = new ValueColumn<WorkId>();
	readonly sprint = new ValueColumn<string>();
	readonly note = new ValueColumn<Note>();
	readonly labels = new Labels();
	/** Blocks written to since the index last summarised them. */
	readonly changedBlocks = new Set<number>();
	length = 0;

	readonly #line = new IntegerColumn();
	#tokens: TokenColumn | undefined;
	/** Most provisional episodes never happen; their rows are used again. */
	readonly #spareRows: RowId[] = [];

	add(draft: Draft<Note>): RowId {
		return this.#write(this.#freeRow(), draft, draft.from ?? draft.start);
	}

	/** Adds an episode with no length. */
	addPoint(at: number, draft: Omit<Draft<Note>, 'start' | 'end'>): RowId {
		const {subject, origin, from, kind, outcome, note, tokens} = draft;
		return this.add({subject, origin, start: at, end: at, from, kind, outcome, note, tokens});
	}

	read(row: RowId): Episode<Note> {
		const {agent, peer, kind, outcome, file} = this.labelOf(row);
		return {
			subject: {agent, peer, work: this.work.get(row), sprint: this.sprint.get(row)},
			origin: {file, line: this.#line.get(row)},
			start: this.start.get(row),
			end: this.end.get(row),
			from: this.from.get(row),
			until: this.until.get(row),
			kind,
			outcome,
			note: this.note.get(row),
			tokens: this.tokensOf(row),
		};
	}

	labelOf(row: RowId): Label {
		return this.labels.get(this.label.get(row));
	}

	tokensOf(row: RowId): Tokens | undefined {
		return this.#tokens?.get(row);
	}

	isOpen(row: RowId, at: number): boolean {
		return at < this.end.get(row);
	}

	/** Records what became known at `at`. Returns the handle on the current version. */
	revise(row: RowId, at: number, changes: Partial<Draft<Note>>): RowId {
		const before = this.read(row);
		// Spelled out, since spreading the two objects takes as long as all the rest.
		const draft = {
			subject: changes.subject ?? before.subject,
			origin: changes.origin ?? before.origin,
			start: changes.start ?? before.start,
			from: changes.from ?? before.from,
			end: 'end' in changes ? changes.end : before.end,
			kind: 'kind' in changes ? changes.kind : before.kind,
			outcome: 'outcome' in changes ? changes.outcome : before.outcome,
			note: 'note' in changes ? changes.note : before.note,
			tokens: changes.tokens ?? before.tokens,
		};
		if (at <= draft.from) return this.#write(row, draft, draft.from);
		this.withdraw(row, at);
		return this.#write(this.#freeRow(), draft, at);
	}

	/**
	 * Decides at `at` when and how the episode ends. Returns the handle on the current version,
	 * which is a new one if the episode had already ended.
	 */
	setEnd(row: RowId, at: number, end: number, outcome: string | undefined): RowId {
		if (at > this.end.get(row)) return this.revise(row, at, {end, outcome});
		this.end.set(row, Math.max(end, this.start.get(row)));
		this.label.set(row, this.labels.withOutcome(this.label.get(row), outcome));
		this.changedBlocks.add(row >>> blockBits);
		return row;
	}

	/**
	 * Ends a provisional episode at `at`: one that had not begun never happens, and one that had
	 * run out stays as it is. The handle must not be used again.
	 */
	cutShort(row: RowId, at: number, outcome?: string): void {
		if (at <= this.start.get(row)) this.withdraw(row, this.from.get(row));
		else if (this.isOpen(row, at)) this.setEnd(row, at, at, outcome);
	}

	/** From `at` on it is as if the episode had never been. The handle must not be used again. */
	withdraw(row: RowId, at: number): void {
		this.until.set(row, at);
		this.changedBlocks.add(row >>> blockBits);
		if (at <= this.from.get(row)) this.#spareRows.push(row);
	}

	/** Takes back a revision that was written in advance, before its time has come. */
	undoRevision(row: RowId, revised: RowId): void {
		this.withdraw(revised, this.from.get(revised));
		this.withdraw(row, never);
	}

	#freeRow(): RowId {
		return this.#spareRows.pop() ?? this.length++;
	}

	#write(row: RowId, draft: Draft<Note>, from: number): RowId {
		const {subject, origin, start, kind, outcome, tokens} = draft;
		const {agent, peer} = subject;
		this.from.set(row, from);
		this.until.set(row, never);
		this.start.set(row, start);
		this.end.set(row, Math.max(start, draft.end ?? never));
		this.label.set(row, this.labels.idOf({agent, peer, kind, outcome, file: origin.file}));
		this.work.set(row, subject.work);
		this.sprint.set(row, subject.sprint);
		this.note.set(row, draft.note);
		this.#line.set(row, origin.line);
		if (tokens) {
			this.#tokens ??= new TokenColumn();
			this.#tokens.set(row, tokens);
		}
		this.changedBlocks.add(row >>> blockBits);
		return row;
	}
}
