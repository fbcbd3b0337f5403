// The findings that a crew's own watchdog reports.

import {getOrCreate} from '../../store/maps.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import type {FindingNote, Subject, WorkId} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../../tracking/events.ts';
import type {EventRow} from './events.ts';

export class Watchdog {
	readonly #table: Episodes<'findings'>;
	/** The open findings, by work item. */
	readonly #reported = new Map<WorkId | undefined, Set<RowId>>();

	constructor(table: Episodes<'findings'>) {
		this.#table = table;
	}

	/** A repeat opens no second finding, but may change the severity. */
	report(row: LogRow, subject: Subject, kind: string | undefined, note: FindingNote): void {
		const table = this.#table;
		const open = getOrCreate(this.#reported, subject.work, () => new Set<RowId>());
		const [repeat] = this.#matching(open, subject.agent, kind);
		if (repeat === undefined) {
			open.add(table.add({subject, origin: row, kind: kind ?? 'finding', start: row.at, note}));
		} else if (note.severity && note.severity !== table.read(repeat).note?.severity) {
			open.delete(repeat);
			open.add(table.revise(repeat, row.at, {note}));
		}
	}

	/** Closes those that agree with the row in every field that it gives. Returns whether any did. */
	clear({at, agent, kind, work: named}: EventRow): boolean {
		let isUsed = false;
		for (const work of named ? [named] : this.#reported.keys()) {
			const open = this.#reported.get(work) ?? new Set();
			for (const finding of this.#matching(open, agent, kind)) {
				this.#table.setEnd(finding, at, at, 'cleared');
				open.delete(finding);
				isUsed = true;
			}
			if (open.size === 0) this.#reported.delete(work);
		}
		return isUsed;
	}

	#matching(
		open: ReadonlySet<RowId>,
		agent: string | undefined,
		kind: string | undefined,
	): RowId[] {
		return [...open].filter((finding) => {
			const {subject, kind: own} = this.#table.read(finding);
			return (!agent || subject.agent === agent) && (!kind || own === kind);
		});
	}
}
