// Reads SQLite files. libsql is a native module, so it lies outside the bundle and is loaded when
// the first database is read.
import fs from 'node:fs';
import {pathToFileURL} from 'node:url';
import type Libsql from 'libsql';
import type {Database, JsonObject, SqlValue} from '../../parsing/format.ts';
import {getOrCreate} from '../../store/maps.ts';
import {causeOf, codeOf, DamageError, UserError} from '../../text/user-error.ts';
import {isTimeToYield, yieldToEvents} from '../bytes/pacing.ts';

/** The screen stands still while it waits for a writer, so it does not wait long. */
const lockTimeout = 200;

export const unknownLayout = 'the database has an unknown layout';

/**
 * Has a file open only while it is read, because a program cannot checkpoint its database as it
 * exits while another has it open. libsql's `close` leaves the file open until every statement has
 * been garbage collected. So this connects to an empty database in memory, and attaches each file.
 * Every failure is a UserError that names the cause.
 */
export class Connection implements Database {
	readonly #database: Libsql.Database;
	readonly #statements = new Map<string, Libsql.Statement>();

	private constructor(database: Libsql.Database) {
		this.#database = database;
	}

	static async create(): Promise<Connection> {
		const {default: Sqlite} = await import('libsql').catch(() => {
			throw new UserError(
				'reading a database needs the package libsql; reinstall crew-top with its optional dependencies',
			);
		});
		return new Connection(new Sqlite(':memory:', {timeout: lockTimeout}));
	}

	/** Queries go to this file until `read` has ended. */
	async withFile<Result>(file: string, read: () => Promise<Result>): Promise<Result> {
		// SQLite would not say why a file cannot be opened.
		fs.accessSync(file, fs.constants.R_OK);
		const address = `${pathToFileURL(file)}?mode=ro`.replaceAll("'", '%27');
		explaining(() => this.#database.exec(`ATTACH '${address}' AS file`));
		try {
			return await read();
		} finally {
			explaining(() => this.#database.exec('DETACH file'));
		}
	}

	async select(sql: string, ...parameters: readonly SqlValue[]): Promise<JsonObject[]> {
		if (isTimeToYield()) await yieldToEvents();
		const rows = explaining(() =>
			getOrCreate(this.#statements, sql, () => this.#prepare(sql)).all(parameters),
		);
		return (rows as Record<string, unknown>[]).map(decodeTexts);
	}

	/** The statement that defines each table, by the table's name. */
	async tables(): Promise<Map<string, unknown>> {
		const rows = await this.select("SELECT name, sql FROM file.sqlite_schema WHERE type = 'table'");
		return new Map(rows.map(({name, sql}) => [String(name), sql]));
	}

	/** libsql aborts the whole process on a text that is not UTF-8, so texts are fetched as bytes. */
	#prepare(sql: string): Libsql.Statement {
		const columns = this.#database
			.prepare(sql)
			.columns()
			.map(({name}) => `"${name}"`)
			.map((name) => `iif(typeof(${name}) = 'text', CAST(${name} AS BLOB), ${name}) AS ${name}`);
		return this.#database.prepare(`SELECT ${columns.join(', ')} FROM (${sql})`);
	}
}

function decodeTexts(row: Record<string, unknown>): JsonObject {
	for (const [name, value] of Object.entries(row)) {
		if (value instanceof ArrayBuffer) row[name] = Buffer.from(value).toString();
	}
	return row;
}

const needsShm = 'the database cannot be opened; SQLite needs to write its -shm file beside it';

/** By SQLite's primary result code, the low byte of an extended one. libsql has no name for some of those. */
const causes = new Map([
	[5, 'the database is locked'], // BUSY
	[6, 'the database is locked'], // LOCKED
	[8, needsShm], // READONLY
	[14, needsShm], // CANTOPEN
]);
const [corrupt, notADatabase] = [11, 26];

function explaining<Result>(call: () => Result): Result {
	try {
		return call();
	} catch (error) {
		const code = ((error as {rawCode?: number}).rawCode ?? 0) & 0xff;
		if (code === corrupt || code === notADatabase) throw new DamageError('the database is damaged');
		const other = codeOf(error) === 'SQLITE_ERROR' ? unknownLayout : 'the database cannot be read';
		throw new UserError(causes.get(code) ?? `${other} (${causeOf(error)})`);
	}
}
