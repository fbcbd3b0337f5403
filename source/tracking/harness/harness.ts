// The entrance for one harness in one project: hands each event to the part that it concerns.
import type {Episodes, RowId} from '../../crew/episodes.ts';
import type {Capability, Origin, WorkId} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import type {Rules} from '../../sentinel/rules.ts';
import type {Delegate, Delegations} from '../delegations.ts';
import type {Row} from '../events.ts';
import {Work, type WorkQueries} from '../work.ts';
import {Commissions} from './commissions.ts';
import type {AgentStated, HarnessEvent, RecordStated, RunId, WholeEpisode} from './events.ts';
import {HarnessFindings} from './findings.ts';
import {Messages} from './messages.ts';
import {type RunQueries, Runs} from './runs.ts';

export type HarnessContext = {
	readonly rules: Rules;
	readonly delegations: Delegations;
	/** Reports a row that is valid but probably not meant. Only `check` shows it. */
	warn(origin: Origin, cause: string): void;
};

/** How a harness that runs inside a coding agent ties its runs to that agent's sub-agents. */
export type Delegator = {
	runOf(delegate: Delegate): RunId | undefined;
	/** The transcript has changed when the run ends. */
	onEnd(run: RunId, row: Row, delegate: Delegate): void;
};

export class Harness {
	readonly #timeline: Timeline;
	readonly #context: HarnessContext;
	readonly #runs: Runs;
	readonly #work: Work;
	readonly #commissions: Commissions;
	readonly #messages: Messages;
	readonly #findings: HarnessFindings;
	readonly #usageByKey = new Map<string, RowId>();

	constructor(timeline: Timeline, context: HarnessContext) {
		this.#timeline = timeline;
		this.#context = context;
		this.#runs = new Runs(timeline);
		this.#work = new Work(timeline, this.#runs);
		this.#commissions = new Commissions(this.#runs, this.#work, context.rules);
		this.#messages = new Messages(timeline, this.#commissions, this.#work);
		this.#findings = new HarnessFindings(timeline, context.rules, context.delegations);
	}

	get runs(): RunQueries {
		return this.#runs;
	}

	get work(): WorkQueries {
		return this.#work;
	}

	/** Ids count up from zero. */
	newRun(): RunId {
		return this.#runs.newRun();
	}

	newUnnamedWork(): WorkId {
		return this.#work.newUnnamed();
	}

	/** Whether a transcript tells of the session, its own agent and all its tokens. */
	isCovered(session: string | undefined): boolean {
		return this.#context.delegations.coverOf(session) !== undefined;
	}

	/** From then on the source records these, so that none of them means zero and not "unknown". */
	declare(capabilities: readonly Capability[], from: number | undefined): void {
		this.#timeline.startRecording(capabilities, from);
	}

	/** The sprint of a run that the agent had going at that time. */
	sprintAt(agent: string, at: number): string | undefined {
		this.flush();
		const [run] = this.#timeline.index('runs').open({at, since: at, agents: new Set([agent])});
		return run === undefined ? undefined : this.#timeline.tables.runs.sprint.get(run);
	}

