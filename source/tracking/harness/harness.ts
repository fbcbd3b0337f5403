// The entrance for one harness in one project: hands each event to the part that it concerns.

import type {Rules} from '../../sentinel/rules.ts';
import {watchHeap} from '../../system/heap.ts';
import type {Block, BlockLists} from '../../timeline/episode.ts';
import {byTable} from '../../timeline/episode.ts';
import {EpisodeIndex} from '../../timeline/episode-index.ts';
import {PackedEpisodes} from '../../timeline/packed-episodes.ts';
import type {Scope, Timeline} from '../../timeline/timeline.ts';
import {TimelineWriter} from '../../timeline/timeline-writer.ts';
import type {Capability, Origin, RunId, TableName, WorkId} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import {Work, type WorkQueries} from '../work.ts';
import {Commissions} from './commissions.ts';
import type {HarnessEvent, RunEvent} from './events.ts';
import {HarnessFindings} from './findings.ts';
import {Messages} from './messages.ts';
import {type RunQueries, Runs} from './runs.ts';
import {Statements} from './statements.ts';

export type HarnessContext = {
	readonly rules: Rules;
	/** Reports a row that is valid but probably not meant. Only `check` shows it. */
	warn(origin: Origin, cause: string): void;
};

type Handlers = {
	readonly [Event in Exclude<HarnessEvent, RunEvent> as Event['type']]: (
		row: LogRow,
		event: Event,
	) => void;
};

type PackedTables = {readonly [Name in TableName]: PackedEpisodes<Name>};

export class Harness {
	/** See `Timeline`. */
	runsOf: Timeline['runsOf'];
	readonly scope: Scope;
	readonly #writer = new TimelineWriter(byTable<PackedTables>(() => new PackedEpisodes()));
	readonly #context: HarnessContext;
	readonly #runs: Runs;
	readonly #work: Work;
	readonly #commissions: Commissions;
	readonly #messages: Messages;
	readonly #findings: HarnessFindings;
	readonly #statements: Statements;

	constructor(scope: Scope, context: HarnessContext) {
		const writer = this.#writer;
		this.scope = scope;
		this.#context = context;
		this.#runs = new Runs(writer);
		this.#work = new Work(writer.tables.work, this.#runs);
		this.#commissions = new Commissions(this.#runs, this.#work, context.rules);
		this.#messages = new Messages(writer, this.#commissions, this.#work);
		this.#findings = new HarnessFindings(writer.tables.findings, context.rules);
		this.#statements = new Statements(writer);
	}

	/** What has happened, and what is due if no other event comes. */
	timeline(): Timeline {
		this.#commissions.flush();
		const {agents, sprints, recordedFrom} = this.#writer;
		return {
			...this.#statements.record,
			scope: this.scope,
			blocks: byTable<BlockLists>((name) => this.#blocksOf(name)),
			agents,
			sprints,
			recordedFrom,
			hasWork: (id) => this.#work.has(id),
			aliases: this.#statements.aliases,
			runsOf: this.runsOf,
		};
	}

	get runs(): RunQueries {
		return this.#runs;
	}

	get work(): WorkQueries {
		return this.#work;
	}

	newRun(): RunId {
		return this.#runs.newRun();
	}

	newUnnamedWork(): WorkId {
		return this.#work.newUnnamed();
	}

	hasFindings(work: WorkId): boolean {
		return this.#findings.hasAny(work);
	}

	/** From then on the source records these, so that none of them means zero and not "unknown". */
	declare(capabilities: readonly Capability[], from: number | undefined): void {
		this.#writer.startRecording(capabilities, from);
	}

	/** The sprint of a run that the agent had going at that time. */
	sprintAt(agent: string, at: number): string | undefined {
		this.#commissions.flush();
		const selection = {at, since: at, agents: new Set([agent])};
		return new EpisodeIndex(this.#blocksOf('runs')).open(selection)[0]?.subject.sprint;
	}

	/** A row that is dated before its run's last event counts as if it came with that event. */
	emit(row: LogRow, event: HarnessEvent): void {
		// A whole record is one row.
		watchHeap();
		if ('run' in event) this.#runs.read(row, event);
		else (this.#handlers[event.type] as (row: LogRow, event: HarnessEvent) => void)(row, event);
	}

	#blocksOf<Name extends TableName>(name: Name): Block<Name>[] {
		const table: PackedEpisodes<Name> = this.#writer.tables[name];
		return [...table.blocks(), ...this.#runs.dueBlocks(name)];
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
