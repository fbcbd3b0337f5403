// Writes an agent's forecasts to the timeline, as episodes.
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import {
	type Kinds,
	type MarkKind,
	type Note,
	type RunOutcome,
	type StallOutcome,
	type Subject,
	startOfTime,
	type TableName,
	type WorkOutcome,
} from '../../timeline/vocabulary.ts';
import type {Host} from '../delegations.ts';
import type {Row} from '../events.ts';
import {type Change, ExpectedEpisode, type Planned} from './expected-episode.ts';
import type {Forecast, RunEnd} from './forecast.ts';
import {recordSilence} from './silence.ts';

const workOutcomes: Readonly<Partial<Record<RunOutcome, WorkOutcome>>> = {
	finished: 'completed',
	lost: 'lost',
	'process gone': 'lost',
};

/** The episodes that follow an agent to the timeline of a harness that hosts it. */
type Incidents = {
	readonly wait: ExpectedEpisode<'waits'>;
	readonly yourTurn: ExpectedEpisode<'waits'>;
	readonly stall: ExpectedEpisode<'stalls'>;
	readonly hold: ExpectedEpisode<'cyber'>;
	readonly pause: ExpectedEpisode<'pauses'>;
};

const incidentsIn = ({tables}: Timeline): Incidents => ({
	wait: new ExpectedEpisode(tables.waits),
	yourTurn: new ExpectedEpisode(tables.waits),
	stall: new ExpectedEpisode(tables.stalls),
	hold: new ExpectedEpisode(tables.cyber),
	pause: new ExpectedEpisode(tables.pauses),
});

type Options = {
	/** A sub-agent's errand is a work item, which is open while it runs. */
	readonly hasErrand?: boolean | undefined;
	/** Its runs are not written, only their stalls and waits. */
	readonly isUnlisted?: boolean | undefined;
	readonly kind?: Kinds['runs'] | undefined;
	readonly note?: Note | undefined;
};

export class Recorder {
	/** The agent, its sprint and its work, in its own project's timeline. */
	ownSubject: Subject;
	/** The title of a sub-agent's errand. */
	title: string | undefined;
	/** A harness that logs the same run, and lists it under its own role and task. */
	host: Host | undefined;
	runStart: Row | undefined;
	readonly #ownTimeline: Timeline;
	#incidents: Incidents;
	#run: ExpectedEpisode<'runs'> | undefined;
	readonly #options: Options;
	readonly #errand: ExpectedEpisode<'work'> | undefined;
	#errandStart: Row | undefined;
	#hostedEnd: RunEnd | undefined;

	constructor(timeline: Timeline, subject: Subject, options: Options) {
		this.#options = options;
		this.#ownTimeline = timeline;
		this.ownSubject = subject;
		this.#incidents = incidentsIn(timeline);
		if (options.hasErrand) this.#errand = new ExpectedEpisode(timeline.tables.work);
	}

	get timeline(): Timeline {
		return this.host?.timeline ?? this.#ownTimeline;
	}

	/** The latest run's row, once it has been flushed. */
	get runRow(): RowId | undefined {
		return this.#run?.row;
	}

	isStalled(at: number): boolean {
		return this.#incidents.stall.openAt(at) !== undefined;
	}

