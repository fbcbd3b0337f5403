// A read-only connection to an SQLite file. libsql is a native module, so it lies outside the
// bundle and is loaded when the first database is opened.
import {pathToFileURL} from 'node:url';
import type Libsql from 'libsql';
import type {Database, JsonObject, SqlValue} from '../parsing/format.ts';
import {getOrCreate} from '../store/collections.ts';
import {causeOf, codeOf, UserError} from '../text/user-error.ts';
import {isTimeToYield, yieldToEvents} from './pacing.ts';

/** The screen stands still while it waits for a writer, so it does not wait long. */
const lockTimeout = 200;

export const unknownLayout = 'the database has an unknown layout';

/** Every failure is a UserError that names the cause. */
export class Connection implements Database {
	readonly #database: Libsql.Database;
	readonly #statements = new Map<string, Libsql.Statement>();

	private constructor(database: Libsql.Database) {
		this.#database = database;
	}

	static async open(file: string): Promise<Connection> {
		const {default: Sqlite} = await import('libsql').catch(() => {
			throw new UserError(
				'reading a database needs the package libsql; reinstall crew-top with its optional dependencies',
			);
		});
		try {
			return new Connection(new Sqlite(`${pathToFileURL(file)}?mode=ro`, {timeout: lockTimeout}));
		} catch {
			throw new UserError('the database cannot be opened');
		}
	}

	async select(sql: string, ...parameters: readonly SqlValue[]): Promise<JsonObject[]> {
		if (isTimeToYield()) await yieldToEvents();
		try {
			const statement = getOrCreate(this.#statements, sql, () => this.#prepare(sql));
			return (statement.all(parameters) as Record<string, unknown>[]).map(decodeTexts);
		} catch (error) {
			throw new UserError(explain(error));
		}
	}

	async tables(): Promise<Set<string>> {
		const rows = await this.select("SELECT name FROM sqlite_schema WHERE type = 'table'");
		return new Set(rows.map(({name}) => String(name)));
	}

	/** `layout` differs after a migration, and `content` after any commit. */
	async versions(): Promise<{layout: unknown; content: unknown}> {
		const [row] = await this.select(
			'SELECT schema_version, data_version FROM pragma_schema_version, pragma_data_version',
		);
		return {layout: row?.schema_version, content: row?.data_version};
	}

	close(): void {
		this.#statements.clear();
		this.#database.close();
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
	[11, 'the database is damaged'], // CORRUPT
	[14, needsShm], // CANTOPEN
	[26, 'the database is damaged'], // NOTADB
]);

function explain(error: unknown): string {
	const {rawCode = 0} = error as {rawCode?: number};
	const other = codeOf(error) === 'SQLITE_ERROR' ? unknownLayout : 'the database cannot be read';
	return causes.get(rawCode & 0xff) ?? `${other} (${causeOf(error)})`;
}
