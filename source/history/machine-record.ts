// What the history knows that belongs to no one session: folders' repositories, sleeps and searches.

import {isDeepStrictEqual} from 'node:util';
import {joinOverlapping} from '../store/intervals.ts';
import {groupBy} from '../store/maps.ts';
import type {Repository} from '../timeline/session-timeline.ts';
import type {Sleep} from '../timeline/vocabulary.ts';
import type {Coverage} from './coverage.ts';
import {mergeCoverage} from './coverage.ts';
import {machineKey} from './file-names.ts';
import type {HistoryFolder} from './history-folder.ts';

/** The sessions that began in the folder up to `lastStart` were in this repository. */
export type KnownFolder = Repository & {readonly folder: string; readonly lastStart: number};

export type MachineFacts = {
	/** Oldest first, like `sleeps`. */
	readonly folders: readonly KnownFolder[];
	readonly sleeps: readonly Sleep[];
	readonly searches: readonly Coverage[];
};

export class MachineRecord {
	readonly #folder: HistoryFolder<Partial<MachineFacts>>;

	constructor(folder: HistoryFolder<Partial<MachineFacts>>) {
		this.#folder = folder;
	}

	read(): MachineFacts {
		return mergeFacts([...this.#folder.read(machineKey).values()]);
	}

	/** Replaces what is kept with what `change` makes of it, and returns that. */
	update(change: (facts: MachineFacts) => MachineFacts): MachineFacts {
		const before = this.#folder.read(machineKey);
		const known = mergeFacts([...before.values()]);
		const facts = mergeFacts([change(known)]);
		if (isDeepStrictEqual(facts, known)) return known;
		const label = {key: machineKey, lastAt: Date.now(), stamp: undefined, hasStretches: false};
		if (Object.values(facts).some(({length}) => length > 0)) this.#folder.add(label, facts);
		this.#folder.remove(before.keys());
		return facts;
	}
}

function mergeFacts(all: readonly Partial<MachineFacts>[]): MachineFacts {
	return {
		folders: mergeFolders(all.flatMap(({folders = []}) => folders)),
		sleeps: mergeSleeps(all.flatMap(({sleeps = []}) => sleeps)),
		searches: mergeCoverage(all.flatMap(({searches = []}) => searches)),
	};
}

/** A folder may pass from one repository to another and back, so only neighbours are joined. */
export function mergeFolders(folders: readonly KnownFolder[]): KnownFolder[] {
	const inOrder = folders.toSorted((a, b) => a.lastStart - b.lastStart);
	return [...groupBy(inOrder, ({folder}) => folder).values()].flatMap((own) =>
		own.filter(({project, tree}, index) => {
			const next = own[index + 1];
			return project !== next?.project || tree !== next.tree;
		}),
	);
}

/** Each open screen notes the same sleep, with slightly different times. */
export const mergeSleeps = (sleeps: readonly Sleep[]): Sleep[] =>
	joinOverlapping(sleeps.toSorted((a, b) => a.start - b.start));
