// Keeps a family's timelines up to date. A row in time order is simply read. A late row, or a
// replaced file, calls for a fresh fold of all rows, and the longer that takes the more rarely it
// is done. Until then a slightly late row is read out of turn, which is right but for seconds.
import {always, never} from '../crew/facts.ts';
import type {Rules} from '../sentinel/rules.ts';
import {clamp} from '../store/collections.ts';
import {minute, second} from '../text/duration.ts';
import {Fold} from './fold.ts';
import type {Source} from './source.ts';
import type {Batch} from './time-order.ts';

const slightlyLate = minute;
/** How long to wait after a fresh fold that `took` so long, before the next. */
const restAfterFold = {
	urgent: (took: number) => 3 * took,
	late: (took: number) => clamp(2 * second, 10 * took, 100 * took),
	tidy: (took: number) => clamp(2 * second, 50 * took, 100 * took),
};

export class Family {
	fold: Fold;
	/** When a fresh fold is due, on the monotonic clock. */
	refoldAt = always;
	readonly #rules: Rules;
	/** In the order that breaks ties of time: a copy or a fork comes after its original. */
	#sources: Source[] = [];
	#lastFold = {ended: 0, took: 0};

	constructor(rules: Rules) {
		this.#rules = rules;
		this.fold = new Fold(rules);
	}

	async update(sources: readonly Source[], onProgress: (share: number) => void): Promise<void> {
		const now = new Set(sources);
		const before = new Set(this.#sources);
		const kept = this.#sources.filter((source) => now.has(source));
		const added = sources.filter((source) => !before.has(source));
		this.#sources = [
			...kept,
			...added.sort((a, b) => (a.newest ?? always) - (b.newest ?? always) || 0),
		];
		if (kept.length < before.size || added.some((source) => !source.keepsHistory))
			this.#ask('urgent');

		const pending = performance.now() < this.refoldAt ? this.fold.pending(this.#sources) : [];
		const readable = pending.filter((batch) => this.#canReadNow(batch));
		if (performance.now() >= this.refoldAt) await this.#refold(onProgress);
		else if (readable.length > 0) await this.fold.read(readable);
	}

	#canReadNow({source, first}: Batch): boolean {
		if (!source.keepsHistory) {
			this.#ask('urgent');
			return false;
		}
		let earliest = never;
		for (let index = first; index < source.journal.length; index++) {
			earliest = Math.min(earliest, source.journal.timeAt(index));
		}
		const lateness = this.fold.frontier - earliest;
		if (!(lateness > 0)) return true;
		// A new file with old rows may be a copy, which only a fresh fold can tell.
		if (first === 0) this.#ask('urgent');
		else this.#ask(lateness <= slightlyLate ? 'tidy' : 'late');
		return first > 0;
	}

	#ask(need: keyof typeof restAfterFold): void {
		const {ended, took} = this.#lastFold;
		this.refoldAt = Math.min(this.refoldAt, ended + restAfterFold[need](took));
	}

	async #refold(onProgress: (share: number) => void): Promise<void> {
		const started = performance.now();
		const fold = new Fold(this.#rules);
		this.refoldAt = never;
		await fold.read(fold.pending(this.#sources), onProgress);
		fold.finish();
		this.fold = fold;
		const ended = performance.now();
		this.#lastFold = {ended, took: ended - started};
	}
}
