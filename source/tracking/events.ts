// A format translates its rows into *tracking events*, and decides nothing. These types are also
// the allow-list for privacy: no field here could hold a prompt, a command's text or a tool's output.
// harness/events.ts has what a source adds that states its runs outright.

import type {Tokens} from '../pricing/tokens.ts';
import {type Digest, noDigest} from '../store/digest.ts';
import type {ModelUse} from '../timeline/agent-history.ts';
import type {Telemetry} from '../timeline/session-timeline.ts';
import type {Ending, Note, Origin, UsageNote} from '../timeline/vocabulary.ts';
import type {ProcessReport} from './process-report.ts';

/** A place in a file, and the time at which what it says happened. */
export type LogRow = Origin & {readonly at: number};

export type TrackingEvent = LogRow & {
	readonly thread: Thread;
	/** The same in every file that has a copy of the event, so that it counts once. */
	readonly id: Digest;
	readonly action: Action;
};

/** Whose event it is. Many events share one. */
export type Thread = {
	/** The name of the program's format. */
	readonly program: string;
	/** The session, or for a sub-agent the session or sub-agent above it. */
	readonly session: string;
	readonly subagent?: SubagentFacts | undefined;
	/** Set where a session of its own works for the lead of a team. */
	readonly teammate?: {readonly team: string; readonly name: string} | undefined;
	readonly folder?: string | undefined;
	readonly branch?: string | undefined;
	/** Where its repository was cloned from, as `remoteName` gives it. */
	readonly remote?: string | undefined;
	/** When the session was created, which tells the process that began it from later ones. */
	readonly createdAt?: number | undefined;
	/** A script runs it, so no person is there to take a turn. */
	readonly isHeadless?: boolean | undefined;
	/** Its log says when a classifier stops a turn, so that no hold means none and not "unknown". */
	readonly recordsHolds?: boolean | undefined;
	/** Some of its logs have no tokens, so until the first usage none means "unknown". */
	readonly mayLackTokens?: boolean | undefined;
	/** Set where it is known by its telemetry alone, and so may run on any machine. */
	readonly telemetry?: Telemetry | undefined;
	/** In its log a finished turn, a prompt and a hang look alike, so silence is nobody's turn. */
	readonly hidesTurnEnds?: boolean | undefined;
	/** Its log says that it is made up. */
	readonly isSynthetic?: boolean | undefined;
};

export type SubagentFacts = {
	readonly id: string;
	/**
	 * `internal` is the program's own housekeeping, such as a compaction, and is not listed.
	 * An `unconfirmed` one is listed only if a call turns out to have spawned it.
	 * A `teammate` is known by its name, and may write one file after another.
	 */
	readonly kind: 'agent' | 'teammate' | 'unconfirmed' | 'internal';
	readonly name?: string | undefined;
	readonly role?: string | undefined;
	readonly title?: string | undefined;
	/** The workflow run that started it. */
	readonly workflow?: string | undefined;
	/** It has no log of its own: its parent's tells only of its start and its end. */
	readonly hasNoLog?: boolean | undefined;
	/** It cannot outlive the call that runs it, even where no line names that call. */
	readonly endsWithCall?: boolean | undefined;
};

export type Action =
	| Prompt
	| Call
	| Result
	| Wait
	| Answer
	| Usage
	| UsageChange
	| End
	| AgentChange
	| TaskChange
	| Naming
	| {readonly type: 'pull-request'; readonly number: number}
	/** The prompt with this key turns out not to have been a person's. */
	| {readonly type: 'prompt-withdrawn'; readonly key: number}
	/** A person has added words to the approval or the refusal of a call. */
	| {readonly type: 'remark'; readonly kind: 'approval' | 'refusal'}
	/** A person's slash or shell command. It counts as a prompt once the agent answers it. */
	| {readonly type: 'command'}
	/** The program has answered the command by itself. */
	| {readonly type: 'command-output'}
	/** A sub-agent's instructions. Either field may tie it to the call that spawned it. */
	| {readonly type: 'brief'; readonly text: Digest; readonly call?: Digest | undefined}
	| Begin
	/**
	 * Something other than a person has spoken, and the agent may answer. With `isPlanHandOver`, the
	 * program starts on an approved plan, and the interrupt just before was its own doing.
	 */
	| {readonly type: 'wake'; readonly isPlanHandOver?: boolean}
	/** The model has written something. With `mayEnd`, the turn is over unless more follows. */
	| {readonly type: 'output'; readonly response: Digest; readonly mayEnd: boolean}
	| Settling
	| Progress
	| {readonly type: 'retry'; readonly isRateLimit: boolean}
	/** A sub-agent or a workflow in the background has ended. */
	| {readonly type: 'background-ended'; readonly task: string; readonly ending: Ending}
	/** The session is closed until its next prompt. */
	| {readonly type: 'close'}
	| Move
	/** `root` is the folder of the account that they belong to, if the file lies in one. */
	| {
			readonly type: 'limits';
			readonly readings: readonly LimitReading[];
			readonly root: string | undefined;
	  }
	| {readonly type: 'todos'; readonly todos: readonly Todo[]}
	/** With `isForLead`, `to` is the program's word for the session that leads the team. */
	| {readonly type: 'message'; readonly to: string; readonly isForLead?: boolean | undefined}
	| {readonly type: 'process'; readonly report: ProcessReport};

