// The entrance for one harness in one project: hands each event to the part that tracks it.

import {Findings} from '../../sentinel/findings.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {watchHeap} from '../../system/heap.ts';
import type {Block, BlockLists} from '../../timeline/episode.ts';
import {byTable} from '../../timeline/episode.ts';
import {EpisodeIndex} from '../../timeline/episode-index.ts';
import {PackedEpisodes} from '../../timeline/packed-episodes.ts';
import type {RecordFields, Scope, Timeline} from '../../timeline/timeline.ts';
import {TimelineWriter} from '../../timeline/timeline-writer.ts';
import type {Capability, Origin, TableName} from '../../timeline/vocabulary.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import {Work} from '../work.ts';
import type {HarnessEvent} from './events.ts';
import {Runs} from './runs.ts';
import {Statements} from './statements.ts';

export type HarnessContext = {
	readonly rules: Rules;
	/** Reports a row that is valid but probably not meant. Only `check` shows it. */
	warn(origin: Origin, cause: string): void;
};

type PackedTables = {readonly [Name in TableName]: PackedEpisodes<Name>};

export class Harness {
	/** See `Timeline`. */
	runsOf: Timeline['runsOf'];
	/** Set where the source is a record, which has a present of its own. */
	record: (RecordFields & {readonly synthetic: boolean}) | undefined;
	/** Called before the timeline is read, for a reader that holds events back. */
	flush: (() => void) | undefined;
	readonly scope: Scope;
	/** A format may ask these three what is known so far, and tells them of its rows through `emit`. */
	readonly writer = new TimelineWriter(byTable<PackedTables>(() => new PackedEpisodes()));
	readonly runs = new Runs(this.writer);
	readonly work = new Work(this.writer.tables.work, this.runs);
	readonly #statements = new Statements(this.writer);
	readonly #rules: Rules;
	#firstRowAt = endOfTime;
	#lastRowAt = 0;

	constructor(scope: Scope, {rules}: HarnessContext) {
		this.scope = scope;
		this.#rules = rules;
	}

	/** What has happened, and what is due if no other event comes. */
	timeline(): Timeline {
		this.flush?.();
		const {agents, sprints, recordedFrom} = this.writer;
		return {
			...this.record,
			scope: this.scope,
			rows: {start: this.#firstRowAt, end: this.#lastRowAt},
			blocks: byTable<BlockLists>((name) => this.#blocksOf(name)),
			agents,
			sprints,
			recordedFrom,
			hasWork: (id) => this.work.has(id),
			aliases: this.#statements.aliases,
			runsOf: this.runsOf,
		};
	}

	/** An empty set of findings, for one thing that Sentinel's rules watch. */
	newFindings(): Findings {
		return new Findings(this.writer.tables.findings, this.#rules);
	}

	/** From then on the source records these, so that none of them means zero and not "unknown". */
	declare(capabilities: readonly Capability[], from: number | undefined): void {
		this.writer.startRecording(capabilities, from);
	}

	/** The sprint of a run that the agent had going at that time. */
	sprintAt(agent: string, at: number): string | undefined {
		this.flush?.();
		const selection = {at, since: at, agents: new Set([agent])};
		return new EpisodeIndex(this.#blocksOf('runs')).open(selection)[0]?.subject.sprint;
	}

	/** A row that is dated before its run's last event counts as if it came with that event. */
	emit(row: LogRow, event: HarnessEvent): void {
		// A whole record is one row.
		watchHeap();
		this.#firstRowAt = Math.min(this.#firstRowAt, row.at);
		this.#lastRowAt = Math.max(this.#lastRowAt, row.at);
		if ('run' in event) this.runs.read(row, event);
		else if (event.type === 'work') this.work.read(row, event);
		else if (event.type === 'agent') this.#statements.describeAgent(row.at, event);
		else if (event.type === 'sprint') this.#statements.describeSprint(row.at, event);
		else if (event.type === 'usage') this.#statements.spend(row, event);
		else {
			const added = this.#statements.addWhole(row, event);
			if (event.table === 'work') this.work.setRow(event.subject.work, added);
		}
	}

	#blocksOf<Name extends TableName>(name: Name): Block<Name>[] {
		const table: PackedEpisodes<Name> = this.writer.tables[name];
		return [...table.blocks(), ...this.runs.dueBlocks(name)];
	}
}
