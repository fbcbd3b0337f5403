// What a format supplies. It works in two steps: each file is *parsed* into rows that hold only
// the fields crew-top uses, and the rows of all files are then *read*, in time order, as tracking
// events. Rows are kept, so a late one can be read in its place without going back to the disk.

import type {Rules} from '../sentinel/rules.ts';
import type {Origin, SourceFile} from '../timeline/vocabulary.ts';
import type {Row, TrackingEvent} from '../tracking/events.ts';
import type {Tracking} from '../tracking/tracking.ts';
import type {Finds, Home, Scope} from './discovery.ts';
import type {Disk} from './disk.ts';
import type {Program} from './program.ts';

export type JsonObject = Readonly<Record<string, unknown>>;

export type {Row};

export type Memory = {
	/**
	 * Gives a part of a parser its state: `initial`, or what that had become where the cache left
	 * off. The state is written to the cache, so it must be plain data and hold no private text.
	 */
	remember<State extends object>(part: string, initial: State): State;
	/** Set while the parser holds a line back for the next to explain. It is not cached meanwhile. */
	holdsLine: boolean;
};

/** Where a parser puts what it finds. As an Origin it names the line being parsed. */
export type Sink<R extends Row> = Origin &
	Memory & {
		add(row: R): void;
		/** Skips the line, or the item of a document at `pointer`. */
		skip(cause: string, pointer?: string): void;
		/** For what is valid but probably not meant. Only `check` shows it. */
		warn(cause: string, pointer?: string): void;
		/** Says how many good items a document holds, if not one. */
		countItems(count: number): void;
	};

/** A file of one JSON object a line. */
export type LogKind<R extends Row> = {
	readonly shape: 'lines';
	/** It is rewritten, not appended to: each version replaces all that the last one said. */
	readonly replaced?: boolean;
	/** It can be cached: its parser keeps all its state through `remember`, and its store can `save`. */
	readonly resumes?: boolean;
	recognises(value: JsonObject): boolean;
	/** Returns the parser of one file's lines. */
	open(sink: Sink<R>, disk: Disk): (value: JsonObject) => void;
};

/** A file that is read whole. Each version replaces the last. */
export type DocumentKind<R extends Row> = {
	readonly shape: 'document';
	recognises(head: string): boolean;
	/** Whether a line is a whole document of this kind, however much it looks like a log's row. */
	isOneLiner?(value: JsonObject): boolean;
	/** Throws a UserError if nothing in it can be used. */
	parse(text: string, sink: Sink<R>, disk: Disk): void;
};

/** An SQLite file. */
export type DatabaseKind<R extends Row> = {
	readonly shape: 'database';
	/** It is opened anew after each change, and what is then read replaces all earlier rows. */
	readonly replaced?: boolean;
	/** What its program calls it, by which it is found in a folder that was named. */
	readonly fileName: RegExp;
	recognises(tables: ReadonlySet<string>): boolean;
	/** Called again, with a new sink, after a migration. The parser counts its rows by `countItems`. */
	open(sink: Sink<R>, tables: ReadonlySet<string>, disk: Disk): DatabaseParser;
};

/** Called after each change, to add the rows that it has not added yet. */
export type DatabaseParser = (database: Database, scope: Scope) => Promise<void>;

export type SqlValue = string | number | null;

export type Database = {
	/** Each query is a transaction of its own. Throws a UserError that names the cause. */
	select(sql: string, ...parameters: readonly SqlValue[]): Promise<JsonObject[]>;
};

export type FileKind<R extends Row> = LogKind<R> | DocumentKind<R> | DatabaseKind<R>;

/** One file's rows. */
export type RowStore<R extends Row> = {
	readonly length: number;
	/** In a transcript's store, the ids of the sessions and sub-agents whose rows it holds. */
	readonly sessions?: ReadonlySet<string>;
	push(row: R): void;
	timeAt(index: number): number;
	rowAt(index: number): R;
	/** The rows as plain data, from which `createRowStore` can make the store again. */
	save?(): unknown;
	/** A store of only those rows that the state of things now depends on. */
	outline?(): RowStore<R>;
};

export type Reader<R extends Row> = {
	/** Under `withoutTitles`, sees all rows before any is read: an id may come before its title. */
	lookAhead?(row: R): void;
	read(row: R): void;
	/** Called once, after the rows that were there when the reader was made. */
	finish?(): void;
};

export type ReaderContext = {
	readonly rules: Rules;
	readonly tracking: Pick<Tracking, 'sessions' | 'harness'>;
	projectOf(file: SourceFile): string;
	/** Whether a transcript of this session or sub-agent is among the files. */
	hasTranscript(id: string): boolean;
	/** Reports a row that is valid but probably not meant. Only `check` shows it. */
	warn(origin: Origin, cause: string): void;
};

/** The reader of every coding agent's format, whose rows are tracking events already. */
export const readSessions = ({tracking}: ReaderContext): Reader<TrackingEvent> =>
	tracking.sessions();

export type Format<R extends Row = Row> = {
	readonly name: string;
	readonly kinds: readonly FileKind<R>[];
	readonly home?: Home;
	readonly program?: Program;
	/** Finds the files that belong with one that was named. */
	companions?(path: string, disk: Disk, finds: Finds): void;
	/** Formats of one group are read together, in one time order, and may inform each other. */
	readonly group?: string;
	/** For formats whose logs are too long to keep as objects. */
	createRowStore?(file: SourceFile, saved?: unknown): RowStore<R>;
	createReader(context: ReaderContext): Reader<R>;
};
