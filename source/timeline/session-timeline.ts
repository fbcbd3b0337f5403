import type {Digest} from '../store/digest.ts';
import {least} from '../store/numbers.ts';
import {second} from '../text/duration.ts';
import type {AgentHistory} from './agent-history.ts';
import type {EpisodeLists} from './episode.ts';
import type {RecordedFrom} from './timeline.ts';
import type {Origin, SourceFile, Subject} from './vocabulary.ts';

/**
 * All that one session and its sub-agents did, as their own rows and processes tell it. It is plain
 * data, which JSON can hold. It knows of no other session and of no setting that a person may change
 * from run to run, so some of it is raw, and the passes in crew/ finish it:
 *
 * - `usage` has tokens, and no prices.
 * - `stalls` has every silence that outlasted the shortest limit, and `limits` every reading.
 * - An agent's `label` is the name that it wants, which another may want too.
 * - A fork still has its copy of the session that it came from.
 *
 * It shares its lists with the tracker, which may add to them. The tracker then gives a new timeline,
 * so only the latest may be used.
 */
export type SessionTimeline = {
	readonly id: string;
	/** The ids of its sub-agents too, and those that it went on under. */
	readonly ids: readonly string[];
	/** The file that has its first line. */
	readonly file: SourceFile;
	/** The time of its newest line. */
	readonly lastLineAt: number;
	/** The folder in which it began. */
	readonly folder?: string | undefined;
	/** Where its repository was cloned from, as `remoteName` gives it. */
	readonly remote?: string | undefined;
	/** Its log names a branch or a remote, so its folder is a git working tree. */
	readonly isInCheckout: boolean;
	/** Set where it is known by its telemetry alone, and so may run on any machine. */
	readonly telemetry: Telemetry | undefined;
	readonly isSynthetic: boolean;
	/** Some of its program's logs have no tokens, so until its first usage none means "unknown". */
	readonly mayLackTokens: boolean;
	readonly recordedFrom: RecordedFrom;
	readonly agents: readonly (readonly [id: string, history: AgentHistory])[];
	readonly sprints: readonly (readonly [id: string, start: number])[];
	readonly episodes: EpisodeLists;
	readonly spawns: readonly Spawned[];
	readonly edits: readonly Edit[];
	readonly bills: readonly Bill[];
	/** When a turn was interrupted at a plan, which another session may have gone on to carry out. */
	readonly plansLeft: readonly number[];
	/** When it started on a plan that it had not made itself. */
	readonly plansTakenOver: readonly number[];
	/** Set where its episodes no longer hold them all. Read it through `stepsOf`. */
	readonly steps?: Steps;
	/** Set where it comes from the history. */
	readonly kept?: Kept;
};

/** A folder's repository, and the linked worktree that the folder lies in. */
export type Repository = {
	/** The repository's main folder. */
	readonly project: string;
	/** The root of the working tree, which is `project` unless it is a linked one. */
	readonly tree: string;
	/** Where it was cloned from, as `remoteName` gives it. */
	readonly remote?: string | undefined;
};

/** What the history notes of a session, because the disk may no longer tell. */
export type Kept = {
	/** When its files were read. */
	readonly readAt: number;
	/** The whole paths of those files. */
	readonly files: readonly string[];
	readonly repository?: Repository | undefined;
	readonly fileCreatedAt?: number | undefined;
};

/** Its prompts and model calls, oldest first. A fork's copy of them has the same ids. */
export type Steps = {readonly ids: readonly Digest[]; readonly times: readonly number[]};

export type Telemetry = {readonly host: string | undefined; readonly project: string | undefined};

/** How a sub-agent came to be. */
export type Spawned = {
	readonly id: string;
	readonly call: Digest;
	readonly role?: string | undefined;
	/** Its own steps were read, and not only its parent's word of it. */
	readonly hasSteps: boolean;
};

/** A file was changed, by the session or by one of its sub-agents. `subject` is the session's. */
export type Edit = Origin & {
	readonly at: number;
	readonly subject: Subject;
	readonly pathId: Digest;
	/** The history keeps only `pathId`. */
	readonly path?: string;
};

/** What was billed for the calls since the last bill: those of one model, or else all. */
export type Bill = Origin & {
	readonly at: number;
	readonly usd: number;
	readonly model: string | undefined;
	readonly subject: Subject;
};

/** When its first agent began. */
export const startOf = ({agents, lastLineAt}: SessionTimeline): number =>
	Math.min(lastLineAt, least(agents.map(([, {since}]) => since)));

/** The program's own interrupt comes at most this long before it starts on a plan. */
export const handOverTakes = 10 * second;
