// Keeps a source in step with an SQLite database.

import fs from 'node:fs';
import type {CommandNamer, DatabaseParser, Format} from '../../parsing/format.ts';
import {identityOf, realPathOf, statOf, versionOf} from '../../system/stat.ts';
import {day, second} from '../../text/duration.ts';
import {UserError} from '../../text/user-error.ts';
import {databaseKindOf} from '../finding/database-kinds.ts';
import {disk} from '../finding/disk.ts';
import {Source} from '../rows/source.ts';
import {type Connection, unknownLayout} from './sqlite.ts';
import type {WatchedFile} from './watched-file.ts';

const signature = Buffer.from('SQLite format 3\0');

/** The database that a write-ahead log belongs to. Any other path is returned as it is. */
export const withoutWal = (file: string): string => file.replace(/-wal$/, '');

export function startsLikeDatabase(descriptor: number): boolean {
	const head = Buffer.alloc(signature.length);
	fs.readSync(descriptor, head, 0, head.length, 0);
	return head.equals(signature);
}

export class DatabaseFile {
	readonly #file: WatchedFile;
	readonly #formats: readonly Format[];
	readonly #nameCommand: CommandNamer | undefined;
	#identity: string | undefined;
	#open: readonly string[] = [];
	#isUnsettled = false;
	#changedAt = -Infinity;
	#reading: {source: Source; parse: DatabaseParser; layout: string} | undefined;

	constructor(file: WatchedFile, formats: readonly Format[], nameCommand?: CommandNamer) {
		this.#nameCommand = nameCommand;
		this.#file = file;
		this.#formats = formats;
	}

	/** A file event can come before its commit is readable, so a recent change is read again soon. */
	get isUnsettled(): boolean {
		return this.#isUnsettled && !this.#file.trouble;
	}

	/** Its program may well have it open. */
	get isInUse(): boolean {
		return Date.now() - this.#changedAt < day;
	}

	/** The next refresh reads all that is wanted afresh, and so lets go of the rest. */
	startOver(open: readonly string[]): void {
		this.#open = open;
		this.#reading = undefined;
		this.#file.version = undefined;
	}

	/** Returns whether any row has changed. On a UserError, the last good rows stay. */
	async refresh(stats: fs.Stats, connection: Connection): Promise<boolean> {
		const file = this.#file;
		// Reading creates an empty write-ahead log, and may touch its ctime. Neither is a change.
		const wal = statOf(`${realPathOf(file.path)}-wal`);
		const walChangedAt = wal?.size ? wal.mtimeMs : 0;
		const version = JSON.stringify([versionOf(stats), wal?.size ?? 0, walChangedAt, file.scope]);
		if (version === file.version) return false;
		if (identityOf(stats) !== this.#identity) this.#reading = undefined;
		this.#identity = identityOf(stats);
		this.#changedAt = Math.max(stats.mtimeMs, walChangedAt);
		this.#isUnsettled = Math.abs(Date.now() - this.#changedAt) < second;
		file.stats = stats;
		const changed = await connection.withFile(file.path, () => this.#read(connection));
		file.version = this.#isUnsettled ? undefined : version;
		return changed;
	}

	async #read(connection: Connection): Promise<boolean> {
		const file = this.#file;
		const tables = await connection.tables();
		// Its program has made the file, and not yet the tables.
		if (tables.size === 0) return false;
		const layout = JSON.stringify([...tables.values()]);
		const before = this.#reading;
		if (!before?.source.keepsHistory || before.layout !== layout)
			this.#reading = {...this.#begin(new Set(tables.keys())), layout};
		const {source, parse} = this.#reading as NonNullable<typeof before>;
		const sizeOf = (): number => source.added + source.skipped.count;
		const size = sizeOf();
		// With no earlier rows to keep, those read before a failure are better than none.
		if (!file.current?.rows) file.current = source;
		await parse(connection, {roots: undefined, since: -Infinity, ...file.scope, open: this.#open});
		const isReplaced = file.current !== source || before?.source !== source;
		file.current = source;
		return isReplaced || sizeOf() > size;
	}

	#begin(tables: ReadonlySet<string>): {source: Source; parse: DatabaseParser} {
		const found = databaseKindOf(this.#formats, this.#file.path, tables);
		if (!found) throw new UserError(unknownLayout);
		const [format, kind] = found;
		const source = new Source(this.#file.name, this.#file.project, this.#nameCommand);
		source.identify(format, kind);
		return {source, parse: kind.open(source, tables, disk)};
	}
}
