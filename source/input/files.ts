// Keeps the sources in step with the files on disk.
import fs from 'node:fs';
import path from 'node:path';
import type {Format} from '../formats/format.ts';
import {obtain} from '../store/collections.ts';
import {day, hour, second} from '../text/duration.ts';
import {causeOf, codeOf} from '../text/user-error.ts';
import type {Standing} from './discovery.ts';
import {disk} from './disk.ts';
import {Intake} from './intake.ts';
import {Pipe} from './pipe.ts';
import {projectOfFile} from './projects.ts';
import {Source} from './source.ts';
import {identityOf, realPathOf, statOf, versionOf} from './stat.ts';
import {Tail} from './tail.ts';
import {WatchedFile} from './watched-file.ts';

export type FilesOptions = {
	readonly formats: readonly Format[];
	readonly live: boolean;
	readonly onBytes: (count: number) => void;
	readonly onPipeData: () => void;
};

export class Files {
	/** By real path, so that a file named twice counts once. */
	readonly watched = new Map<string, WatchedFile>();
	readonly pipes = new Map<string, Pipe>();
	/** Every appended log that was ever read, whatever has become of its file. */
	readonly history: Source[] = [];
	readonly #options: FilesOptions;
	/** By each path under which it was found. */
	readonly #known = new Map<string, WatchedFile>();
	readonly #projects = new Map<string, string>();
	readonly #tails = new Map<string, Tail>();
	/** The tails of files that were renamed or deleted. A writer may still hold one open. */
	readonly #retired = new Set<Tail>();

	constructor(options: FilesOptions) {
		this.#options = options;
	}

	get sources(): Source[] {
		const replaced = [...this.watched.values()].flatMap((file) => file.current ?? []);
		const piped = [...this.pipes.values()].map((pipe) => pipe.intake.source);
		return [...this.history, ...replaced, ...piped];
	}

