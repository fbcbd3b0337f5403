import type {FileKind, Format, Row, RowStore, Sink} from '../parsing/format.ts';
import {problemsKept} from './limits.ts';

export type Problem = {
	/** 0 in a document. */
	readonly line: number;
	readonly pointer: string | undefined;
	readonly cause: string;
};

/** Why a whole file cannot be used. */
export type Failure = {
	readonly cause: string;
	/** Where parsing stopped. */
	readonly line?: number | undefined;
	/** No format recognised any of its lines. */
	readonly isUnknownFormat?: boolean;
};

/** Counts problems, and keeps the first few. */
export class Problems {
	count = 0;
	readonly first: Problem[] = [];

	add(cause: string, line: number, pointer?: string): void {
		if (this.count++ < problemsKept) this.first.push({line, pointer, cause});
	}
}

/** What was read from one file, or from one version of a file that gets replaced. */
export class Source implements Sink<Row> {
	readonly file: {path: string};
	readonly project: string;
	readonly skipped = new Problems();
	readonly warnings = new Problems();
	format: Format | undefined;
	kind: FileKind<Row> | undefined;
	journal: RowStore<Row> = new ArrayJournal();
	line = 0;
	rows = 0;
	newest: number | undefined;
	failure: Failure | undefined;

	constructor(path: string, project: string) {
		this.file = {path};
		this.project = project;
	}

	/** Its rows stay whatever becomes of the file. */
	get keepsHistory(): boolean {
		const {kind} = this;
		return kind !== undefined && kind.shape !== 'document' && !kind.replaced;
	}

	identify(format: Format, kind: FileKind<Row>): void {
		this.format = format;
		this.kind = kind;
		this.journal = format.createRowStore?.(this.file) ?? this.journal;
	}

	add(row: Row): void {
		this.journal.push(row);
		if (Number.isFinite(row.at) && (this.newest === undefined || row.at > this.newest)) {
			this.newest = row.at;
		}
	}

	/** The time of the newest row that is not dated after `time`. */
	newestUpTo(time: number): number | undefined {
		if (this.newest === undefined || this.newest <= time) return this.newest;
		let newest = -Infinity;
		for (let index = 0; index < this.journal.length; index++) {
			const at = this.journal.timeAt(index);
			if (at > newest && at <= time) newest = at;
		}
		return Number.isFinite(newest) ? newest : undefined;
	}

	skip(cause: string, pointer?: string): void {
		this.skipped.add(cause, this.line, pointer);
	}

	warn(cause: string, pointer?: string): void {
		this.warnings.add(cause, this.line, pointer);
	}

	countItems(count: number): void {
		this.rows = count;
	}
}

class ArrayJournal implements RowStore<Row> {
	readonly #rows: Row[] = [];

	get length(): number {
		return this.#rows.length;
	}

	push(row: Row): void {
		this.#rows.push(row);
	}

	timeAt(index: number): number {
		return this.rowAt(index).at;
	}

	rowAt(index: number): Row {
		return this.#rows[index] as Row;
	}
}
