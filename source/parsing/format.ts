// What a format supplies. It works in two steps: each file is *parsed* into rows that hold only
// the fields crew-top uses, and the rows of one session's files are then *read*, in time order, as tracking
// events.

import type {Origin, SourceFile} from '../timeline/vocabulary.ts';
import type {LogRow} from '../tracking/events.ts';
import type {Harness, HarnessContext} from '../tracking/harness/harness.ts';
import type {Finds, Home, Scope} from './discovery.ts';
import type {Disk} from './disk.ts';
import type {Program} from './program.ts';

export type JsonObject = Readonly<Record<string, unknown>>;

export type {LogRow};

/** Gives the programs and subcommands in a shell command. */
export type CommandNamer = (command: string) => readonly string[];

export type Memory = {
	/** Set only where the person has asked for the names of commands. Nothing is cached then. */
	readonly nameCommand?: CommandNamer | undefined;
	/**
	 * Gives a part of a parser its state: `initial`, or what that had become where the cache left
	 * off. The state is written to the cache, so it must be plain data and hold no private text.
	 */
	remember<State extends object>(part: string, initial: State): State;
	/** Set while the parser holds a line back for the next to explain. It is not cached meanwhile. */
	holdsLine: boolean;
};

/** Where a parser puts what it finds. As an Origin it names the line being parsed. */
export type Sink<R extends LogRow> = Origin &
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
export type LogKind<R extends LogRow> = {
	readonly shape: 'lines';
	/** It is rewritten, not appended to: each version replaces all that the last one said. */
	readonly replaced?: boolean;
	/** It can be cached: its parser keeps all its state through `remember`. */
	readonly resumes?: boolean;
	recognises(value: JsonObject): boolean;
	/** Returns the parser of one file's lines. */
	open(sink: Sink<R>, disk: Disk): (value: JsonObject) => void;
};

/** A file that is read whole. Each version replaces the last. */
export type DocumentKind<R extends LogRow> = {
	readonly shape: 'document';
	recognises(head: string): boolean;
	/** Whether a line is a whole document of this kind, however much it looks like a log's row. */
	isOneLiner?(value: JsonObject): boolean;
	/** Throws a UserError if nothing in it can be used. */
	parse(text: string, sink: Sink<R>, disk: Disk): void;
};

/** An SQLite file. */
export type DatabaseKind<R extends LogRow> = {
	readonly shape: 'database';
	/** It is opened anew after each change, and what is then read replaces all earlier rows. */
	readonly replaced?: boolean;
	/** What its program calls it, by which it is found in a folder that was named. */
	readonly fileName: RegExp;
	/** A table that tells it from another program's database, where it `recognises` both. */
	readonly ownTable?: string | undefined;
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

export type FileKind<R extends LogRow> = LogKind<R> | DocumentKind<R> | DatabaseKind<R>;

/** One file's rows. */
export type RowStore<R extends LogRow> = {
	readonly length: number;
	push(row: R): void;
	timeAt(index: number): number;
	rowAt(index: number): R;
};

export type Reader<R extends LogRow> = {
	/** Under `withoutTitles`, sees all rows before any is read: an id may come before its title. */
	lookAhead?(row: R): void;
	read(row: R): void;
	/** Called once, after the rows that were there when the reader was made. */
	finish?(): void;
};

/** A harness's reader turns the rows of one project into the events of its runs. */
export type CreateReader<R extends LogRow> = (
	harness: Harness,
	context: ReaderContext,
) => Reader<R>;

export type ReaderContext = HarnessContext & {
	/** For a format that `spansProjects`. */
	harnessOf(file: SourceFile): Harness;
};

export type Format<R extends LogRow = LogRow> = {
	readonly name: string;
	readonly kinds: readonly FileKind<R>[];
	readonly home?: Home;
	readonly program?: Program;
	/** Finds the files that belong with one that was named. */
	companions?(path: string, disk: Disk, finds: Finds): void;
	/** For formats whose logs are too long to keep as objects. */
	createRowStore?(file: SourceFile): RowStore<R>;
	/** A harness's rows may tell of another project's runs, so all its projects are read together. */
	readonly spansProjects?: boolean;
	/** Only a harness has one. A program's rows are tracking events already. */
	createReader?(harness: Harness, context: ReaderContext): Reader<R>;
};
