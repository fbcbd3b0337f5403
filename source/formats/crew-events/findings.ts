import type {Episodes, RowId} from '../../crew/episodes.ts';
import type {FindingNote, Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {getOrCreate} from '../../store/collections.ts';
import type {ReaderContext} from '../format.ts';
import {type EventRow, noteOf} from './events.ts';

/** The findings that a harness's own watchdog opens and closes. */
export class RecordedFindings {
	readonly #table: Episodes<FindingNote>;
	readonly #warn: ReaderContext['warn'];
	readonly #openByWork = new Map<string | undefined, Set<RowId>>();

	constructor(timeline: Timeline, warn: ReaderContext['warn']) {
		this.#table = timeline.tables.findings;
		this.#warn = warn;
	}

	/** A repeat opens no second finding, but may change the severity. */
	raise(row: EventRow, subject: Subject): void {
		const table = this.#table;
		const open = getOrCreate(this.#openByWork, row.work, () => new Set<RowId>());
		const note = {...noteOf(row), severity: row.severity};
		const [repeat] = this.#matching(open, row);
		if (repeat === undefined) {
			open.add(table.add({subject, origin: row, kind: row.kind ?? 'finding', start: row.at, note}));
		} else if (row.severity && row.severity !== table.note.get(repeat)?.severity) {
			open.delete(repeat);
			open.add(table.revise(repeat, row.at, {note}));
		}
	}

	/** Closes the findings that agree with the row in every field that it gives. */
	clear(row: EventRow): void {
		let isUsed = false;
		for (const work of row.work ? [row.work] : this.#openByWork.keys()) {
			const open = this.#openByWork.get(work) ?? new Set();
			for (const finding of this.#matching(open, row)) {
				this.#table.setEnd(finding, row.at, row.at, 'cleared');
				open.delete(finding);
				isUsed = true;
			}
			if (open.size === 0) this.#openByWork.delete(work);
		}
		if (!isUsed) this.#warn(row, 'no open finding has this agent, kind and work');
	}

	#matching(open: ReadonlySet<RowId>, {agent, kind}: EventRow): RowId[] {
		return [...open].filter((finding) => {
			const label = this.#table.labelOf(finding);
			return (!agent || label.agent === agent) && (!kind || label.kind === kind);
		});
	}
}
