// What a run shares with its parallel Builders. They copy its events, and it copies their stages.

import type {Rules} from '../../sentinel/rules.ts';
import type {Digest} from '../../store/digest.ts';
import type {WorkNote} from '../../timeline/vocabulary.ts';
import {slugOf} from './names.ts';
import type {AutocodeRow} from './rows.ts';

export type Item = {
	readonly id: string;
	milestone?: string | undefined;
	producer?: string | undefined;
	reviewer?: string | undefined;
	note?: WorkNote;
	/** A parallel Builder has it, and says how it stands while the parent only waits for that. */
	hasBuilder?: boolean;
	/** It is the parent's current task, and so outlasts its Builder. */
	isParents?: boolean;
};

export class Sprint {
	readonly id: string;
	readonly title: string | undefined;
	/** What the titles of its work begin with, if work has titles. */
	readonly workTitle: string | undefined;
	readonly tasks = new Map<string, Item>();
	readonly #events = new Set<Digest>();
	/** Counts the starts and finishes of Builders' stages that the parent has yet to copy. */
	readonly #uncopied = new Map<string, number>();

	constructor(id: string, {withoutTitles}: Rules) {
		this.id = id;
		this.title = withoutTitles ? undefined : slugOf(id)?.replaceAll('-', ' ');
		this.workTitle = withoutTitles ? undefined : (this.title ?? 'Autocode run');
	}

	/** False for a copy. `autocode events` also prints the whole list every time. */
	isNew(row: AutocodeRow, isBuilder: boolean): boolean {
		if (row.type === 'event') {
			const isNew = !this.#events.has(row.identity);
			this.#events.add(row.identity);
			return isNew;
		}
		if ((row.type !== 'start' && row.type !== 'finish') || row.witness !== 'activity') return true;
		const mark = row.startedAt ?? (row.type === 'finish' ? [row.duration, row.tokens] : row.at);
		const key = JSON.stringify([row.type, row.stage, mark]);
		const count = this.#uncopied.get(key) ?? 0;
		if (!isBuilder && count === 0) return true;
		this.#uncopied.set(key, count + (isBuilder ? 1 : -1));
		return isBuilder;
	}
}