	delegate(delegator: Delegator): void {
		this.#context.delegations.addHarness((delegate, at) => {
			const run = delegator.runOf(delegate);
			if (run === undefined) return undefined;
			const host = this.#runs.hostFor(run, (row) => delegator.onEnd(run, row, delegate));
			if (delegate.isFollowed) host.follow(at);
			return host;
		});
	}

	/** Tells a session's transcript that more is known of its runs. */
	announce(session: string, at: number): void {
		this.#context.delegations.announce(session, at);
	}

	emit(row: Row, event: HarnessEvent): void {
		const {at} = row;
		const timeline = this.#timeline;
		if ('run' in event) return this.#runs.read(row, event);
		switch (event.type) {
			case 'work':
				return this.#work.read(row, event);
			case 'work-withdrawn':
				if (event.heir) this.#findings.move(at, event.work, event.heir);
				return this.#work.withdraw(event.work, at);

			case 'commissioned':
				return this.#commissions.open(row, event.work, event);
			case 'commission-changed':
				return this.#commissions.change(row, event.work, event);
			case 'commission-closed':
				return this.#commissions.close(row, event.work, event.outcome);
			case 'commission-named':
				return this.#commissions.revive(row, event.work);
			case 'agent-progressed':
				return this.#commissions.progress(row, event.agent);
			case 'message':
				return this.#messages.deliver(row, event);
			case 'person-identified':
				return this.#messages.identifyPerson(event.id, at);

			case 'concern':
				return this.#findings.raise(row, event);
			case 'concern-cleared':
				return this.#findings.clear(at, event);
			case 'concerns-renewed':
				return this.#findings.renew(at, event);
			case 'finding':
				return this.#findings.report(row, event);
			case 'finding-cleared':
				if (this.#findings.clearReported(at, event)) return;
				return this.#context.warn(row, 'no open finding has this agent, kind and work');

			case 'agent':
				return this.#describeAgent(at, event);
			case 'sprint': {
				const sprint = timeline.sprint(event.id, at);
				if (event.profile) sprint.profile.set(at, event.profile);
				sprint.end = event.end ?? sprint.end;
				sprint.standing = event.standing ?? sprint.standing;
				return;
			}
			case 'record':
				return this.#takeAsRecord(at, event);

			case 'mark': {
				const cover = this.#context.delegations.coverOf(event.session);
				const subject = cover?.subject() ?? event.subject;
				const {marks} = (cover?.timeline ?? timeline).tables;
				return void marks.addPoint(at, {subject, origin: row, kind: event.kind, note: event.note});
			}
			case 'nudge': {
				const {subject, kind, manner: outcome, note} = event;
				return void timeline.tables.nudges.addPoint(at, {
					subject,
					origin: row,
					kind,
					outcome,
					note,
				});
			}
			case 'usage': {
				const {subject, tokens, model: kind, key} = event;
				const usage = timeline.tables.usage.addPoint(at, {subject, origin: row, kind, tokens});
				if (key !== undefined) this.#usageByKey.set(key, usage);
				return timeline.startRecording(['tokens'], at);
			}
			case 'usage-withdrawn': {
				const usage = this.#usageByKey.get(event.key);
				if (usage !== undefined) timeline.tables.usage.withdraw(usage, at);
				return void this.#usageByKey.delete(event.key);
			}
			case 'episode':
				return this.#addWhole(row, event);
		}
	}

	/** Writes what has been put off. Comes after each batch of rows. */
	flush(): void {
		this.#commissions.flush();
		this.#runs.flush();
	}

	#describeAgent(at: number, stated: AgentStated): void {
		const {id, profile, model, context, doing} = stated;
		const history = this.#timeline.agent(id, at);
		if (stated.isActive) history.signs.add(at);
		if (profile) history.describe(at, profile);
		if (model) history.model.set(at, model);
		history.useModel(at, stated.servedModel);
		if (context) history.context.set(at, {...history.context.at(at), ...context});
		if (doing !== undefined) history.doing.set(at, doing || undefined);
		for (const alias of stated.aliases ?? []) this.#timeline.aliases.set(alias, id);
		Object.assign(history, stated.always);
	}

	#takeAsRecord(present: number, record: RecordStated): void {
		const {document, isSynthetic: synthetic, nudgeSummary} = record;
		Object.assign(this.#timeline, {present, document, synthetic, nudgeSummary});
		this.#commissions.isRecord = true;
		this.#commissions.derivesStalls = record.derivesStalls;
	}

	#addWhole(origin: Row, episode: WholeEpisode): void {
		const table: Episodes = this.#timeline.tables[episode.table];
		const {subject, start, end, from, kind, outcome, note, tokens, until} = episode;
		const draft = {subject, origin, start, end, from, kind, outcome, note, tokens};
		const row = table.add(draft);
		if (episode.table === 'work') this.#work.setRow(subject.work, row);
		if (until !== undefined) table.withdraw(row, until);
	}
}
