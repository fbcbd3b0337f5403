import type {Draft, Episodes, RowId} from '../crew/episodes.ts';
import {always} from '../crew/facts.ts';
import {lag} from './turn.ts';

export type Expectation<Note> = Draft<Note> & {
	readonly end: number;
	/** Once `end` has come, the episode is known to have been over since this earlier time. */
	readonly overSince?: number | undefined;
};

/** Why a forecast differs from the one before. */
export type Change = {
	/** The outcome of an episode that it no longer holds. */
	readonly outcome?: string | undefined;
	/** When the change really came, if it was learned later. */
	readonly since?: number | undefined;
	/** A process reported it. */
	readonly isReported?: boolean | undefined;
};

/**
 * Keeps one episode of a table in step with a forecast. Nearly every forecast is replaced by the
 * next event, so a row is written only when the episode changes after it has begun, or at `flush`.
 */
export class ExpectedEpisode<Note extends object> {
	readonly #table: Episodes<Note>;
	#expected: Expectation<Note> | undefined;
	/** When the episode first shows. */
	#begins = always;
	#row: RowId | undefined;
	/** The version that takes over at the end, where the episode has an `overSince`. */
	#hindsight: RowId | undefined;

	constructor(table: Episodes<Note>) {
		this.#table = table;
	}

	/** The episode's row, once it has been flushed. */
	get row(): RowId | undefined {
		return this.#row;
	}

	/** The forecast, if the episode is going on at that time. */
	openAt(at: number): Expectation<Note> | undefined {
		return at >= this.#begins && at < (this.#expected?.end ?? always) ? this.#expected : undefined;
	}

	hasEndedBy(at: number): boolean {
		return (this.#expected?.end ?? always) <= at;
	}

	/** A forecast with the same start is the same episode, even after a break. */
	set(at: number, next: Expectation<Note> | undefined, change: Change = {}): void {
		this.#settle(at);
		if (at <= this.#begins) this.withdraw(always);
		const current = this.#expected;
		if (current && next?.start === current.start && (next.from ?? at) <= at) {
			this.#amend(at, current, next);
			return;
		}
		if (current) this.#end(at, current, change);
		if (!next || next.end < at) return;
		this.flush();
		// A report takes a moment to read. That is not learning of it late, which the feed leaves out.
		const known = change.isReported && at - next.start < lag ? next.start : at;
		this.#begins = Math.max(known, next.from ?? next.start);
		this.#expected = next;
		this.#row = undefined;
		this.#hindsight = undefined;
	}

	/** From `at` on, it is as if the episode had never been. */
	withdraw(at: number): void {
		if (at > this.#begins) this.flush();
		this.#settle(at);
		if (this.#row !== undefined) this.#table.withdraw(this.#row, Math.max(at, this.#begins));
		this.#expected = undefined;
		this.#row = undefined;
	}

	flush(): void {
		const expected = this.#expected;
		if (!expected || this.#hindsight !== undefined) return;
		const {end, overSince = end} = expected;
		this.#row ??= this.#table.add({...expected, from: this.#begins});
		if (overSince >= end) return;
		// It comes an instant after the end, so that the end itself remains an event in the feed.
		this.#hindsight = this.#table.revise(this.#row, end + 1, {end: overSince});
	}

	/** Makes the version from hindsight the current one if its time has come, and else drops it. */
	#settle(at: number): void {
		const expected = this.#expected;
		if (expected?.overSince === undefined || expected.overSince >= expected.end) return;
		const hasCome = at > expected.end;
		if (hasCome) this.flush();
		const [row, hindsight] = [this.#row, this.#hindsight];
		this.#hindsight = undefined;
		if (row === undefined || hindsight === undefined) return;
		if (hasCome) {
			this.#row = hindsight;
			this.#expected = {...expected, end: expected.overSince};
		} else this.#table.undoRevision(row, hindsight);
	}

	#amend(at: number, current: Expectation<Note>, next: Expectation<Note>): void {
		if (current.end <= at && next.end <= at) return;
		// Nothing that has been shown as open can end in the past, except in hindsight.
		const amended = {...next, end: Math.max(at, next.end)};
		const isSameVersion =
			at <= current.end &&
			next.subject === current.subject &&
			hasSameFields(next.note, current.note);
		if (!isSameVersion) {
			this.#expected = {...current, overSince: undefined};
			this.flush();
			const changes = {...amended, from: undefined, outcome: next.outcome};
			this.#row = this.#table.revise(this.#row as RowId, at, changes);
		} else if (this.#row !== undefined) {
			this.#row = this.#table.setEnd(this.#row, at, amended.end, next.outcome);
		}
		this.#expected = amended;
	}

	#end(at: number, current: Expectation<Note>, {outcome, since = at}: Change): void {
		if (since <= current.start && since < at) this.withdraw(at);
		else if (at < current.end) {
			this.#amend(at, current, {...current, end: at, outcome, overSince: since});
		}
	}
}

function hasSameFields(a: object = {}, b: object = {}): boolean {
	const [first, second] = [a as Record<string, unknown>, b as Record<string, unknown>];
	return Object.keys({...a, ...b}).every((field) => first[field] === second[field]);
}
