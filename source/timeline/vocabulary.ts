// The crew's vocabulary, which is the Crew Record's.
//
// An *episode* is something that lasted from `start` up to, not including, `end`: a run, a work
// item, a stall. A point in time (a nudge, a use of tokens) is an episode that ends as it starts.
// Its *note* holds what is particular to its kind.

import type {PriceFactors} from '../pricing/tokens.ts';
import type {Digest} from '../store/digest.ts';
import type {Interval} from '../store/intervals.ts';
import {day} from '../text/duration.ts';

/** Finite, so that JSON can hold it. Adding or taking away a length of time leaves it as it is. */
export const endOfTime = Number.MAX_VALUE;
export const startOfTime = -Infinity;

/** After this long with no progress, a run, a wait or an alarm counts as abandoned. */
export const givenUpAfter = day;

/** A number stands for a run that has no task and so is its own work item. */
export type WorkId = string | number;

/** A run that a harness has begun. Ids count up from one. */
export type RunId = number;

export type SourceFile = {readonly path: string};

/** The row that an episode came from. `line` is 0 in a file that is one document. */
export type Origin = {readonly file: SourceFile; readonly line: number};

/** Who and what an episode concerns. The filters go by this. */
export type Subject = {
	readonly agent?: string | undefined;
	/** The reviewer of work, or the recipient of a delivery. */
	readonly peer?: string | undefined;
	readonly work?: WorkId | undefined;
	readonly sprint?: string | undefined;
	/** The harness's run that it belongs to. For work, the run that keeps it open. */
	readonly run?: RunId | undefined;
	/** The session that a harness has logged it of. That session's transcript knows better. */
	readonly session?: string | undefined;
};

export type Provenance = 'recorded' | 'derived' | 'synthetic';

/** A labelled fact that is only ever displayed. */
export type Detail = readonly [label: string, value: string];

/** The details that have a value. */
export function detailsOf(
	values: Readonly<Record<string, string | number | false | undefined>>,
): Detail[] {
	const details: Detail[] = [];
	for (const label in values) {
		const value = values[label];
		if (value || value === 0) details.push([label, String(value)]);
	}
	return details;
}

export type Note = {
	readonly provenance?: Provenance | undefined;
	/** Where in a document the episode stands, such as `stages[2]`, unless `original` tells that. */
	readonly pointer?: string | undefined;
	/** One line on why: the rule and the numbers that tripped it. */
	readonly evidence?: string | undefined;
	readonly details?: readonly Detail[] | undefined;
	/** The item of a Crew Record that implies the episode. An export writes that back instead. */
	readonly original?: object | undefined;
	/**
	 * On a prompt or a model call, where a fork's copy has the same. Also on a call that has `commandNames`,
	 * and on the waits for it.
	 */
	readonly id?: Digest | undefined;
};

/** How a coding agent's turn ends. */
export type Ending =
	'finished' | 'interrupted' | 'failed' | 'rate-limited' | 'held' | 'process gone' | 'lost';

/** How a run ended, in the words of the event feed. */
export type RunOutcome =
	| Ending
	| 'end not recorded'
	| 'handed over'
	| 'stopped'
	| 'timed out'
	| 'delivered'
	| 'blocked'
	| 'signed off'
	| 'withheld sign-off'
	| `gave ${string}`;

export type MarkKind = 'model' | 'interrupt' | 'answer' | 'review' | 'commit' | 'event';

export type WorkOutcome = 'completed' | 'cancelled' | 'lost';

/** The types of a Crew Record's event that close work. `lost` is crew-top's own. */
export const closingEvents: ReadonlyMap<string, WorkOutcome> = new Map([
	['converged', 'completed'],
	['completed', 'completed'],
	['terminated', 'cancelled'],
	['cancelled', 'cancelled'],
	['lost', 'lost'],
]);

export type WorkNote = Note & {
	readonly title?: string | undefined;
	readonly round?: number | undefined;
	readonly turn?: 'producer' | 'reviewer' | 'operator' | undefined;
	/** The source's own word for where the item stands. */
	readonly phase?: string | undefined;
};

export type StallNote = Note & {
	/** The last sign of progress; a derived stall starts `limit` later. */
	readonly quietSince?: number | undefined;
	readonly limit?: number | undefined;
	/** For how much of the time since then the machine was asleep, which is no silence. */
	readonly slept?: number | undefined;
	/** What the silence is a lack of, as in "no completion after 42m". */
	readonly awaited?: string | undefined;
	/** The source reports the stall only once it is over. */
	readonly lengthUnknown?: boolean | undefined;
};

export type Severity = 'warning' | 'critical';

export type FindingNote = Note & {
	readonly severity?: Severity | undefined;
	/** The usage limit or spend limit that was passed. */
	readonly limitName?: string | undefined;
};

export type CyberNote = Note & {
	readonly classifier?: string | undefined;
	readonly reason?: string | undefined;
};

export const waitReasons = [
	'permission',
	'question',
	'plan',
	'failed',
	'limit',
	'blocked',
] as const;

export type WaitReason = (typeof waitReasons)[number];

export type WaitNote = Note & {
	/** Every wait of kind `waiting` has one, and a finished turn has none. */
	readonly reason?: WaitReason | undefined;
	/** The reason is a guess from silence, and no log or process has stated it. */
	readonly isInferred?: boolean | undefined;
	/** The running program said that a prompt was up. */
	readonly isReported?: boolean | undefined;
	/** The source's own word or two, such as "review" or "interrupted". */
	readonly detail?: string | undefined;
	/** When the usage limit that it met is lifted. */
	readonly resetsAt?: number | undefined;
	/** The agent that reports the same prompt as a wait of its own. The two are one need. */
	readonly sharedWith?: string | undefined;
	/** How long the turn took, on a wait of kind `your_turn`. */
	readonly turnLength?: number | undefined;
	/** The time from which it counts, if not its start. A guessed wait counts from its call. */
	readonly askedAt?: number | undefined;
	/** The tool whose call it holds up. */
	readonly tool?: string | undefined;
};

