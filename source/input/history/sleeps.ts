// The machine's sleeps: those that the history has, and those that a live screen notices itself.

import {confirmedSleeps, isDisprovedBy, localAmong} from '../../crew/passes/sleeps.ts';
import type {Crew} from '../../crew/query/crew.ts';
import {mergeSleeps} from '../../history/machine-record.ts';
import type {Sleep} from '../../timeline/vocabulary.ts';
import type {Searches} from '../searches.ts';
import type {InputHistory} from './input-history.ts';

export class Sleeps {
	readonly #history: InputHistory | undefined;
	readonly #searches: Searches;
	readonly #noticed = new Set<Sleep>();
	readonly #unsaved = new Set<Sleep>();

	constructor(history: InputHistory | undefined, searches: Searches) {
		this.#history = history;
		this.#searches = searches;
	}

	/** Oldest first. */
	get all(): Sleep[] {
		return mergeSleeps([...(this.#history?.facts.sleeps ?? []), ...this.#noticed]);
	}

	add(sleep: Sleep): void {
		this.#noticed.add(sleep);
		this.#unsaved.add(sleep);
	}

	/** It was no sleep after all: crew-top had only been stopped. */
	retract(sleep: Sleep): void {
		this.#noticed.delete(sleep);
		this.#unsaved.delete(sleep);
	}

	/** Writes the new ones to the history, but for those that any log disproves. */
	save({timelines}: Crew): void {
		const local = localAmong(timelines, (project) => this.#searches.isLocal(project));
		for (const sleep of this.#unsaved) {
			const changes = this.#searches.changesEverywhereSince(sleep.start);
			const isReal = confirmedSleeps([sleep], local).length > 0 && !isDisprovedBy(changes, sleep);
			if (isReal) this.#history?.saveSleep(sleep);
			else this.#noticed.delete(sleep);
		}
		this.#unsaved.clear();
	}
}
