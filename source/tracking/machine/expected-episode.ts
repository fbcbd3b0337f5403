import {isDeepStrictEqual} from 'node:util';
import type {Draft, Episode} from '../../timeline/episode.ts';
import {episodeOf} from '../../timeline/episode.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import type {Outcomes, Subject, TableName, WaitNote} from '../../timeline/vocabulary.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';

/** An episode as it is forecast, less who it belongs to. */
export type Planned<Name extends TableName> = Omit<Draft<Name>, 'subject'> & {
	readonly end: number;
	/** Once `end` has come, the episode is known to have been over since this earlier time. */
	readonly actualEnd?: number | undefined;
};

/**
 * An agent's latest run, wait or stall. It is written to its table only when the next one begins.
 * Until then `versions` says what is due if no other row comes.
 *
 * An example: a last text at 10:00, after which the model has a minute to write more. The run is
 * planned with `end` 10:01 and `actualEnd` 10:00, and "your turn" with `start` 10:00 and `from` 10:01.
 *
 * - With no later line, a view of 10:00:30 shows the run, and one of 10:01 shows "your turn".
 * - A call at 10:00:30 replaces both plans, and neither leaves a trace.
 * - A prompt at 10:05 *settles* them: every view from 10:00 on then shows "your turn".
 */
export class ExpectedEpisode<Name extends TableName> {
	/** The time of the latest row that told what the agent did. */
	settledAt = startOfTime;
	private readonly table: Episodes<Name>;
	private planned: Planned<Name> | undefined;
	private subject: Subject = {};
	/** When it shows, as long as it is not settled. */
	private dueAt = startOfTime;
	private plannedAt = startOfTime;
	/** When the episode before it ended. No view shows both. */
	private notBefore = startOfTime;
	/** The versions that earlier views show: it then had another subject or note, or had lapsed. */
	private earlier: readonly Episode<Name>[] = none;

	constructor(table: Episodes<Name>) {
		this.table = table;
	}

	/** The forecast, if the episode is going on at that time. */
	openAt(at: number): Planned<Name> | undefined {
		return at >= this.dueAt && at < (this.planned?.end ?? at) ? this.planned : undefined;
	}

	/**
	 * A forecast with the same start is the same episode, even after a break. Any other ends the
	 * current one, with `outcome`. `since` is when that really happened, if it was learned later.
	 */
	set(
		at: number,
		subject: Subject,
		next: Planned<Name> | undefined,
		since = at,
		outcome: Outcomes[Name] | undefined = undefined,
	): void {
		// What never came due, or was planned in this same instant, leaves no trace.
		if (at <= this.dueAt || at <= this.plannedAt) this.drop();
		const current = this.planned;
		if (current && next?.start === current.start && (next.from ?? at) <= at) {
			this.amend(at, subject, current, next);
			return;
		}
		// If it turns out to have been over before it began, it never was.
		if (current && since <= current.start && since < at) this.drop();
		else if (current && at < current.end) this.end(current, since, outcome);
		if (!next || next.end < at) return;
		this.write();
		this.planned = next;
		this.plannedAt = at;
		this.subject = subject;
		this.dueAt = next.from ?? next.start;
	}

	/** What it was waiting to be sure of is certain. */
	confirm(): void {
		if (this.planned) this.dueAt = this.planned.start;
	}

	/** From `at` on, it belongs to another subject. */
	move(at: number, subject: Subject): void {
		if (this.planned && subject !== this.subject)
			this.keepVersionUntil(at, {...this.planned, end: endOfTime});
		this.subject = subject;
	}

	/** It is as if the episode had never been. */
	drop(): void {
		this.planned = undefined;
		this.earlier = none;
	}

	/** Writes it if it is over, so that a correction can find it in the table. */
	writeIfOver(at: number): void {
		if (this.planned && this.planned.end <= at) this.write();
	}

	/** Writes it as it stands. Returns the row of its last version. */
	write(): RowId | undefined {
		let row: RowId | undefined;
		for (const version of this.versions()) {
			row = this.table.push(version);
			this.notBefore = version.end;
		}
		this.drop();
		return row;
	}

	versions(): readonly Episode<Name>[] {
		const {planned, settledAt} = this;
		if (!planned) return none;
		const {actualEnd = planned.end} = planned;
		const end = settledAt >= planned.end ? actualEnd : planned.end;
		// A wait that was guessed starts when its call is overdue, and was one from the call.
		const began = (planned.note as WaitNote | undefined)?.askedAt ?? planned.start;
		const first = Math.max(this.notBefore, settledAt > this.dueAt ? began : this.dueAt);
		const earlier = this.earlier.map((version, index) => ({
			...version,
			from: index === 0 ? first : version.from,
			end: Math.min(version.end, end),
		}));
		const last = this.versionOf(planned, earlier.at(-1)?.until ?? first, end);
		if (actualEnd >= end) return [...earlier, last];
		// It comes an instant after the end, so that the end itself remains an event in the feed.
		const ended = this.versionOf(planned, end + 1, actualEnd);
		return [...earlier, {...last, until: ended.from}, ended];
	}

	private end(current: Planned<Name>, end: number, outcome: Outcomes[Name] | undefined): void {
		this.planned = {...current, end, outcome};
		// A wait was not for the work that its answer begins.
		const last = this.earlier.at(-1);
		if (current.kind === 'waiting' && last?.until === end) this.subject = last.subject;
	}

	private amend(at: number, subject: Subject, current: Planned<Name>, next: Planned<Name>): void {
		if (current.end <= at && next.end <= at) return;
		const hasLapsed = current.end < at && this.staysLapsed(current);
		if (hasLapsed || (at > this.dueAt && !isDeepStrictEqual(current.note, next.note)))
			this.keepVersionUntil(at, hasLapsed ? current : {...current, end: endOfTime});
		this.move(at, subject);
		this.planned = next.end < at ? {...next, end: at} : next;
	}

	/**
	 * An episode that comes back was going on all along, but for three kinds. A run that was given up
	 * did no work meanwhile. A process that is seen now says nothing of an earlier "your turn". And no
	 * view shows a later change to work.
	 */
	private staysLapsed({kind, outcome}: Planned<Name>): boolean {
		const isNeverSettled = this.settledAt === startOfTime;
		return kind === 'your_turn' || (kind !== 'waiting' && outcome === 'lost') || isNeverSettled;
	}

	private keepVersionUntil(until: number, planned: Planned<Name>): void {
		const from = this.earlier.at(-1)?.until ?? this.dueAt;
		if (from >= until) return;
		this.earlier = [...this.earlier, {...this.versionOf(planned, from, planned.end), until}];
	}

	private versionOf(planned: Planned<Name>, from: number, end: number): Episode<Name> {
		const {origin, start, kind, outcome} = planned;
		// A wait that is dated before the end of the one before counts only from there.
		const isCutShort = kind === 'waiting' && start < this.notBefore;
		const note = isCutShort ? {...planned.note, askedAt: this.notBefore} : planned.note;
		return episodeOf({
			subject: this.subject,
			origin,
			start,
			end,
			from,
			kind,
			outcome,
			note,
		} as Draft<Name>);
	}
}

const none: readonly never[] = [];
