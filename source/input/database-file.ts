// Keeps a source in step with an SQLite database.
import fs from 'node:fs';
import path from 'node:path';
import type {DatabaseKind, DatabaseParser, Format, Row} from '../parsing/format.ts';
import {identityOf, realPathOf, statOf, versionOf} from '../system/stat.ts';
import {day, second} from '../text/duration.ts';
import {UserError} from '../text/user-error.ts';
import {disk} from './disk.ts';
import {Source} from './source.ts';
import {Connection, unknownLayout} from './sqlite.ts';
import type {WatchedFile} from './watched-file.ts';

const signature = Buffer.from('SQLite format 3\0');

/** The database that a write-ahead log belongs to. Any other path is returned as it is. */
export const withoutWal = (file: string): string => file.replace(/-wal$/, '');

type FormatAndKind = readonly [Format, DatabaseKind<Row>];

const databaseKinds = (formats: readonly Format[]): FormatAndKind[] =>
	formats.flatMap((format) =>
		format.kinds.flatMap((kind) => (kind.shape === 'database' ? [[format, kind] as const] : [])),
	);

export const databaseKindByName = (
	formats: readonly Format[],
	file: string,
): FormatAndKind | undefined =>
	databaseKinds(formats).find(([, kind]) => kind.fileName.test(path.basename(file)));

export function startsLikeDatabase(descriptor: number): boolean {
	const head = Buffer.alloc(signature.length);
	fs.readSync(descriptor, head, 0, head.length, 0);
	return head.equals(signature);
}

export class DatabaseFile {
	/** A file event can come before its commit is readable, so a recent change is read again soon. */
	isUnsettled = false;
	readonly #file: WatchedFile;
	readonly #formats: readonly Format[];
	readonly #live: boolean;
	#connection: Connection | undefined;
	#identity: string | undefined;
	/** SQLite's data version and the scope, at the last complete read. */
	#lastRead: string | undefined;
	#reading: {source: Source; parse: DatabaseParser; layout: unknown} | undefined;

	constructor(file: WatchedFile, formats: readonly Format[], live: boolean) {
		this.#file = file;
		this.#formats = formats;
		this.#live = live;
	}

	get isOpen(): boolean {
		return this.#connection !== undefined;
	}

	/** Returns whether any row has changed. On a UserError, the last good rows stay. */
	async refresh(stats: fs.Stats): Promise<boolean> {
		const file = this.#file;
		const wal = statOf(`${realPathOf(file.path)}-wal`);
		const version = JSON.stringify([versionOf(stats), wal && versionOf(wal), file.scope]);
		if (version === file.version) return false;
		if (identityOf(stats) !== this.#identity) {
			this.close();
			this.#reading = undefined;
			this.#identity = identityOf(stats);
		}
		const age = Date.now() - Math.max(stats.mtimeMs, wal?.size ? wal.mtimeMs : 0);
		this.isUnsettled = Math.abs(age) < second;
		file.stats = stats;
		try {
			const changed = await this.#read();
			file.version = this.isUnsettled ? undefined : version;
			return changed;
		} finally {
			// Many old databases must not use up the process's descriptors.
			if (!this.#live || age > day) this.close();
		}
	}

	close(): void {
		this.#connection?.close();
		this.#connection = undefined;
		this.#lastRead = undefined;
		this.isUnsettled = false;
	}

	async #read(): Promise<boolean> {
		const file = this.#file;
		this.#connection ??= await Connection.open(file.path);
		const connection = this.#connection;
		const versions = await connection.versions();
		const stamp = JSON.stringify([versions.content, file.scope]);
		if (stamp === this.#lastRead) return false;

		const before = this.#reading;
		if (!before?.source.keepsHistory || before.layout !== versions.layout) {
			const tables = await connection.tables();
			// Its program has made the file, and not yet the tables.
			if (tables.size === 0) return false;
			this.#reading = {...this.#begin(tables), layout: versions.layout};
		}
		const {source, parse} = this.#reading as NonNullable<typeof before>;
		const sizeOf = (): number => source.journal.length + source.skipped.count;
		const size = sizeOf();
		// With no earlier rows to keep, those read before a failure are better than none.
		if (!file.current?.rows) file.current = source;
		await parse(connection, file.scope ?? {roots: undefined, since: -Infinity});
		const isReplaced = file.current !== source || before?.source !== source;
		file.current = source;
		this.#lastRead = stamp;
		return isReplaced || sizeOf() > size;
	}

	#begin(tables: ReadonlySet<string>): {source: Source; parse: DatabaseParser} {
		const found = databaseKinds(this.#formats).find(([, kind]) => kind.recognises(tables));
		if (!found) throw new UserError(unknownLayout);
		const [format, kind] = found;
		const source = new Source(this.#file.name, this.#file.project);
		source.identify(format, kind);
		return {source, parse: kind.open(source, tables, disk)};
	}
}