/**
 * The session goes on under the id `to`, in a file that begins with a copy of its lines. Both are
 * one agent, so `will-move` is dated before the first of them. `moved` is dated at the move.
 */
export type Move =
	/** `falseClose` is the id of the `close` that its old process wrote on handing it over. */
	| {readonly type: 'will-move'; readonly to: string; readonly falseClose: Digest | undefined}
	| {readonly type: 'moved'; readonly to: string};

/** From a person. */
export type Prompt = {
	readonly type: 'prompt';
	/** It joins the turn that is on, and leaves that turn's calls running. */
	readonly joinsTurn: boolean;
	/** When it was typed, if it was queued before it was delivered. */
	readonly typedAt?: number | undefined;
	/** The source says that it was typed during a turn, but not when. */
	readonly wasTypedInTurn?: boolean | undefined;
	/** Set on a prompt that a later line may withdraw. */
	readonly key?: number | undefined;
};

export type Call = {
	readonly type: 'call';
	readonly response: Digest;
	readonly call: Digest;
	readonly tool: string;
	/** What must answer before the call can return, if it is not simply run. */
	readonly waitsFor?: 'question' | 'plan' | 'permission' | 'agents' | undefined;
	/** If it has neither started nor returned after this long, it is taken to await permission. */
	readonly dueWithin?: number | undefined;
	/** It takes no time by itself, so all the time for which it is pending is a wait. */
	readonly isInstant?: boolean | undefined;
	/** It is silent on purpose for this long. */
	readonly sleepsFor?: number | undefined;
	readonly spawn?: Spawn | undefined;
	/** The agent's own line on what the call is for. It is never the command itself. */
	readonly description?: string | undefined;
	/** For a shell call, what the sink's `nameCommand` gives, if there is one. */
	readonly commandNames?: readonly string[] | undefined;
	/** The files that it reads or changes. */
	readonly paths?: readonly string[] | undefined;
	readonly changesFiles?: boolean | undefined;
	/** The log tells of it only now that it returns. */
	readonly beganAt?: number | undefined;
	/** The log implies a call but has not named it, so it stays out of the tool trail. */
	readonly isPresumed?: boolean | undefined;
};

/** Ties a wait to the call that it holds up, where that call's commands are named. */
export const callIdOf = (call: Call | undefined): Digest | undefined =>
	call?.commandNames && call.call;

/** A person has answered a request for permission, of which the log said nothing while it stood. */
export type Answer = {
	readonly type: 'answer';
	readonly tool: string;
	readonly since: number;
	readonly isAllowed: boolean;
};

/** The turn may be over. In a transcript, it follows an output that `mayEnd` the turn. */
export type Settling<Outcome = 'finished' | 'failed' | 'rate-limited'> = {
	readonly type: 'settling';
	/** If nothing follows within this time, the turn has ended. */
	readonly within: number;
	readonly ending: Outcome;
	/** As in an End. */
	readonly cause?: string | undefined;
};

/** The source marks the start of a turn. */
export type Begin = {readonly type: 'begin'};

/** A person is waited for. */
export type Wait<Reason = 'permission' | 'question' | 'plan'> = {
	readonly type: 'wait';
	readonly reason: Reason;
	/**
	 * The dialog that the program has put on its screen. It stays open until it is closed, its call
	 * returns or the turn ends. A wait without one holds nothing up, and lasts until the next prompt.
	 */
	readonly dialog?: Digest | undefined;
	/** The call that the dialog holds up. */
	readonly call?: Digest | undefined;
};

/** Each field that is given holds from now on. */
export type AgentChange = {
	readonly type: 'agent';
	readonly model?: ModelUse | undefined;
	readonly bypassesPermissions?: boolean | undefined;
};

