import type {ContextUse, Glow, Profile} from '../../timeline/agent-history.ts';
import type {Draft} from '../../timeline/episode.ts';
import type {
	Kinds,
	MarkKind,
	MarkNote,
	Note,
	RunId,
	RunOutcome,
	SprintProfile,
	Subject,
	TableName,
	WaitNote,
	WaitReason,
} from '../../timeline/vocabulary.ts';
import type {AgentChange, Begin, End, LogRow, Progress, Settling, Usage, Wait} from '../events.ts';
import type {StallPolicy} from '../machine/run-state.ts';
import type {WorkStated} from '../work.ts';

export type HarnessEvent =
	RunEvent | UsageStated | WorkStated | AgentStated | SprintStated | WholeEpisode;

export type RunEvent = {readonly run: RunId} & (
	| RunBegin
	| RunProgress
	| RunWait
	| Settling<RunOutcome>
	| RunEnd
	/** A running total, which replaces the one before. */
	| Spending
	/** It turns out to belong to another agent, work item or sprint. */
	| {readonly type: 'reassign'; readonly subject: Subject}
);

/** For a run that has ended, it says that the run goes on after all. */
export type RunBegin = Begin & {
	readonly subject: Subject;
	readonly note?: Note | undefined;
	readonly kind?: Kinds['runs'] | undefined;
	/** Without one, it cannot stall. */
	readonly stalls?: StallPolicy | undefined;
	/** It can stall or wait, but does not count as its agent being at work. */
	readonly isUnlisted?: boolean | undefined;
	/** A source that speaks after the fact knows that it was not lost before this time. */
	readonly aliveAt?: number | undefined;
};

export type RunProgress = Pick<Progress, 'type'> & {
	/** Replaces the policy that it had. */
	readonly stalls?: StallPolicy | undefined;
	/** There has been progress all the way from its last event, so that is no silence. */
	readonly hadNoGap?: boolean | undefined;
};

/** It lasts from `since` until there is progress. */
export type RunWait = Pick<Wait<WaitReason>, 'type' | 'reason'> &
	WaitNote & {readonly since: LogRow};

export type RunEnd = Pick<End<RunOutcome>, 'type' | 'ending'> & {
	/** A stall that this ends counts as resumed. */
	readonly isProgress?: boolean;
	/** The run was taken to be over already, and turns out to have ended otherwise. */
	readonly correction?: {readonly end: number; readonly note?: Note};
};

export type Spending = Pick<Usage, 'type' | 'tokens'> & Partial<Pick<Usage, 'model'>>;

/** Tokens that belong to no run. They replace any that were stated under the same `key`. */
export type UsageStated = Spending & {readonly subject: Subject; readonly key?: string};

/** The agent exists at the row's time. Each field that is given holds from then. */
export type AgentStated = Pick<AgentChange, 'type' | 'model'> & {
	readonly id: string;
	/** The row is a sign of its progress. */
	readonly isActive?: boolean | undefined;
	readonly profile?: Profile | undefined;
	/** For sources that name one model, with no word on what was asked for. */
	readonly servedModel?: string | undefined;
	readonly context?: ContextUse | undefined;
	/** `false` for nothing. */
	readonly doing?: string | false | undefined;
	/** Other ids by which `--agent` finds it. */
	readonly aliases?: readonly string[] | undefined;
	/** These are as in AgentHistory, and hold for all its time. */
	readonly constants?: AgentConstants | undefined;
};

type AgentConstants = {
	readonly since?: number;
	readonly until?: number;
	readonly isOnRoster?: boolean;
	readonly logsSteps?: boolean;
	readonly project?: string | undefined;
	readonly host?: string | undefined;
	readonly glow?: Glow;
};

export type SprintStated = {
	readonly type: 'sprint';
	readonly id: string;
	readonly profile?: SprintProfile | undefined;
	readonly end?: number | undefined;
	readonly isDeclared?: boolean | undefined;
};

/** An interval that the source records whole, or with no `start` a point at the row's time. */
export type WholeEpisode = {
	[Name in TableName]: Omit<Draft<Name>, 'origin' | 'start'> & {
		readonly type: 'episode';
		readonly table: Name;
		readonly start?: number;
	};
}[TableName];

export function markOn(subject: Subject, note: MarkNote, kind: MarkKind = 'event'): WholeEpisode {
	return {type: 'episode', table: 'marks', subject, kind, note};
}
