import type {Format, Reader, ReaderContext, Row} from '../parsing/format.ts';
import type {Rules} from '../sentinel/rules.ts';
import {getOrCreate} from '../store/collections.ts';
import {watchHeap} from '../system/heap.ts';
import type {Timeline} from '../timeline/timeline.ts';
import {type Origin, type SourceFile, startOfTime} from '../timeline/vocabulary.ts';
import {Tracking} from '../tracking/tracking.ts';
import {isTimeToYield, yieldToEvents} from './bytes/pacing.ts';
import {Copies} from './copies.ts';
import {disk} from './finding/disk.ts';
import {Problems, type Source} from './rows/source.ts';
import {type Batch, TimeOrder} from './time-order.ts';

/** One pass over a format group's rows in time order, and the timelines that it has written so far. */
export class TimelineBuild {
	readonly timelines: ReadonlyMap<string, Timeline>;
	readonly warnings = new Map<SourceFile, Problems>();
	/** How many of each source's rows it has had. */
	readonly taken = new Map<Source, number>();
	/** The time of the newest row read. */
	frontier = startOfTime;
	readonly #projects = new Map<SourceFile, string>();
	readonly #transcribed = new Set<string>();
	readonly #readers = new Map<Format['createReader'], Reader<Row>>();
	readonly #copies = new Copies();
	readonly #context: ReaderContext;
	readonly #tracking: Tracking;
	#isFinished = false;

	constructor(rules: Rules) {
		const context: Omit<ReaderContext, 'tracking'> = {
			rules,
			projectOf: (file) => this.#projects.get(file) ?? '',
			hasTranscript: (id) => this.#transcribed.has(id),
			warn: ({file, line}: Origin, cause) =>
				getOrCreate(this.warnings, file, () => new Problems()).add(cause, line),
		};
		this.#tracking = new Tracking({...context, disk});
		this.timelines = this.#tracking.timelines;
		this.#context = {...context, tracking: this.#tracking};
	}

	/** The rows that it has not had yet. */
	pending(sources: readonly Source[]): Batch[] {
		return sources
			.map((source) => ({source, first: this.taken.get(source) ?? 0}))
			.filter(({source, first}) => first < source.journal.length);
	}

	async read(batches: readonly Batch[], onProgress?: (share: number) => void): Promise<void> {
		const order = new TimeOrder(batches);
		for (const {source} of batches) {
			this.taken.set(source, source.journal.length);
			this.#projects.set(source.file, source.project);
			for (const id of source.journal.sessions ?? []) this.#transcribed.add(id);
		}
		if (this.#context.rules.withoutTitles) {
			for (let position = 0; position < order.length; position++) {
				const [source, row] = order.at(position);
				this.#readerOf(source).lookAhead?.(row);
			}
		}
		for (let position = 0; position < order.length; position++) {
			const [source, row] = order.at(position);
			watchHeap();
			if (row.at > this.frontier) this.frontier = row.at;
			if (!source.keepsHistory || !this.#copies.isCopy(source, row))
				this.#readerOf(source).read(row);
			if (position % 1024 === 1023 && isTimeToYield()) {
				onProgress?.(position / order.length);
				await yieldToEvents();
			}
		}
		if (this.#isFinished) this.#tracking.flush();
	}

	finish(): void {
		this.#isFinished = true;
		for (const reader of this.#readers.values()) reader.finish?.();
		this.#tracking.flush();
	}

	/** Formats that share their `createReader` share the reader too. */
	#readerOf(source: Source): Reader<Row> {
		const {createReader} = source.format as Format;
		return (
			this.#readers.get(createReader) ??
			getOrCreate(this.#readers, createReader, () => {
				const reader = createReader(this.#context);
				// Its log had no row when the build was made, so none is there to wait for.
				if (this.#isFinished) reader.finish?.();
				return reader;
			})
		);
	}
}