/** It goes into no export, no history and to no other host. */
export type CallNote = Note & {
	/** These two are only for an agent's details on the screen. */
	readonly description?: string | undefined;
	readonly path?: string | undefined;
	/** These two are there only for `report --commands`: its programs and subcommands, and that a person decided on it. */
	readonly commandNames?: readonly string[] | undefined;
	readonly wasAsked?: boolean | undefined;
};

/** What decides the price of a model call, besides its model and its tokens. */
export type UsageNote = Note &
	PriceFactors & {
		/** Only some of the call's tokens are recorded, or other calls go with it that are not, so its cost is a lower bound. */
		readonly isPartial?: boolean | undefined;
		/** A later bill may say what it cost. */
		readonly awaitsBill?: boolean | undefined;
	};

export type CallOutcome = 'returned' | 'failed' | 'refused' | 'abandoned';

/**
 * Why part of a run is not the agent's own time: it waited for its sub-agents, it was given up, or
 * its machine slept.
 */
export type PauseKind = 'sub-agents' | 'silence' | 'asleep';

/** The machine was asleep. */
export type Sleep = Interval;

export type LimitNote = Note & {
	readonly program?: string | undefined;
	/** The folder of the account's files. */
	readonly root?: string | undefined;
	/** Missing where the source records only that a turn was refused. */
	readonly percent?: number | undefined;
	readonly resetsAt?: number | undefined;
};

export type FanoutNote = Note & {readonly children?: number | undefined};

export type DeliveryNote = Note & {
	readonly seenAt?: number | undefined;
	readonly replyAt?: number | undefined;
};

/** The kind of the message that hands out work. Every other one from the operator is a nudge. */
export const commission = 'coding request';

export type NudgeManner = 'intervention' | 'follow-up';

export type MarkNote = Note & {readonly text?: string | undefined};

/** `interrupted` is by a person. `ended` means that the run or the work is over. */
export type StallOutcome = 'resumed' | 'interrupted' | 'ended' | 'lost';

type Table<N extends Note, Kind = undefined, Outcome = undefined> = {
	note: N;
	kind: Kind;
	outcome: Outcome;
};

/** Each table of a timeline. A kind is a `string` where the source chooses the words. */
type Tables = {
	/** An agent at work. A run of kind `assigned` is only the time for which it held a work item. */
	runs: Table<Note, 'assigned', RunOutcome>;
	/** Parts of runs that count toward no sum of time. */
	pauses: Table<Note, PauseKind>;
	/** The kind is the tool. */
	calls: Table<CallNote, string, CallOutcome>;
	/** `agent` produces and `peer` reviews. */
	work: Table<WorkNote, undefined, WorkOutcome>;
	/** Points. The kind is the model. */
	usage: Table<UsageNote, string>;
	/** Readings of a usage limit, each until the next or its reset. The kind is the window. */
	limits: Table<LimitNote, string>;
	stalls: Table<StallNote, string, StallOutcome>;
	/** The kind is the rule. */
	findings: Table<FindingNote, string, 'cleared' | 'expired'>;
	/** The kind is `hold` or `warning`, unless a record has another word. */
	cyber: Table<CyberNote, string, 'lost'>;
	/** A wait is `lost` when it has been given up after a silent day. */
	waits: Table<WaitNote, 'waiting' | 'your_turn', 'lost'>;
	fanouts: Table<FanoutNote, string>;
	/** Points, from `agent` to `peer`. */
	deliveries: Table<DeliveryNote, string>;
	/** Points. `agent` is the recipient. */
	nudges: Table<DeliveryNote, string, NudgeManner>;
	/** Points. */
	marks: Table<MarkNote, MarkKind>;
};

export type Notes = {[Name in TableName]: Tables[Name]['note']};
export type Kinds = {[Name in TableName]: Tables[Name]['kind']};
export type Outcomes = {[Name in TableName]: Tables[Name]['outcome']};

export const tableNames = [
	'runs',
	'pauses',
	'calls',
	'work',
	'usage',
	'limits',
	'stalls',
	'findings',
	'cyber',
	'waits',
	'fanouts',
	'deliveries',
	'nudges',
	'marks',
] as const;

export type TableName = (typeof tableNames)[number];

export type SprintProfile = {
	readonly title?: string | undefined;
	readonly details?: readonly Detail[] | undefined;
	readonly original?: object | undefined;
};

/** A record's own count of nudges, which may exceed the messages that it lists. */
export type NudgeSummary = {
	readonly total: number;
	readonly byRecipient: ReadonlyMap<string, number> | undefined;
};

/** A call's description and path are for the screen alone. */
export const exportedTables = tableNames.filter((name) => name !== 'calls');

/** What a source may be unable to record. */
export type Capability = 'sprints' | 'stalls' | 'findings' | 'cyber' | 'nudges' | 'tokens';

/** A project's folder as a git working tree. */
export type Checkout = {
	readonly isOnDisk: boolean;
	/** Where it was cloned from, as `remoteName` gives it. */
	readonly remote?: string | undefined;
};

/** The agent that work is waiting on. There is none while it is with the operator. */
export function whoseTurn({agent, peer}: Subject, {turn}: WorkNote): string | undefined {
	if (turn === 'operator') return undefined;
	return turn === 'reviewer' ? peer : agent;
}
