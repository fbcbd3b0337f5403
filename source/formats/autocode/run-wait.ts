import {givenUpAfter} from '../../crew/alarms.ts';
import type {RowId} from '../../crew/episodes.ts';
import {detailsOf, type Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import type {AutocodeRow} from './rows.ts';
import {needOf} from './statuses.ts';

type Wait = {row: RowId; readonly status: string | undefined; questions: number};

/** A run's wait for a person. Only a change of status ends it: an answer may not be the last. */
export class RunWait {
	readonly #waits: Timeline['tables']['waits'];
	#wait: Wait | undefined;

	constructor(timeline: Timeline) {
		this.#waits = timeline.tables.waits;
	}

	update(row: AutocodeRow, status: string | undefined, subject: Subject): void {
		const waits = this.#waits;
		const {at} = row;
		if (this.#wait && this.#wait.status !== status) {
			waits.cutShort(this.#wait.row, at);
			this.#wait = undefined;
		}
		const counted = row.type === 'status' ? row.pulse?.questions : undefined;
		const questions = counted ?? this.#wait?.questions ?? 0;
		const need = needOf(status, questions);
		if (!need) return;
		const note = {
			...need,
			evidence: `the run's status is ${status}`,
			details: detailsOf({'Pending questions': questions || undefined}),
		};
		const end = at + givenUpAfter;
		const wait = this.#wait;
		if (!wait) {
			const draft = {subject, origin: row, kind: 'waiting', start: at, end, note};
			this.#wait = {row: waits.add(draft), status, questions};
			return;
		}
		wait.row = waits.setEnd(wait.row, at, end, undefined);
		if (questions !== wait.questions || waits.labelOf(wait.row).agent !== subject.agent) {
			wait.row = waits.revise(wait.row, at, {subject, note});
			wait.questions = questions;
		}
	}
}
