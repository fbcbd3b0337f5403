// Keeps the sources in step with the files on disk.

import fs from 'node:fs';
import path from 'node:path';
import type {Readable} from 'node:stream';
import type {Checkpoint} from '../../cache/checkpoint.ts';
import type {SessionCache, Unsaved} from '../../cache/session-cache.ts';
import type {Scope} from '../../parsing/discovery.ts';
import type {CommandNamer, Format} from '../../parsing/format.ts';
import {getOrCreate, groupBy} from '../../store/maps.ts';
import {lazy} from '../../store/memoized.ts';
import {requireHeap} from '../../system/heap.ts';
import {identityOf, realPathOf, statOf, versionOf} from '../../system/stat.ts';
import {day, second} from '../../text/duration.ts';
import {causeOf, codeOf, UserError} from '../../text/user-error.ts';
import {startsLikeGzip} from '../bytes/gzip.ts';
import {databaseKindByName} from '../finding/database-kinds.ts';
import type {HowFound} from '../finding/discovery.ts';
import {disk} from '../finding/disk.ts';
import {projectOfFile} from '../finding/projects.ts';
import {Intake} from '../rows/intake.ts';
import type {SavedSource} from '../rows/source.ts';
import {Source} from '../rows/source.ts';
import {unpack} from '../rows/unpack.ts';
import {DatabaseFile, startsLikeDatabase, withoutWal} from './database-file.ts';
import {Logs} from './logs.ts';
import {openPipe, Pipe} from './pipe.ts';
import {Connection} from './sqlite.ts';
import {Tail} from './tail.ts';
import {WatchedFile} from './watched-file.ts';

export type FilesOptions = {
	readonly formats: readonly Format[];
	readonly live: boolean;
	readonly nameCommand?: CommandNamer | undefined;
	readonly cache: SessionCache<SavedSource> | undefined;
	readonly onBytes: (count: number) => void;
	readonly onPipeData: () => void;
};

/** A file that may be half written is read again, even if it does not change. */
type Outcome = 'done' | 'read again';

export class Files {
	/** By real path, so that a file named twice counts once. */
	readonly watched = new Map<string, WatchedFile>();
	readonly pipes = new Map<string, Pipe>();
	readonly databases = new Map<WatchedFile, DatabaseFile>();
	readonly #options: FilesOptions;
	/** By each path under which it was found. */
	readonly #known = new Map<string, WatchedFile>();
	readonly #projects = new Map<string, string>();
	readonly #logs: Logs;
	readonly #connection = lazy(() => Connection.create());

	constructor(options: FilesOptions) {
		this.#options = options;
		this.#logs = new Logs(options.onBytes);
	}

