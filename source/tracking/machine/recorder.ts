// Keeps an agent's episodes in step with its forecasts.

import type {Episode} from '../../timeline/episode.ts';
import type {RowId} from '../../timeline/episodes.ts';
import type {Tables} from '../../timeline/timeline-writer.ts';
import type {
	Kinds,
	MarkKind,
	Note,
	RunOutcome,
	StallOutcome,
	Subject,
	TableName,
	WorkOutcome,
} from '../../timeline/vocabulary.ts';
import {givenUpAfter, startOfTime} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import type {Planned} from './expected-episode.ts';
import {ExpectedEpisode} from './expected-episode.ts';
import type {Forecast, RunEnd} from './forecast.ts';
import {isStop} from './forecast.ts';

const workOutcomes: Readonly<Partial<Record<RunOutcome, WorkOutcome>>> = {
	finished: 'completed',
	lost: 'lost',
	'process gone': 'lost',
};

/** The table of each kind of episode. An *errand* is the work item that a sub-agent's runs are on. */
const tableOf = {
	run: 'runs',
	errand: 'work',
	wait: 'waits',
	yourTurn: 'waits',
	stall: 'stalls',
	hold: 'cyber',
	pause: 'pauses',
} as const;

type Kind = keyof typeof tableOf;
type Latest = {[Each in Kind]?: ExpectedEpisode<(typeof tableOf)[Each]>};

/** What a row means for the episodes that it ends. */
export type Cause = {
	/** It tells what the agent did. A process that is merely seen to be there, or gone, does not. */
	readonly isEvidence: boolean;
	/** When the change really came, if it was learned later. */
	readonly since: number | undefined;
	readonly stallOutcome: StallOutcome;
};

/** Takes the episodes that are not written yet. */
export type DueList = (table: TableName, episode: Episode) => void;

type Options = {
	readonly hasErrand?: boolean | undefined;
	/** Its runs are not written, only their stalls and waits. */
	readonly isUnlisted?: boolean | undefined;
	readonly kind?: Kinds['runs'] | undefined;
	readonly note?: Note | undefined;
};

export class Recorder {
	readonly tables: Tables;
	/** The agent, its sprint and its work. */
	subject: Subject;
	/** The title of a sub-agent's errand. */
	title: string | undefined;
	private readonly options: Options;
	private readonly latest: Latest = {};
	private runStart: LogRow | undefined;
	private errandStart: LogRow | undefined;
	/** The start of the latest wait that a process has reported. */
	private reportedStart: number | undefined;
	/** Up to this time its session has counted a prompt of this agent's as its own. */
	private sharedUntil = startOfTime;

	constructor(tables: Tables, subject: Subject, options: Options) {
		this.tables = tables;
		this.subject = subject;
		this.options = options;
	}

	isStalled(at: number): boolean {
		return this.latest.stall?.openAt(at) !== undefined;
	}

	/** From `at` on, the latest run and its incidents belong to another subject. */
	relabel(at: number, subject: Subject): void {
		this.subject = subject;
		for (const episode of Object.values(this.latest)) episode.move(at, subject);
	}

	/** Ends the current run, if it is still going, and makes the next forecast a new one. */
	beginRun(at: number, start: LogRow): void {
		const {run, wait, yourTurn} = this.latest;
		const open = run?.openAt(at);
		if (open) this.recordRun(at, {end: at, outcome: 'finished', actualEnd: open.actualEnd});
		if (run) run.settledAt = at;
		run?.write();
		// The turn before is over, even if the model might still have written more.
		wait?.confirm();
		yourTurn?.confirm();
		this.runStart = start;
		this.errandStart ??= this.runStart;
	}

	record(at: number, forecast: Forecast, {isEvidence, since, stallOutcome}: Cause): void {
		const {subject, latest} = this;
		const {stall, hold, pause, yourTurn} = forecast;
		const wait = forecast.wait && this.continuingReported(at, forecast.wait);
		// The row settles both the episodes that it replaces and, below, those that it begins.
		if (isEvidence) this.settle(at);
		this.prepare(forecast);
		this.recordRun(at, forecast.run);
		if (isSameNeedRedated(latest.wait?.openAt(at), wait, at)) latest.wait?.drop();
		latest.wait?.set(at, subject, wait, since);
		// The silence was no stall from the time at which a wait turns out to have begun.
		const stallEndsAt = Math.min(since ?? at, wait?.start ?? at);
		latest.stall?.set(at, subject, stall, stallEndsAt, stallOutcome);
		latest.hold?.set(at, subject, hold);
		latest.pause?.set(at, subject, pause);
		latest.yourTurn?.set(at, withoutWork(subject), yourTurn, since);
		if (isEvidence) this.settle(at);
	}

