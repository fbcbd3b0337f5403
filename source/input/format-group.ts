// Keeps a format group's timelines up to date. A row in time order is simply read. A late row, or a
// replaced file, calls for a rebuild from all rows, and the longer that takes the more rarely it
// is done. Until then a slightly late row is read out of turn, which is right but for seconds.

import type {Rules} from '../sentinel/rules.ts';
import {clamp} from '../store/collections.ts';
import {minute, second} from '../text/duration.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import type {Source} from './rows/source.ts';
import type {Batch} from './time-order.ts';
import {TimelineBuild} from './timeline-build.ts';

const slightlyLate = minute;
/** How long to wait after a rebuild that `took` so long, before the next. */
const restAfterBuild = {
	urgent: (took: number) => 3 * took,
	late: (took: number) => clamp(2 * second, 10 * took, 100 * took),
	tidy: (took: number) => clamp(2 * second, 50 * took, 100 * took),
};

export class FormatGroup {
	build: TimelineBuild;
	/** When a rebuild is due, on the monotonic clock. */
	rebuildAt = startOfTime;
	readonly #rules: Rules;
	readonly #isLive: boolean;
	/** In the order that breaks ties of time: a copy or a fork comes after its original. */
	#sources: Source[] = [];
	#lastBuild = {ended: 0, took: 0};

	constructor(rules: Rules, isLive: boolean) {
		this.#isLive = isLive;
		this.#rules = rules;
		this.build = new TimelineBuild(rules);
	}

	async update(sources: readonly Source[], onProgress: (share: number) => void): Promise<void> {
		const now = new Set(sources);
		const before = new Set(this.#sources);
		const kept = this.#sources.filter((source) => now.has(source));
		const added = sources.filter((source) => !before.has(source));
		this.#sources = [
			...kept,
			...added.sort((a, b) => (a.newest ?? startOfTime) - (b.newest ?? startOfTime) || 0),
		];
		if (kept.length < before.size || added.some((source) => !source.keepsHistory))
			this.#ask('urgent');

		const pending = performance.now() < this.rebuildAt ? this.build.pending(this.#sources) : [];
		const readable = pending.filter((batch) => this.#canReadNow(batch));
		if (performance.now() >= this.rebuildAt) await this.#rebuild(onProgress);
		else if (readable.length > 0) await this.build.read(readable);
	}

	#canReadNow({source, first}: Batch): boolean {
		if (!source.keepsHistory) {
			this.#ask('urgent');
			return false;
		}
		let earliest = endOfTime;
		for (let index = first; index < source.journal.length; index++) {
			earliest = Math.min(earliest, source.journal.timeAt(index));
		}
		const lateness = this.build.frontier - earliest;
		if (!(lateness > 0)) return true;
		// A new file with old rows may be a copy, which only a rebuild can tell.
		if (first === 0) this.#ask('urgent');
		else this.#ask(lateness <= slightlyLate ? 'tidy' : 'late');
		return first > 0;
	}

	#ask(need: keyof typeof restAfterBuild): void {
		const {ended, took} = this.#lastBuild;
		// A command that reads once gets no later update, and would never show the rows that wait.
		const rest = need === 'urgent' && !this.#isLive ? 0 : restAfterBuild[need](took);
		this.rebuildAt = Math.min(this.rebuildAt, ended + rest);
	}

	async #rebuild(onProgress: (share: number) => void): Promise<void> {
		const started = performance.now();
		const build = new TimelineBuild(this.#rules);
		this.rebuildAt = endOfTime;
		await build.read(build.pending(this.#sources), onProgress);
		build.finish();
		this.build = build;
		const ended = performance.now();
		this.#lastBuild = {ended, took: ended - started};
	}
}
