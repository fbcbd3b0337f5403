// The machine's sleeps: those that the history has, and those that a live screen notices itself.
import {withoutSigns} from '../../crew/passes/sleeps.ts';
import type {Crew} from '../../crew/query/crew.ts';
import {mergeSleeps} from '../../history/machine-record.ts';
import type {Sleep} from '../../timeline/vocabulary.ts';
import type {InputHistory} from './input-history.ts';

export class Sleeps {
	readonly #history: InputHistory | undefined;
	readonly #noticed = new Set<Sleep>();

	constructor(history: InputHistory | undefined) {
		this.#history = history;
	}

	/** Oldest first. */
	get all(): Sleep[] {
		return mergeSleeps([...(this.#history?.sleeps ?? []), ...this.#noticed]);
	}

	/** The screen takes the machine to have slept, or has found that it did not. */
	note(sleep: Sleep, isSleep: boolean): void {
		if (isSleep) this.#noticed.add(sleep);
		else this.#noticed.delete(sleep);
	}

	/** Writes it to the history, unless it has been disproved. */
	keep(sleep: Sleep, {timelines}: Crew): void {
		if (this.#noticed.has(sleep) && withoutSigns([sleep], timelines).length > 0)
			this.#history?.keepSleep(sleep);
	}
}