	mark(row: LogRow, kind: MarkKind, text: string): RowId {
		const draft = {subject: this.subject, origin: row, kind, note: {text}};
		return this.tables.marks.addPoint(row.at, draft);
	}

	/** Writes the wait and the stall that are over, so that a correction can find them. */
	writeEnded(at: number): void {
		this.latest.wait?.writeIfOver(at);
		this.latest.stall?.writeIfOver(at);
	}

	/** No more forecasts will come. Returns the row of the latest run. */
	close(): RowId | undefined {
		const row = this.latest.run?.write();
		for (const episode of Object.values(this.latest)) episode.write();
		return row;
	}

	listDue(add: DueList): void {
		for (const [kind, episode] of Object.entries(this.latest)) {
			for (const version of episode.versions()) add(tableOf[kind as Kind], version);
		}
	}

	/** Once its process is no longer watched, the log may go on to tell of the same prompt. */
	private continuingReported(at: number, wait: Planned<'waits'>): Planned<'waits'> {
		if (wait.note?.isReported) {
			this.reportedStart = wait.start;
			return wait;
		}
		const open = this.latest.wait?.openAt(at);
		if (open?.note?.sharedWith) this.sharedUntil = at;
		const {start, note} = wait;
		if ((note?.askedAt ?? start) < this.sharedUntil && !isStop(wait)) {
			const askedAt = this.sharedUntil;
			return {...wait, start: Math.max(start, askedAt), note: {...note, askedAt}};
		}
		const isSame = open?.start === this.reportedStart && (note?.askedAt ?? start) < at;
		if (!open || !isSame || isStop(wait)) return wait;
		return {...wait, start: open.start, note: {...note, askedAt: undefined}};
	}

	/** An errand is never settled, because work is shown as it was known at the time. */
	private settle(at: number): void {
		const {run, wait, yourTurn} = this.latest;
		if (run) run.settledAt = at;
		if (wait) wait.settledAt = at;
		if (yourTurn) yourTurn.settledAt = at;
	}

	/** Most runs never wait or stall, so each episode is made when it is first forecast. */
	private prepare({wait, stall, hold, pause, yourTurn}: Forecast): void {
		const {latest, tables, options} = this;
		if (!options.isUnlisted) latest.run ??= new ExpectedEpisode(tables.runs);
		if (options.hasErrand) latest.errand ??= new ExpectedEpisode(tables.work);
		if (wait) latest.wait ??= new ExpectedEpisode(tables.waits);
		if (stall) latest.stall ??= new ExpectedEpisode(tables.stalls);
		if (hold) latest.hold ??= new ExpectedEpisode(tables.cyber);
		if (pause) latest.pause ??= new ExpectedEpisode(tables.pauses);
		if (yourTurn) latest.yourTurn ??= new ExpectedEpisode(tables.waits);
	}

	private recordRun(at: number, run: RunEnd): void {
		const {end, outcome} = run;
		const {subject, runStart: origin, errandStart: first} = this;
		const {kind, note} = this.options;
		if (!origin || !first) return;
		// A run that its process opened, as for a compaction, did not end with the turn before it.
		const actualEnd = (run.actualEnd ?? end) < origin.at ? undefined : run.actualEnd;
		const planned = {origin, start: origin.at, end, outcome, actualEnd, kind, note};
		this.latest.run?.set(at, subject, planned);
		this.latest.errand?.set(at, subject, {
			origin: first,
			start: first.at,
			end,
			outcome: workOutcomes[outcome] ?? 'cancelled',
			actualEnd,
			note: {title: this.title},
		});
	}
}

/** A run that was given up at `lostAt` is heard from again in `row`. Its silence was no work. */
export function recordSilence(
	{pauses}: Tables,
	subject: Subject,
	lostAt: number,
	row: LogRow,
): void {
	const [start, end] = [lostAt - givenUpAfter, row.at];
	pauses.add({subject, origin: row, kind: 'silence', start, end, from: end});
}

const withoutWork = (subject: Subject): Subject =>
	subject.work === undefined ? subject : {agent: subject.agent, sprint: subject.sprint};

/**
 * The log and the process may date one need differently, and then the later version replaces the
 * earlier. Only two reports are two needs. alerts/needs.ts takes a replaced wait for the same need.
 */
function isSameNeedRedated(
	open: Planned<'waits'> | undefined,
	next: Planned<'waits'> | undefined,
	at: number,
): boolean {
	if (!open || !next || next.start === open.start || next.start > at) return false;
	if (open.note?.sharedWith && !next.note?.isReported) return false;
	// A question and a failure are two needs, even if one follows on the other.
	if (isStop(next) !== isStop(open) && !open.note?.isInferred) return false;
	return open.note?.provenance === 'derived' || next.note?.provenance === 'derived';
}
