import type {Draft, Episodes, RowId} from '../../timeline/episodes.ts';
import {
	type Outcomes,
	type Subject,
	startOfTime,
	type TableName,
} from '../../timeline/vocabulary.ts';
import {lag} from './turn.ts';

/** An episode as it is forecast, less who it belongs to. */
export type Planned<Name extends TableName> = Omit<Draft<Name>, 'subject'> & {
	readonly end: number;
	/** Once `end` has come, the episode is known to have been over since this earlier time. */
	readonly actualEnd?: number | undefined;
};

/** What is known of why a forecast differs from the one before. */
export type Change = {
	/** When the change really came, if it was learned later. */
	readonly since?: number | undefined;
	/** A process reported it. */
	readonly isReported?: boolean | undefined;
};

export const noChange: Change = {};

/**
 * Keeps one episode of a table in step with a forecast. Nearly every forecast is replaced by the
 * next event, so a row is written only when the episode changes after it has begun, or at `flush`.
 *
 * An example: a last text at 10:00, after which the model has a minute to write more.
 *
 * - The run is planned with `end` 10:01 and `actualEnd` 10:00. Views up to 10:01 show it open.
 *   Later views show that it ended at 10:00.
 * - "Your turn" is planned with `start` 10:00 and `from` 10:01, so it first shows at 10:01.
 * - If a call comes at 10:00:30, `set` replaces both plans, and neither leaves a trace.
 */
export class ExpectedEpisode<Name extends TableName> {
	readonly #table: Episodes<Name>;
	#planned: Planned<Name> | undefined;
	#subject: Subject = {};
	/** When the episode first shows. */
	#visibleFrom = startOfTime;
	#row: RowId | undefined;
	/** The version that takes over at the end, where the episode has an `actualEnd`. */
	#hindsight: RowId | undefined;

	constructor(table: Episodes<Name>) {
		this.#table = table;
	}

	/** The episode's row, once it has been flushed. */
	get row(): RowId | undefined {
		return this.#row;
	}

	/** The forecast, if the episode is going on at that time. */
	openAt(at: number): Planned<Name> | undefined {
		return at >= this.#visibleFrom && !this.hasEndedBy(at) ? this.#planned : undefined;
	}

	hasEndedBy(at: number): boolean {
		return (this.#planned?.end ?? startOfTime) <= at;
	}

	/**
	 * A forecast with the same start is the same episode, even after a break. Any other ends the
	 * current one, with `outcome`.
	 */
	set(
		at: number,
		subject: Subject,
		next: Planned<Name> | undefined,
		change = noChange,
		outcome: Outcomes[Name] | undefined = undefined,
	): void {
		if (!next && !this.#planned) return;
		this.#settle(at);
		if (at <= this.#visibleFrom) this.withdraw(at);
		const current = this.#planned;
		if (current && next?.start === current.start && (next.from ?? at) <= at) {
			this.#amend(at, subject, current, next);
			return;
		}
		if (current) this.#end(at, current, change.since ?? at, outcome);
		if (!next || next.end < at) return;
		this.flush();
		// The feed lists only the starts that were known at the time, so a report that is read within
		// a moment of the change counts as known from the change.
		const known = change.isReported && at - next.start < lag ? next.start : at;
		this.#visibleFrom = Math.max(known, next.from ?? next.start);
		this.#planned = next;
		this.#subject = subject;
		this.#row = undefined;
		this.#hindsight = undefined;
	}

	/** From `at` on, it is as if the episode had never been. */
	withdraw(at: number): void {
		if (at > this.#visibleFrom) this.flush();
		this.#settle(at);
		if (this.#row !== undefined) this.#table.withdraw(this.#row, Math.max(at, this.#visibleFrom));
		this.#planned = undefined;
		this.#row = undefined;
	}

	/** From `at` on, it belongs to another subject, even if it is over. */
	move(at: number, subject: Subject): void {
		if (!this.#planned) return;
		if (at > this.#visibleFrom) this.flush();
		this.#subject = subject;
		if (this.#row !== undefined) this.#row = this.#table.revise(this.#row, at, {subject});
	}

	flush(): void {
		const planned = this.#planned;
		if (!planned || this.#hindsight !== undefined) return;
		const {end, actualEnd = end} = planned;
		const row = this.#write(planned);
		// It comes an instant after the end, so that the end itself remains an event in the feed.
		if (actualEnd < end) this.#hindsight = this.#table.revise(row, end + 1, {end: actualEnd});
	}

	#write(planned: Planned<Name>): RowId {
		const {origin, start, end, kind, outcome, note} = planned;
		const [subject, from] = [this.#subject, this.#visibleFrom];
		// Spelled out, since a spread here costs a second on a million rows.
		this.#row ??= this.#table.add({subject, origin, start, end, from, kind, outcome, note});
		return this.#row;
	}

	/** Makes the version from hindsight the current one if its time has come, and else drops it. */
	#settle(at: number): void {
		const planned = this.#planned;
		if (planned?.actualEnd === undefined || planned.actualEnd >= planned.end) return;
		const hasCome = at > planned.end;
		if (hasCome) this.flush();
		const [row, hindsight] = [this.#row, this.#hindsight];
		this.#hindsight = undefined;
		if (row === undefined || hindsight === undefined) return;
		if (hasCome) {
			this.#row = hindsight;
			this.#planned = {...planned, end: planned.actualEnd};
		} else this.#table.undoRevision(row, hindsight);
	}

	#amend(at: number, subject: Subject, current: Planned<Name>, wanted: Planned<Name>): void {
		if (current.end <= at && wanted.end <= at) return;
		// What has been shown as open can end in the past only in hindsight.
		const next = wanted.end < at ? {...wanted, end: at} : wanted;
		const {end, outcome, note} = next;
		// Only its future changes, which needs no new version.
		if (at <= current.end && subject === this.#subject && hasSameFields(note, current.note)) {
			if (this.#row !== undefined) this.#row = this.#table.setEnd(this.#row, at, end, outcome);
		} else {
			const changes = {subject, origin: next.origin, end, outcome, note};
			this.#row = this.#table.revise(this.#write(current), at, changes);
		}
		this.#planned = next;
		this.#subject = subject;
	}

	#end(
		at: number,
		current: Planned<Name>,
		since: number,
		outcome: Outcomes[Name] | undefined,
	): void {
		if (since <= current.start && since < at) this.withdraw(at);
		else if (at < current.end) {
			this.#amend(at, this.#subject, current, {...current, end: at, outcome, actualEnd: since});
		}
	}
}

function hasSameFields(a: object | undefined, b: object | undefined): boolean {
	if (a === b) return true;
	const [first = {}, second = {}] = [a, b] as (Record<string, unknown> | undefined)[];
	const fields = [...Object.keys(first), ...Object.keys(second)];
	return fields.every((field) => first[field] === second[field]);
}
