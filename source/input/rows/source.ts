import type {FileKind, Format, Row, RowStore, Sink} from '../../parsing/format.ts';
import {getOrCreate} from '../../store/collections.ts';
import {problemsKept} from '../bytes/limits.ts';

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

/** A source as plain data. */
export type SavedSource = Pick<Source, 'rows' | 'newest' | 'memory' | 'consulted'> & {
	readonly format: string;
	/** Its place among the format's kinds. */
	readonly kind: number;
	readonly journal: unknown;
	readonly skipped: Pick<Problems, 'count' | 'first'>;
	readonly warnings: Pick<Problems, 'count' | 'first'>;
};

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
	/** Why reading stopped before the end of the file. */
	breakCause: string | undefined;
	/** The state of each part of its parser. */
	memory = new Map<string, object>();
	holdsLine = false;
	/** The version of each other file that its parser has looked at. */
	consulted = new Map<string, string | undefined>();

	constructor(path: string, project: string) {
		this.file = {path};
		this.project = project;
	}

	/** Its rows stay whatever becomes of the file. */
	get keepsHistory(): boolean {
		const {kind} = this;
		return kind !== undefined && kind.shape !== 'document' && !kind.replaced;
	}

	identify(format: Format, kind: FileKind<Row>, savedRows?: unknown): void {
		this.format = format;
		this.kind = kind;
		this.journal = format.createRowStore?.(this.file, savedRows) ?? this.journal;
	}

	remember<State extends object>(part: string, initial: State): State {
		return getOrCreate(this.memory, part, () => initial) as State;
	}

	/** Rows that are dated in the future would take the place of those that tell of the present. */
	reduceToOutline(): void {
		if ((this.newest ?? 0) <= Date.now()) this.journal = this.journal.outline?.() ?? this.journal;
	}

	/** Nothing for a kind of file that cannot be cached. */
	save(): SavedSource | undefined {
		const {format, kind, rows, newest, memory, consulted, skipped, warnings} = this;
		if (!format || kind?.shape !== 'lines' || !kind.resumes || this.holdsLine) return undefined;
		const identity = {format: format.name, kind: format.kinds.indexOf(kind)};
		const journal = this.journal.save?.();
		return {...identity, journal, rows, newest, memory, consulted, skipped, warnings};
	}

	restore(saved: SavedSource, formats: readonly Format[]): void {
		const {rows, newest, memory, consulted} = saved;
		const format = formats.find(({name}) => name === saved.format) as Format;
		this.identify(format, format.kinds[saved.kind] as FileKind<Row>, saved.journal);
		Object.assign(this, {rows, newest, memory, consulted});
		Object.assign(this.skipped, saved.skipped);
		Object.assign(this.warnings, saved.warnings);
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