/** Work has been done within the turn. */
export type Progress = {
	readonly type: 'progress';
	/** A call that is seen to have started. */
	readonly call?: Digest | undefined;
	/** That call is done, although its result is logged later. */
	readonly hasReturned?: boolean | undefined;
	/** A command inside a call that has ended. `failure` is as in a Result. */
	readonly command?: {readonly failure: Digest; readonly startedAt: number | undefined};
	/** As in a Call, where the log tells of a call's commands only once they have ended. */
	readonly commandNames?: readonly string[] | undefined;
	/** A dialog that has been answered or taken down. That is no progress unless it was open. */
	readonly dialog?: Digest;
};

export type Spawn = {
	/** The instructions, by which the sub-agent's own file is matched to the call. */
	readonly brief: Digest;
	readonly name: string | undefined;
	readonly role: string | undefined;
	readonly title: string | undefined;
};

export type Result = {
	readonly type: 'result';
	readonly call: Digest;
	/**
	 * For a failed call, its tool and input, to tell whether the next failure is the same.
	 * `noDigest` is a success. It is missing where the row does not tell.
	 */
	readonly failure: Digest | undefined;
	/** Who let the call run or turned it down, where the row tells. A rule asks nobody. */
	readonly decidedBy?: 'person' | 'rule' | undefined;
	/** The call was turned down, and never ran. */
	readonly isRefused?: boolean | undefined;
	/** How long it ran once it was allowed to. The rest of its time went to a request for permission. */
	readonly ranFor?: number | undefined;
	/** The sub-agent that it names. */
	readonly child?: string | undefined;
	/** Set where the call has only started something that goes on in the background. */
	readonly launch?: Launch | undefined;
};

export type Launch =
	| {readonly kind: 'agent'}
	| {readonly kind: 'teammate'; readonly team: string | undefined}
	| {readonly kind: 'workflow'; readonly task: string; readonly run: string | undefined};

export type Usage = Omit<UsageNote, keyof Note> & {
	readonly type: 'usage';
	/** Counts under one id are readings of one response. Counts with `noDigest` add up. */
	readonly response: Digest;
	readonly model: string | undefined;
	readonly tokens: Tokens | undefined;
	readonly context?: number | undefined;
	readonly window?: number | undefined;
	/**
	 * A side call, such as an advisor's or a summary. It sets neither the agent's model nor its
	 * context.
	 */
	readonly isAside?: boolean | undefined;
	/** A parent's account of its sub-agent's tokens. It counts only if that has no log of its own. */
	readonly isSecondHand?: boolean | undefined;
};

/** News of a session's earlier calls, its sub-agents' included. */
export type UsageChange =
	/** The partial counts since that time are dropped, because totals that include them follow. */
	| {readonly type: 'partial-usage-replaced'; readonly since: number}
	/** What was billed for the calls since the last bill: those of one model, or else all. */
	| {readonly type: 'bill'; readonly usd: number; readonly model?: string | undefined};

/** How much of one window of the account's allowance is used. */
export type LimitReading = {
	/** Its length, such as `5h` or `7d`, after the limit's own name where an account has several. */
	readonly window: string;
	/** Missing where the source records only that a turn was refused. */
	readonly percent: number | undefined;
	readonly resetsAt: number;
};

export type {Ending};

export type End<Outcome = Ending> = {
	readonly type: 'end';
	readonly ending: Outcome;
	/** How many of its own agents the session still waits for, where the source says. */
	readonly agentsRunning?: number | undefined;
	/** The turn's length by the program's own count, which leaves out waits for a person. */
	readonly workedFor?: number | undefined;
	/** When the usage limit that it met is lifted. */
	readonly resetsAt?: number | undefined;
	/** Why it failed: a status or the error's kind, and never its message. */
	readonly cause?: string | undefined;
	/** The classifier that stopped it. */
	readonly classifier?: string | undefined;
};

export const finished: End = {type: 'end', ending: 'finished'};

export type Naming = {readonly type: 'name'; readonly name: string; readonly isGenerated: boolean};

export type ItemStatus = 'pending' | 'in_progress' | 'blocked' | 'completed' | 'deleted';

export type Todo = {readonly title: string; readonly status: ItemStatus};

export type TaskChange = {
	readonly type: 'task';
	readonly task: string;
	readonly title?: string | undefined;
	readonly status?: ItemStatus | undefined;
	readonly owner?: string | undefined;
	/** `owner` is the program's word for the session that leads the team. */
	readonly isForLead?: boolean | undefined;
};

/** `row` says when and where the report was read. `id` is a session's or a sub-agent's, and is all that the tracker needs. */
export function processEvent(row: LogRow, id: string, report: ProcessReport): TrackingEvent {
	return {
		...row,
		thread: {program: '', session: id},
		id: noDigest,
		action: {type: 'process', report},
	};
}