	add(file: string, standing: Standing): void {
		if (this.#known.has(file)) return;
		const project = obtain(this.#projects, path.dirname(file), () => projectOfFile(file));
		const create = (): WatchedFile => new WatchedFile(file, displayName(file), project, standing);
		this.#known.set(file, obtain(this.watched, realPathOf(file), create));
	}

	find(file: string): WatchedFile | undefined {
		return this.#known.get(file) ?? this.watched.get(file);
	}

	addStandardInput(): void {
		this.#addPipe(undefined, '-', '/stdin');
	}

	/** Reads whatever has changed. Returns whether anything has. */
	async refresh(files: Iterable<WatchedFile> = this.watched.values()): Promise<boolean> {
		let changed = false;
		const queue = [...files];
		for (const file of queue) {
			const knownBefore = this.watched.size;
			const troubleBefore = file.trouble;
			try {
				changed = (await this.#refreshFile(file)) || changed;
				file.trouble = undefined;
			} catch (error) {
				if (!codeOf(error)) throw error;
				file.trouble = causeOf(error);
				changed = this.#lose(file, codeOf(error) === 'ENOENT') || changed;
			}
			changed ||= file.trouble !== troubleBefore;
			changed = this.#writeEpitaph(file) || changed;
			if (this.watched.size > knownBefore)
				queue.push(...[...this.watched.values()].slice(knownBefore));
		}
		for (const tail of this.#retired) changed = (await this.#drainRetired(tail)) || changed;
		return changed;
	}

	close(): void {
		for (const tail of this.#tails.values()) tail.close();
		for (const pipe of this.pipes.values()) pipe.close();
	}

	async #refreshFile(file: WatchedFile): Promise<boolean> {
		if (this.pipes.has(file.path)) return false;
		const lastSeen = file.seenAt;
		const stats = fs.statSync(file.path);
		file.seenAt = Date.now();
		file.isMissing = false;
		if (versionOf(stats) === file.version) return false;
		if (!stats.isFile()) return this.#openSpecial(file, stats);

		const isRotated = file.stats && identityOf(file.stats) !== identityOf(stats);
		if (isRotated && this.#retire(file)) this.#findRotatedAway(file, lastSeen);
		const isRead = (await this.#append(file, stats)) || (await this.#readAfresh(file, stats));
		file.stats = stats;
		file.version = isRead ? versionOf(stats) : undefined;
		return true;
	}

	/** Reads on from where a known log was left. False if it is new or has been truncated. */
	async #append(file: WatchedFile, stats: fs.Stats): Promise<boolean> {
		const tail = this.#tails.get(identityOf(stats));
		if (!tail) return false;
		tail.open(file.path);
		if (this.#retired.delete(tail)) tail.intake.source.file.path = file.name;
		if (!tail.isIntact()) {
			tail.intake.finish(false);
			tail.close();
			this.#tails.delete(identityOf(stats));
			return false;
		}
		await tail.drain(this.#options.live, this.#options.onBytes);
		return true;
	}

	/** False if the file is worth reading again even though it does not change. */
	async #readAfresh(file: WatchedFile, stats: fs.Stats): Promise<boolean> {
		const {formats, live, onBytes} = this.#options;
		const source = new Source(file.name, file.project);
		const tail = new Tail(new Intake(source, formats, stats.size));
		const age = Date.now() - stats.mtimeMs;
		const isLog = (): boolean => source.kind?.shape === 'lines' && source.keepsHistory;
		try {
			tail.open(file.path);
			await tail.drain(live, onBytes);
		} finally {
			// Thousands of old transcripts must not use up the process's descriptors.
			if (!live || !isLog() || (age > day && file.standing !== 'named')) tail.close();
		}
		if (!isLog())
			return file.offer(source, tail.intake.hasHalfLine, Math.abs(age) > second) !== 'later';
		this.#tails.set(identityOf(stats), tail);
		this.history.push(source);
		file.current = undefined;
		file.refused = undefined;
		return true;
	}

	#openSpecial(file: WatchedFile, stats: fs.Stats): boolean {
		file.version = versionOf(stats);
		if (file.standing === 'stray' || stats.isDirectory()) return false;
		if (stats.isFIFO()) this.#addPipe(file.path, file.name, file.path);
		else if (file.path === '/dev/stdin') this.addStandardInput();
		else {
			file.refused = new Source(file.name, file.project);
			file.refused.failure = 'not a file, a folder or a pipe';
		}
		return true;
	}

	#addPipe(pipePath: string | undefined, name: string, project: string): void {
		const {formats, live, onPipeData} = this.#options;
		const intake = new Intake(new Source(name, project), formats);
		obtain(this.pipes, pipePath ?? '-', () => new Pipe(pipePath, intake, live, onPipeData));
	}

	/** Returns whether any facts went with the file. */
	#lose(file: WatchedFile, isMissing: boolean): boolean {
		file.version = undefined;
		if (!isMissing) return false;
		if (!file.isMissing && this.#retire(file)) this.#findRotatedAway(file, file.seenAt);
		file.isMissing = true;
		file.stats = undefined;
		file.refused = undefined;
		// A named record may be between one version and the next.
		if (file.standing === 'named' || !file.current || file.current.keepsHistory) return false;
		file.current = undefined;
		return true;
	}

	#retire({stats}: WatchedFile): boolean {
		const tail = stats && this.#tails.get(identityOf(stats));
		if (tail) this.#retired.add(tail);
		return tail !== undefined;
	}

	/** A log that is rotated twice between two looks leaves a file that was never seen by its name. */
	#findRotatedAway(file: WatchedFile, since: number): void {
		const stem = path.parse(file.path).name;
		for (const entry of disk.list(path.dirname(file.path))) {
			const stats = entry.name.startsWith(stem) ? statOf(entry.path) : undefined;
			const isNew = stats?.isFile() && stats.mtimeMs >= since - clockGrain;
			if (isNew && /^[-._]/.test(entry.name.slice(stem.length))) this.add(entry.path, 'stray');
		}
	}

	async #drainRetired(tail: Tail): Promise<boolean> {
		if (tail.isOpen && tail.isIntact() && (await tail.drain(true, this.#options.onBytes)))
			return true;
		if (performance.now() - tail.lastGrowth > hour) tail.close();
		return false;
	}

	#writeEpitaph({current, isMissing}: WatchedFile): boolean {
		if (current?.kind?.shape !== 'document' || current.journal.length === 0) return false;
		const last = current.journal.rowAt(current.journal.length - 1);
		const row = current.kind.epitaph?.(last, Date.now(), !isMissing, disk);
		if (row) current.add(row);
		return row !== undefined;
	}
}

/** File times come from a coarser clock than Date.now(). */
const clockGrain = 20;

/** Relative to the current folder where the file lies inside it. */
function displayName(file: string): string {
	const relative = path.relative(process.cwd(), file);
	return relative.startsWith('..') ? file : relative;
}
