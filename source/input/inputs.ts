import {Crew} from '../crew/crew.ts';
import type {Rules} from '../sentinel/rules.ts';
import {groupBy, least, obtain, sum} from '../store/collections.ts';
import {Discovery, type Request} from './discovery.ts';
import {Family} from './family.ts';
import {Files} from './files.ts';
import {reportOn, type SourceReport} from './reports.ts';
import {statOf} from './stat.ts';
import type {WatchedFile} from './watched-file.ts';

/** On a long log, parsing is about this share of the time it takes to load. */
const parsingShare = 0.7;

/** Everything that was asked for, read into one crew. */
export class Inputs {
	readonly files: Files;
	discovery: Discovery;
	crew = new Crew([], []);
	reports: readonly SourceReport[] = [];
	/** Transcripts last changed before this are not opened. */
	since: number;
	/** From 0 to 1 during the first load. */
	onProgress: (share: number) => void = () => {};
	onPipeData: () => void = () => {};
	readonly #request: Request;
	readonly #rules: Rules;
	readonly #families = new Map<string, Family>();
	#bytesRead = 0;
	#bytesToRead = 0;

	constructor(request: Request, rules: Rules, since: number) {
		this.#request = request;
		this.#rules = rules;
		this.since = since;
		this.files = new Files({
			formats: request.formats,
			live: request.live,
			onPipeData: () => this.onPipeData(),
			onBytes: (count) => {
				this.#bytesRead += count;
				this.onProgress(parsingShare * Math.min(1, this.#bytesRead / this.#bytesToRead));
			},
		});
		this.discovery = this.discover();
	}

	/** When a fresh fold is next due, on the monotonic clock. */
	get refoldAt(): number {
		return least([...this.#families.values()].map((family) => family.refoldAt));
	}

	/** The bytes in all the files found. */
	get size(): number {
		return sum([...this.files.watched.keys()].map((file) => statOf(file)?.size ?? 0));
	}

	/** Looks for files again. */
	discover(): Discovery {
		this.discovery = new Discovery(this.#request, this.since);
		for (const [file, standing] of this.discovery.files) this.files.add(file, standing);
		return this.discovery;
	}

	/** Reads everything once. Unless live, that includes waiting for pipes to end. */
	async load(): Promise<void> {
		const {paths, live} = this.#request;
		this.#bytesToRead = this.size;
		if (paths.includes('-')) this.files.addStandardInput();
		await this.files.refresh();
		if (!live) await Promise.all([...this.files.pipes.values()].map((pipe) => pipe.ended));
		await this.#fold();
		this.#publish();
		this.onProgress = () => {};
	}

	/** Reads what has changed in these files, or in all. Returns whether the crew is a new one. */
	async refresh(files: Iterable<WatchedFile> | undefined, hasPipeData: boolean): Promise<boolean> {
		const filesChanged = await this.files.refresh(files);
		if (!filesChanged && !hasPipeData && performance.now() < this.refoldAt) return false;
		await this.#fold();
		this.#publish();
		return true;
	}

	async #fold(): Promise<void> {
		const sources = this.files.sources.filter((source) => source.format);
		const byFamily = groupBy(sources, ({format}) => (format?.family ?? format?.name) as string);
		for (const name of new Set([...this.#families.keys(), ...byFamily.keys()])) {
			await obtain(this.#families, name, () => new Family(this.#rules)).update(
				byFamily.get(name) ?? [],
				(share) => this.onProgress(parsingShare + (1 - parsingShare) * share),
			);
		}
	}

	#publish(): void {
		const folds = [...this.#families.values()].map((family) => family.fold);
		this.reports = reportOn(this.files, (file) =>
			folds.find((fold) => fold.warnings.has(file))?.warnings.get(file),
		);
		this.crew = new Crew(
			folds.flatMap((fold) => [...fold.timelines.values()]),
			this.reports,
		);
	}
}