	/** From `at` on, the latest run and its incidents belong to another subject. */
	relabel(at: number, subject: Subject): void {
		this.ownSubject = subject;
		for (const episode of [this.#run, ...Object.values(this.#incidents)])
			episode?.move(at, subject);
	}

	withdrawStall(at: number): void {
		this.#incidents.stall.withdraw(at);
	}

	subject(): Subject {
		return this.host?.subject() ?? this.ownSubject;
	}

	/** Ends the current run, if it is still going, and makes the next forecast a new one. */
	beginRun(at: number, start: Row): void {
		const open = this.#run?.openAt(at);
		if (open) this.#recordRun(at, {end: at, outcome: 'finished', actualEnd: open.actualEnd});
		this.#run?.flush();
		if (!this.#options.isUnlisted) this.#run = new ExpectedEpisode(this.#ownTimeline.tables.runs);
		this.runStart = start;
		this.#errandStart ??= start;
	}

	/** `stallOutcome` is for a stall that the forecast no longer holds. */
	record(at: number, forecast: Forecast, change: Change, stallOutcome: StallOutcome): void {
		const {wait, yourTurn, stall, hold, pause} = this.#incidents;
		const subject = this.subject();
		if (this.host) this.#tellHost(at, this.host, forecast.run);
		else this.#recordRun(at, forecast.run);
		if (isOtherEvidence(wait.openAt(at), forecast.wait, at)) wait.withdraw(at);
		wait.set(at, subject, forecast.wait, change);
		stall.set(at, subject, forecast.stall, change, stallOutcome);
		hold.set(at, subject, forecast.hold);
		pause.set(at, subject, forecast.pause);
		yourTurn.set(at, forecast.yourTurn ? withoutWork(subject) : subject, forecast.yourTurn, change);
	}

	recordSilence(lostAt: number, row: Row): void {
		recordSilence(this.timeline, this.subject(), lostAt, row);
	}

	mark(row: Row, kind: MarkKind, text: string): RowId {
		const draft = {subject: this.subject(), origin: row, kind, note: {text}};
		return this.timeline.tables.marks.addPoint(row.at, draft);
	}

	flush(): void {
		const {wait, yourTurn, stall, hold, pause} = this.#incidents;
		for (const episode of [this.#run, this.#errand, wait, yourTurn, stall, hold, pause])
			episode?.flush();
		const errand = this.#errand?.row;
		if (errand !== undefined) this.#ownTimeline.workIds.set(`${this.ownSubject.work}`, errand);
	}

	/** Hands the agent over to a harness: views from `at` on list it, and its incidents, only there. */
	moveTo(at: number, host: Host): void {
		const {tables, agents} = this.#ownTimeline;
		const agent = this.ownSubject.agent as string;
		const history = agents.get(agent);
		this.flush();
		for (const episode of Object.values(this.#incidents)) {
			if (!episode.hasEndedBy(at)) episode.withdraw(at);
		}
		this.#run?.withdraw(at);
		this.#errand?.withdraw(at);
		if (history) history.until = at;
		const selection = {at, since: history?.since ?? startOfTime, agents: new Set([agent])};
		const rowsOf = (name: TableName): RowId[] => this.#ownTimeline.index(name).started(selection);
		for (const row of history ? rowsOf('runs') : []) tables.runs.withdraw(row, at);
		for (const name of ['stalls', 'waits', 'pauses', 'calls', 'findings', 'marks'] as const) {
			for (const row of history ? rowsOf(name) : []) {
				const episode = {...tables[name].read(row), subject: host.subject(), from: at};
				(host.timeline.tables[name] as Episodes).add(episode);
				tables[name].withdraw(row, at);
			}
		}
		this.host = host;
		this.#incidents = incidentsIn(host.timeline);
	}

	#recordRun(at: number, run: RunEnd): void {
		const {end, outcome} = run;
		const subject = this.ownSubject;
		const [origin, first] = [this.runStart, this.#errandStart];
		if (!origin || !first) return;
		// A run that its process opened, as for a compaction, did not end with the turn before it.
		const actualEnd = (run.actualEnd ?? end) < origin.at ? undefined : run.actualEnd;
		this.#run?.set(at, subject, {
			origin,
			start: origin.at,
			end,
			outcome,
			actualEnd,
			kind: this.#options.kind,
			note: this.#options.note,
		});
		this.#errand?.set(at, subject, {
			origin: first,
			start: first.at,
			end,
			outcome: workOutcomes[outcome] ?? 'cancelled',
			actualEnd,
			note: {title: this.title},
		});
	}

	/** A harness has one run for a spawn, however often the agent is resumed. */
	#tellHost(at: number, host: Host, run: RunEnd): void {
		const told = this.#hostedEnd;
		if (run.end === told?.end && run.outcome === told.outcome) return;
		this.#hostedEnd = run;
		if (run.end > at || host.isRunning(at)) host.setEnd(at, Math.max(at, run.end), run.outcome);
	}
}

const withoutWork = (subject: Subject): Subject =>
	subject.work === undefined ? subject : {agent: subject.agent, sprint: subject.sprint};

/**
 * The log and the process may date one need differently, and then the later version replaces the
 * earlier. Only two reports are two needs. alerts/needs.ts takes a replaced wait for the same need.
 */
function isOtherEvidence(
	open: Planned<'waits'> | undefined,
	next: Planned<'waits'> | undefined,
	at: number,
): boolean {
	if (!open || !next || next.start === open.start || next.start > at) return false;
	return open.note?.provenance === 'derived' || next.note?.provenance === 'derived';
}
