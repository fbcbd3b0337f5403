// One table of episodes, stored by column, and the ways in which a reader may change it.
//
// Each row has two intervals. `start` and `end` say when the thing happened; `from` and `until`
// say when this version of it was the known truth. What is learned late becomes a new version, so
// the view at an earlier time stays as it was. An `end` in the future is provisional: it says what
// will happen if no other row comes, and the next row trims it.

import type {Cost} from '../pricing/cost.ts';
import {blockBits, IntegerColumn, NumberColumn, ValueColumn} from '../store/column.ts';
import {CostColumn} from './cost-column.ts';
import {type Label, Labels} from './labels.ts';
import {TokenColumn} from './token-column.ts';
import {
	endOfTime,
	type Kinds,
	type Notes,
	type Origin,
	type Outcomes,
	type Subject,
	type TableName,
	type Tokens,
	type WorkId,
} from './vocabulary.ts';

/** A handle on one version of an episode. */
export type RowId = number;

export type Draft<Name extends TableName> = {
	readonly subject: Subject;
	readonly origin: Origin;
	readonly start: number;
	/** Open for ever when missing. */
	readonly end?: number | undefined;
	/** When it became known, if later than `start`. */
	readonly from?: number | undefined;
	readonly kind?: Kinds[Name] | undefined;
	readonly outcome?: Outcomes[Name] | undefined;
	readonly note?: Notes[Name] | undefined;
	readonly tokens?: Tokens | undefined;
	/** What the tokens cost. Each row of the `usage` table has one. */
	readonly cost?: Cost | undefined;
};

export type Episode<Name extends TableName> = Draft<Name> & {
	readonly end: number;
	readonly from: number;
	readonly until: number;
};

export class Episodes<Name extends TableName = TableName> {
	readonly from = new NumberColumn();
	readonly until = new NumberColumn(endOfTime);
	readonly start = new NumberColumn();
	readonly end = new NumberColumn();
	readonly label = new IntegerColumn();
	readonly work = new ValueColumn<WorkId>();
	readonly sprint = new ValueColumn<string>();
	readonly note = new ValueColumn<Notes[Name]>();
	readonly labels = new Labels<Name>();
	/** Blocks written to since the index last summarised them. */
	readonly changedBlocks = new Set<number>();
	length = 0;

	readonly #line = new IntegerColumn();
	#tokens: TokenColumn | undefined;
	#costs: CostColumn | undefined;
	/** Most provisional episodes never happen; their rows are used again. */
	readonly #spareRows: RowId[] = [];

	add(draft: Draft<Name>): RowId {
		return this.#write(this.#freeRow(), draft, draft.from ?? draft.start);
	}

	/** Adds an episode with no length. */
	addPoint(at: number, draft: Omit<Draft<Name>, 'start' | 'end'>): RowId {
		const {subject, origin, from, kind, outcome, note, tokens, cost} = draft;
		return this.add({subject, origin, start: at, end: at, from, kind, outcome, note, tokens, cost});
	}

	read(row: RowId): Episode<Name> {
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
			cost: this.costOf(row),
		};
	}

	labelOf(row: RowId): Label<Name> {
		return this.labels.get(this.label.get(row));
	}

	tokensOf(row: RowId): Tokens | undefined {
		return this.#tokens?.get(row);
	}

	costOf(row: RowId): Cost | undefined {
		return this.#costs?.get(row);
	}

	isOpen(row: RowId, at: number): boolean {
		return at < this.end.get(row);
	}

	/** Records what became known at `at`. Returns the handle on the current version. */
	revise(row: RowId, at: number, changes: Partial<Draft<Name>>): RowId {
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
			cost: changes.cost ?? before.cost,
		};
		if (at <= draft.from) return this.#write(row, draft, draft.from);
		this.withdraw(row, at);
		return this.#write(this.#freeRow(), draft, at);
	}

	/**
	 * Decides at `at` when and how the episode ends. Returns the handle on the current version,
	 * which is a new one if the episode had already ended.
	 */
	setEnd(row: RowId, at: number, end: number, outcome: Outcomes[Name] | undefined): RowId {
		if (at > this.end.get(row)) return this.revise(row, at, {end, outcome});
		this.end.set(row, Math.max(end, this.start.get(row)));
		this.label.set(row, this.labels.withOutcome(this.label.get(row), outcome));
		this.changedBlocks.add(row >>> blockBits);
		return row;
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
		this.withdraw(row, endOfTime);
	}

	#freeRow(): RowId {
		return this.#spareRows.pop() ?? this.length++;
	}

	#write(row: RowId, draft: Draft<Name>, from: number): RowId {
		const {subject, origin, start, kind, outcome, tokens, cost} = draft;
		const {agent, peer} = subject;
		this.from.set(row, from);
		this.until.set(row, endOfTime);
		this.start.set(row, start);
		this.end.set(row, Math.max(start, draft.end ?? endOfTime));
		this.label.set(row, this.labels.idOf({agent, peer, kind, outcome, file: origin.file}));
		this.work.set(row, subject.work);
		this.sprint.set(row, subject.sprint);
		this.note.set(row, draft.note);
		this.#line.set(row, origin.line);
		if (tokens) {
			this.#tokens ??= new TokenColumn();
			this.#tokens.set(row, tokens);
		}
		if (cost) {
			this.#costs ??= new CostColumn();
			this.#costs.set(row, cost);
		}
		this.changedBlocks.add(row >>> blockBits);
		return row;
	}
}
