import type {Format, Reader, ReaderContext} from '../../parsing/format.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/maps.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {SourceFile} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../../tracking/events.ts';
import {Harness} from '../../tracking/harness/harness.ts';
import {Problems, type Source} from '../rows/source.ts';
import {Reading} from './reading.ts';
import {Unit} from './unit.ts';

/** One harness in one project. Its logs may be rotated away, so their rows are kept. */
export class HarnessUnit extends Unit {
	/** What its reader has found to be valid but probably not meant. */
	warnings = new Map<SourceFile, Problems>();
	readonly #format: Format;
	readonly #rules: () => Rules;
	#harnesses = new Map<string, Harness>();
	#timelines: Timeline[] | undefined;

	constructor(format: Format, rules: () => Rules) {
		super();
		this.#format = format;
		this.#rules = rules;
	}

	get timelines(): Timeline[] {
		this.#timelines ??= [...this.#harnesses.values()].map((harness) => harness.timeline());
		return this.#timelines;
	}

	protected begin(): Reading<Reader<LogRow>> {
		this.warnings = new Map();
		this.#harnesses = new Map();
		const context: ReaderContext = {
			rules: this.#rules(),
			warn: ({file, line}, cause) =>
				getOrCreate(this.warnings, file, () => new Problems()).add(cause, line),
			harnessOf: (file) => {
				const project =
					[...this.parts.keys()].find((source) => source.file === file)?.project ?? '';
				const create = (): Harness => new Harness({project, format: this.#format.name}, context);
				return getOrCreate(this.#harnesses, project, create);
			},
		};
		const [first] = this.parts.keys();
		const {createReader} = this.#format as Required<Format>;
		return new Reading(createReader(context.harnessOf((first as Source).file), context));
	}

	protected noteChange(): void {
		this.#timelines = undefined;
	}
}
