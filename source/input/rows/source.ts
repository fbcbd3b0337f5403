import type {Checkpoint} from '../../cache/checkpoint.ts';
import type {CommandNamer, FileKind, Format, LogRow, RowStore, Sink} from '../../parsing/format.ts';
import {getOrCreate} from '../../store/maps.ts';
import {greatest} from '../../store/numbers.ts';
import {problemsKept} from '../../system/input-limits.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';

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

const savedFields = ['rows', 'oldest', 'newestPast', 'timesAhead', 'memory', 'consulted'] as const;

type SavedFields = Pick<Source, (typeof savedFields)[number]>;

/** A source as plain data, without its rows. */
export type SavedSource = SavedFields & {
	readonly format: string;
	/** Its place among the format's kinds. */
	readonly kind: number;
	readonly skipped: Pick<Problems, 'count' | 'first'>;
	readonly warnings: Pick<Problems, 'count' | 'first'>;
};

/** What was read from one file, or from one version of a file that gets replaced. */
export class Source implements Sink<LogRow> {
	readonly file: {path: string};
	readonly project: string;
	readonly nameCommand: CommandNamer | undefined;
	readonly skipped = new Problems();
	readonly warnings = new Problems();
	format: Format | undefined;
	kind: FileKind<LogRow> | undefined;
	/** The rows that have not been taken. */
	journal: RowStore<LogRow> = new RowList();
	/** It is a transcript in a file, from which the cache can go on. */
	canResume = false;
	/** What became of its earlier rows, if they have been let go. */
	checkpoint: Checkpoint | undefined;
	line = 0;
	/** How many of its lines or items were good, and how many rows its parser has made of them. */
	rows = 0;
	added = 0;
	oldest = endOfTime;
	/** The time of its newest row, leaving aside those that were ahead of the clock when read. */
	newestPast = startOfTime;
	timesAhead: number[] = [];
	failure: Failure | undefined;
	/** Why reading stopped before the end of the file. */
	breakCause: string | undefined;
	/** The state of each part of its parser. */
	memory = new Map<string, object>();
	holdsLine = false;
	/** The version of each other file that its parser has looked at. */
	consulted = new Map<string, string | undefined>();
	#clock = 0;

	constructor(path: string, project: string, nameCommand?: CommandNamer) {
		this.nameCommand = nameCommand;
		this.file = {path};
		this.project = project;
	}

	/** Its rows stay whatever becomes of the file. */
	get keepsHistory(): boolean {
		const {kind} = this;
		return kind !== undefined && kind.shape !== 'document' && !kind.replaced;
	}

	identify(format: Format, kind: FileKind<LogRow>): void {
		this.format = format;
		this.kind = kind;
		this.journal = format.createRowStore?.(this.file) ?? this.journal;
	}

	remember<State extends object>(part: string, initial: State): State {
		return getOrCreate(this.memory, part, () => initial) as State;
	}

	/** Nothing while its parser holds a line back. */
	save(): SavedSource | undefined {
		const {format, kind, skipped, warnings} = this;
		if (!format || !kind || this.holdsLine) return undefined;
		const fields = Object.fromEntries(savedFields.map((name) => [name, this[name]])) as SavedFields;
		const identity = {format: format.name, kind: format.kinds.indexOf(kind)};
		return {...fields, ...identity, skipped, warnings};
	}

	restore(
		{format: name, kind, skipped, warnings, ...fields}: SavedSource,
		formats: readonly Format[],
	): void {
		const format = formats.find((each) => each.name === name) as Format;
		this.identify(format, format.kinds[kind] as FileKind<LogRow>);
		Object.assign(this, fields);
		Object.assign(this.skipped, skipped);
		Object.assign(this.warnings, warnings);
	}

	add(row: LogRow): void {
		const {at} = row;
		this.journal.push(row);
		this.added++;
		if (!Number.isFinite(at)) return;
		if (at < this.oldest) this.oldest = at;
		if (at > this.#clock) this.#clock = Date.now();
		if (at > this.#clock) this.timesAhead.push(at);
		else if (at > this.newestPast) this.newestPast = at;
	}

	/** For rows that go to their sessions, and are not kept by file. */
	takeRows(): LogRow[] {
		return (this.journal as RowList).rows.splice(0);
	}

	/** The time of the newest row that is not dated after the clock. */
	newestUpTo(clock: number): number {
		return Math.max(this.newestPast, greatest(this.timesAhead.filter((at) => at <= clock)));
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

/** Stands for rows that are not kept by file. */
export class FilelessSource extends Source {
	constructor() {
		super('', '');
	}

	override get keepsHistory(): boolean {
		return true;
	}
}

export class RowList implements RowStore<LogRow> {
	rows: LogRow[] = [];

	get length(): number {
		return this.rows.length;
	}

	push(row: LogRow): void {
		this.rows.push(row);
	}

	timeAt(index: number): number {
		return this.rowAt(index).at;
	}

	rowAt(index: number): LogRow {
		return this.rows[index] as LogRow;
	}
}
