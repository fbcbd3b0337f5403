// The entrance for one harness in one project: hands each event to the part that it concerns.

import {Pricer} from '../../pricing/pricer.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {watchHeap} from '../../system/heap.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {Capability, Origin, WorkId} from '../../timeline/vocabulary.ts';
import type {Budget} from '../budget.ts';
import type {Delegate, Delegations} from '../delegations.ts';
import type {Row} from '../events.ts';
import {Work, type WorkQueries} from '../work.ts';
import {Commissions} from './commissions.ts';
import type {HarnessEvent, RunEvent, RunId} from './events.ts';
import {HarnessFindings} from './findings.ts';
import {Messages} from './messages.ts';
import {type RunQueries, Runs} from './runs.ts';
import {Statements} from './statements.ts';
import {SummedUsage} from './summed-usage.ts';

export type HarnessContext = {
	readonly rules: Rules;
	readonly delegations: Delegations;
	readonly budget: Budget;
	/** Reports a row that is valid but probably not meant. Only `check` shows it. */
	warn(origin: Origin, cause: string): void;
};

/** How a harness that runs inside a coding agent ties its runs to that agent's sub-agents. */
type Delegator = {
	runOf(delegate: Delegate): RunId | undefined;
	/** The transcript has changed when the run ends. */
	onEnd(run: RunId, row: Row, delegate: Delegate): void;
};

type Handlers = {
	readonly [Event in Exclude<HarnessEvent, RunEvent> as Event['type']]: (
		row: Row,
		event: Event,
	) => void;
};

export class Harness {
	readonly #timeline: Timeline;
	readonly #context: HarnessContext;
	readonly #runs: Runs;
	readonly #work: Work;
	readonly #commissions: Commissions;
	readonly #messages: Messages;
	readonly #findings: HarnessFindings;
	readonly #statements: Statements;

	constructor(timeline: Timeline, context: HarnessContext) {
		this.#timeline = timeline;
		this.#context = context;
		const pricer = new Pricer(context.rules.prices);
		const usage = new SummedUsage(timeline, pricer, context.budget);
		this.#runs = new Runs(timeline, usage);
		this.#work = new Work(timeline, this.#runs);
		this.#commissions = new Commissions(this.#runs, this.#work, context.rules);
		this.#messages = new Messages(timeline, this.#commissions, this.#work);
		this.#findings = new HarnessFindings(timeline, context.rules, context.delegations);
		this.#statements = new Statements(timeline, context.delegations, pricer, usage);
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

	hasFindings(work: WorkId): boolean {
		return this.#findings.hasAny(work);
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

	/** A row that is dated before its run's last event counts as if it came with that event. */
	emit(row: Row, event: HarnessEvent): void {
		// A whole record is one row.
		watchHeap();
		if ('run' in event) this.#runs.read(row, event);
		else (this.#handlers[event.type] as (row: Row, event: HarnessEvent) => void)(row, event);
	}

	/** Writes what has been put off. Comes after each batch of rows. */
	flush(): void {
		this.#commissions.flush();
		this.#runs.flush();
	}

	readonly #handlers: Handlers = {
		work: (row, event) => this.#work.read(row, event),
		'work-withdrawn': ({at}, {work, heir}) => {
			if (heir) this.#findings.move(at, work, heir);
			this.#work.withdraw(work, at);
		},

		commissioned: (row, event) => this.#commissions.open(row, event.work, event),
		'commission-changed': (row, event) => this.#commissions.change(row, event.work, event),
		'commission-closed': (row, {work, outcome}) => this.#commissions.close(row, work, outcome),
		'commission-named': (row, {work}) => this.#commissions.revive(row, work),
		'agent-progressed': (row, {agent}) => this.#commissions.progress(row, agent),
		message: (row, event) => this.#messages.deliver(row, event),
		'person-identified': ({at}, {id}) => this.#messages.identifyPerson(id, at),

		concern: (row, event) => this.#findings.raise(row, event),
		'concern-cleared': ({at}, event) => this.#findings.clear(at, event),
		'concerns-renewed': ({at}, event) => this.#findings.renew(at, event),
		finding: (row, event) => this.#findings.report(row, event),
		'finding-cleared': (row, event) => {
			if (this.#findings.clearReported(row.at, event)) return;
			this.#context.warn(row, 'no open finding has this agent, kind and work');
		},

		agent: ({at}, event) => this.#statements.describeAgent(at, event),
		sprint: ({at}, event) => this.#statements.describeSprint(at, event),
		mark: (row, event) => this.#statements.mark(row, event),
		nudge: (row, event) => this.#statements.nudge(row, event),
		usage: (row, event) => this.#statements.spend(row, event),
		'usage-withdrawn': ({at}, {key}) => this.#statements.withdrawUsage(at, key),
		episode: (row, event) => {
			const added = this.#statements.addWhole(row, event);
			if (event.table === 'work') this.#work.setRow(event.subject.work, added);
		},
		record: ({at}, event) => {
			this.#statements.describeRecord(at, event);
			this.#commissions.isRecord = true;
			this.#commissions.derivesStalls = event.derivesStalls;
		},
	};
}