	get sources(): Source[] {
		const replaced = [...this.watched.values()].flatMap((file) => file.current ?? []);
		const piped = [...this.pipes.values()].map((pipe) => pipe.intake.source);
		return [...this.#logs.sources, ...replaced, ...piped];
	}

	add(file: string, howFound: HowFound, scope?: Scope, root?: string): void {
		const watched = getOrCreate(this.#known, file, () => this.#watch(file, howFound));
		if (watched.path === file) watched.scope = scope;
		if (watched.howFound !== 'named') watched.root ??= root;
	}

	#watch(file: string, howFound: HowFound): WatchedFile {
		const project = getOrCreate(this.#projects, path.dirname(file), () => projectOfFile(file));
		const create = (): WatchedFile => new WatchedFile(file, displayName(file), project, howFound);
		return getOrCreate(this.watched, realPathOf(file), create);
	}

	find(changed: string): WatchedFile | undefined {
		const file = withoutWal(changed);
		return this.#known.get(file) ?? this.watched.get(file);
	}

	addStandardInput(name = '-'): void {
		this.#addPipe(name, name, () => process.stdin);
	}

	/** Reads whatever has changed. Returns whether anything has. */
	async refresh(files: Iterable<WatchedFile> = this.watched.values()): Promise<boolean> {
		let changed = false;
		const queue = [...files];
		for (const file of queue) {
			const knownBefore = this.watched.size;
			const [troubleBefore, rowsBefore] = [file.trouble, file.current?.added];
			try {
				changed = (await this.#refreshFile(file)) || changed;
				file.trouble = undefined;
			} catch (error) {
				if (!codeOf(error) && !(error instanceof UserError)) throw error;
				file.trouble = causeOf(error);
				changed = this.#noteUnreadable(file, codeOf(error) === 'ENOENT') || changed;
			}
			// A damaged database may give new rows before it fails again.
			changed ||= file.trouble !== troubleBefore || file.current?.added !== rowsBefore;
			if (this.watched.size > knownBefore)
				queue.push(...[...this.watched.values()].slice(knownBefore));
		}
		return (await this.#logs.drainRetired()) || changed;
	}

	/** Reads these sources anew from their first byte, if all are still there. Returns whether it did. */
	async readAgain(sources: readonly Source[]): Promise<boolean> {
		const fileOf = (source: Source): WatchedFile | undefined =>
			this.#logs.placeOf(source)?.file ??
			[...this.watched.values()].find(({current}) => current === source);
		const files = sources.flatMap((source) => fileOf(source) ?? []);
		if (files.length === 0 || files.length < sources.length) return false;
		for (const source of sources) this.#logs.forget(source);
		for (const file of files) Object.assign(file, {version: undefined, stats: undefined});
		await this.refresh(files);
		return true;
	}

	/** Caches a session's checkpoint, if each of its files can be gone on from. */
	keep(sources: readonly Source[], session: Checkpoint | Unsaved): Checkpoint | undefined {
		const files = sources.flatMap((source) => {
			const {file, tail} = this.#logs.placeOf(source) ?? {};
			const [position, saved] = [tail?.position, source.save()];
			return file?.stats && position && saved
				? {file, stats: file.stats, position, source: saved}
				: [];
		});
		const isWhole = files.length > 0 && files.length === sources.length;
		return isWhole ? this.#options.cache?.keep(files, session) : undefined;
	}

	/** All that was ever behind each path. */
	sourcesOf(files: Iterable<WatchedFile>): Map<WatchedFile, Source[]> {
		const logs = groupBy(this.#logs.sources, (source) => this.#logs.fileOf(source));
		return new Map(
			[...files].map((file) => [file, [logs.get(file) ?? [], file.current ?? []].flat()]),
		);
	}

	/** Lets go of the files and of all that was read from them. They are read again if added again. */
	forget(files: ReadonlySet<WatchedFile>): void {
		for (const [file, sources] of this.sourcesOf(files)) {
			for (const source of sources) this.#logs.forget(source);
			this.databases.delete(file);
			this.#projects.delete(path.dirname(file.path));
		}
		for (const paths of [this.watched, this.#known]) {
			for (const [each, file] of paths) if (files.has(file)) paths.delete(each);
		}
	}

	close(): void {
		this.#logs.close();
		for (const pipe of this.pipes.values()) pipe.close();
	}

	/** Returns whether it has changed. */
	async #refreshFile(file: WatchedFile): Promise<boolean> {
		if (this.pipes.has(file.path)) return false;
		const stats = fs.statSync(file.path);
		const {isMissing: wasMissing, stats: before} = file;
		file.isMissing = false;
		const database = this.databases.get(file);
		if (database) return database.refresh(stats, await this.#connection());
		if (versionOf(stats) === file.version) return false;
		if (!stats.isFile()) return this.#openSpecial(file, stats);

		// The path may be rotated at any moment, so only the open file can say which it is.
		const descriptor = fs.openSync(file.path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
		const opened = fs.fstatSync(descriptor);
		const {formats} = this.#options;
		const wasNewOrEmpty = !before?.size;
		if (
			wasNewOrEmpty &&
			(databaseKindByName(formats, file.path) || startsLikeDatabase(descriptor))
		) {
			fs.closeSync(descriptor);
			this.databases.set(file, new DatabaseFile(file, formats, this.#options.nameCommand));
			return this.#refreshFile(file);
		}
		if (before && identityOf(before) !== identityOf(opened)) this.#logs.retire(file);
		const tail = await this.#logs.find(file, descriptor, opened).catch((error: unknown) => {
			fs.closeSync(descriptor);
			throw error;
		});
		if (wasMissing || (before && !tail)) this.#findRotatedAway(file);
		if (tail) await this.#readOn(file, tail, descriptor, opened);
		const outcome = tail ? 'done' : await this.#readAfresh(file, descriptor, opened);
		file.stats = opened;
		file.version = outcome === 'done' ? versionOf(opened) : undefined;
		return true;
	}

	async #readOn(file: WatchedFile, tail: Tail, descriptor: number, stats: fs.Stats): Promise<void> {
		tail.attach(descriptor);
		try {
			await tail.drain(this.#options.live, this.#options.onBytes);
		} finally {
			this.#holdOrClose(file, tail, stats);
		}
	}

	/**
	 * Every change opens the path anew, so a descriptor only serves to read the last rows of a log
	 * that is rotated away. Coding agents do not rotate their transcripts.
	 */
	#holdOrClose(file: WatchedFile, tail: Tail, {mtimeMs}: fs.Stats): void {
		const {keepsHistory, format} = tail.intake.source;
		const isInUse = file.howFound === 'named' || Date.now() - mtimeMs < day;
		if (this.#options.live && keepsHistory && !format?.program && isInUse)
			this.#logs.hold(tail, mtimeMs);
		else tail.close();
	}

	/** A compressed file has no place to go on from, so each version replaces the last. */
	async #readCompressed(file: WatchedFile, descriptor: number): Promise<void> {
		const intake = new Intake(
			new Source(file.name, file.project, this.#options.nameCommand),
			this.#options.formats,
		);
		const packed = fs.createReadStream('', {fd: descriptor, start: 0});
		packed.on('data', (chunk) => this.#options.onBytes(chunk.length));
		await unpack(packed, intake);
		file.offer(intake.source, intake.hasHalfLine, true);
	}

	async #readAfresh(file: WatchedFile, descriptor: number, stats: fs.Stats): Promise<Outcome> {
		requireHeap();
		if (startsLikeGzip(descriptor)) {
			await this.#readCompressed(file, descriptor);
			return 'done';
		}
		const {formats, live, cache, onBytes} = this.#options;
		const source = new Source(file.name, file.project, this.#options.nameCommand);
		const cached = file.wasRead ? undefined : cache?.find(file, descriptor, stats);
		file.wasRead = true;
		if (cached) source.restore(cached.source, formats);
		source.checkpoint = cached?.checkpoint;
		const tail = new Tail(new Intake(source, formats, stats.size));
		const age = Date.now() - stats.mtimeMs;
		try {
			tail.attach(descriptor);
			if (cached) tail.resume(descriptor, cached.position);
			onBytes(cached?.position.offset ?? 0);
			await tail.drain(live, onBytes);
		} finally {
			this.#holdOrClose(file, tail, stats);
		}
		if (!source.keepsHistory) {
			const answer = file.offer(source, tail.intake.hasHalfLine, Math.abs(age) > second);
			return answer === 'later' ? 'read again' : 'done';
		}
		source.canResume = source.kind?.shape === 'lines' && source.kind.resumes === true;
		this.#logs.add(file, stats, tail);
		file.current = undefined;
		file.refused = undefined;
		return 'done';
	}

	#openSpecial(file: WatchedFile, stats: fs.Stats): boolean {
		const isNamed = file.howFound === 'named';
		file.stats = stats;
		if (isNamed && file.path === '/dev/stdin') this.addStandardInput(file.path);
		// A pipe that was merely found might keep a command that reads once waiting for ever.
		else if (stats.isFIFO() && (isNamed || (file.howFound === 'expected' && this.#options.live))) {
			this.#addPipe(file.path, file.name, () => openPipe(file.path), file.project);
		} else if (!stats.isDirectory()) {
			file.refused = new Source(file.name, file.project);
			file.refused.failure = {
				cause: stats.isFIFO()
					? 'a pipe; name it to have it read'
					: 'not a file, a folder or a pipe',
			};
		}
		file.version = versionOf(stats);
		return true;
	}

	#addPipe(key: string, name: string, open: () => Readable, folder?: string): void {
		const {formats, live, onPipeData} = this.#options;
		// Nothing says where such a stream comes from, so each is a project of its own.
		const isAnonymous = key === '-' || /^\/(dev\/(fd|stdin)|proc)\b/.test(key);
		const project = folder && !isAnonymous ? folder : `/pipe${this.pipes.size + 1}`;
		const intake = new Intake(new Source(name, project, this.#options.nameCommand), formats);
		// One writer after another may use a named pipe; a process substitution has only one.
		const reopens = live && !isAnonymous;
		getOrCreate(this.pipes, key, () => new Pipe(intake, {open, reopens, live, onData: onPipeData}));
	}

	/** Returns whether any facts went with the file. */
	#noteUnreadable(file: WatchedFile, isMissing: boolean): boolean {
		file.version = undefined;
		if (!isMissing) return false;
		this.#logs.retire(file);
		this.#findRotatedAway(file);
		file.isMissing = true;
		file.stats = undefined;
		file.refused = undefined;
		// A named record may be between one version and the next.
		if (file.howFound === 'named' || !file.current || file.current.keepsHistory) return false;
		file.current = undefined;
		return true;
	}

	/** Rows written between two looks may by now lie only in a rotated file. */
	#findRotatedAway(file: WatchedFile): void {
		const mayBeLog = this.#logs.wasLog(file) || (file.howFound === 'named' && !file.current?.kind);
		// Deleted transcripts pile up, and are not worth a search each time they are missed.
		if (!this.#options.live || !mayBeLog || (file.isMissing && file.howFound === 'expected'))
			return;
		const stem = path.parse(file.path).name;
		for (const entry of disk.list(path.dirname(file.path))) {
			const hasRotatedName =
				entry.name.startsWith(stem) && /^[-._]/.test(entry.name.slice(stem.length));
			const stats = hasRotatedName ? statOf(entry.path) : undefined;
			if (stats?.isFile() && stats.mtimeMs >= file.watchedSince - clockResolution)
				this.add(entry.path, 'stray');
		}
	}
}

/** File times come from a coarser clock than Date.now(). */
const clockResolution = 20;

/** Relative to the current folder where the file lies inside it. */
export function displayName(file: string): string {
	const relative = path.relative(process.cwd(), file);
	return relative === '' || relative.startsWith('..') ? file : relative;
}
