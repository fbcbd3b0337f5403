import {EpisodeIndex} from '../crew/query/episode-index.ts';
import {AgentHistory} from './agent-history.ts';
import {Episodes, type RowId} from './episodes.ts';
import {Series} from './series.ts';
import {
	type Capability,
	type Checkout,
	endOfTime,
	type NudgeSummary,
	type SprintProfile,
	startOfTime,
	type TableName,
} from './vocabulary.ts';

/** Within a scope, equal ids mean the same thing. */
export type Scope = {
	/** The project's folder. */
	readonly project: string;
	readonly format: string;
};

export type SprintHistory = {
	start: number;
	end: number;
	/** Declared by its source, and so listed even with no work inside the window. */
	isDeclared: boolean;
	readonly profile: Series<SprintProfile>;
};

/** All that the sources of one scope say, for all time. Readers write it; snapshots read it. */
export class Timeline {
	readonly scope: Scope;
	readonly tables: {readonly [Name in TableName]: Episodes<Name>} = {
		runs: new Episodes(),
		pauses: new Episodes(),
		calls: new Episodes(),
		work: new Episodes(),
		usage: new Episodes(),
		limits: new Episodes(),
		stalls: new Episodes(),
		findings: new Episodes(),
		cyber: new Episodes(),
		waits: new Episodes(),
		fanouts: new Episodes(),
		deliveries: new Episodes(),
		nudges: new Episodes(),
		marks: new Episodes(),
	};
	readonly agents = new Map<string, AgentHistory>();
	/** Other ids by which `--agent` finds an agent. */
	readonly aliases = new Map<string, string>();
	readonly sprints = new Map<string, SprintHistory>();
	/** Set where the sprints are git branches. */
	checkout: Checkout | undefined;
	/** Every work id in use, with a row of it. */
	readonly workIds = new Map<string, RowId>();
	/** How many runs are work items of their own. */
	unnamedWork = 0;
	/** A record's present. A log has none: its present is the clock. */
	present: number | undefined;
	nudgeSummary: NudgeSummary | undefined;
	/** The whole source says that it is made up. */
	synthetic = false;
	/** A record's metadata as it was read, for export. */
	document: object | undefined;

	readonly #recordedFrom = new Map<Capability, number>();
	readonly #indexes = new Map<TableName, EpisodeIndex>();

	constructor(scope: Scope) {
		this.scope = scope;
	}

	/** The agent's history. It exists from its earliest mention. */
	agent(id: string, at: number): AgentHistory {
		let history = this.agents.get(id);
		if (!history) {
			history = new AgentHistory(at);
			this.agents.set(id, history);
		}
		if (at < history.since) history.since = at;
		return history;
	}

	/** The sprint's history. It exists from its earliest mention. */
	sprint(id: string, at: number): SprintHistory {
		let history = this.sprints.get(id);
		if (!history) {
			history = {start: at, end: endOfTime, isDeclared: false, profile: new Series()};
			this.sprints.set(id, history);
		}
		if (at < history.start) history.start = at;
		return history;
	}

	/** Declares what the source records, so that none of it means zero and not "unknown". */
	startRecording(capabilities: readonly Capability[], from = startOfTime): void {
		for (const capability of capabilities) {
			if (from < this.recordedFrom(capability)) this.#recordedFrom.set(capability, from);
		}
	}

	recordedFrom(capability: Capability): number {
		return this.#recordedFrom.get(capability) ?? endOfTime;
	}

	index(name: TableName): EpisodeIndex {
		let index = this.#indexes.get(name);
		if (!index) {
			index = new EpisodeIndex(this.tables[name]);
			this.#indexes.set(name, index);
		}
		return index;
	}
}
