import type {Digest} from '../store/digest.ts';
import type {Interval} from '../store/intervals.ts';
import type {AgentHistory} from './agent-history.ts';
import type {BlockLists} from './episode.ts';
import type {TimelineHost} from './host.ts';
import type {Series} from './series.ts';
import type {
	Capability,
	Checkout,
	NudgeSummary,
	RunId,
	SprintProfile,
	WorkId,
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

/** From when the source records each of these, so that none of it means zero and not "unknown". */
export type RecordedFrom = Partial<Record<Capability, number>>;

/** All that is known of one scope, for all time: a harness's runs, or a project's sessions. */
export type Timeline = {
	readonly scope: Scope;
	/** Missing if it was read on this machine. */
	readonly host?: TimelineHost | undefined;
	/** For a harness: the times of its first row and its last. */
	readonly rows?: Interval | undefined;
	readonly blocks: BlockLists;
	readonly agents: ReadonlyMap<string, AgentHistory>;
	readonly sprints: ReadonlyMap<string, SprintHistory>;
	readonly recordedFrom: RecordedFrom;
	hasWork(id: WorkId): boolean;
	/** Other ids by which `--agent` finds an agent. */
	readonly aliases?: ReadonlyMap<string, string> | undefined;
	/** Set where the sprints are git branches. */
	readonly checkout?: Checkout | undefined;
	/** A source says that it is made up. */
	readonly synthetic?: boolean | undefined;
	/** Set for a harness that runs inside a coding agent: the runs that may be this sub-agent. */
	readonly runsOf?: ((subagent: SubagentTraces) => RunId[]) | undefined;
} & RecordFields;

/** What only a Crew Record has. */
export type RecordFields = {
	/** A log has no present of its own: its present is the clock. */
	readonly present?: number | undefined;
	readonly nudgeSummary?: NudgeSummary | undefined;
	/** When the person prompted or answered, also in the sessions that an export's filter left out. */
	readonly signsElsewhere?: readonly number[] | undefined;
	/** The record as it was read, for export. */
	readonly document?: object | undefined;
};

/** What a harness's log may have noted of a sub-agent. */
export type SubagentTraces = {
	readonly id: string;
	readonly session: string;
	/** The call that spawned it. */
	readonly call: Digest;
	readonly role?: string | undefined;
	readonly start: number;
};

export const isRecordedAt = ({recordedFrom}: Timeline, what: Capability, at: number): boolean =>
	(recordedFrom[what] ?? Infinity) <= at;
