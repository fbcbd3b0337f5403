// The tracking events of a *harness*: a program that hands work to agents and logs their runs, as
// DinoStack does. A coding agent's transcript leaves its runs to be inferred; a harness states them.

import type {Tokens} from '../../pricing/tokens.ts';
import type {FindingEvidence} from '../../sentinel/findings.ts';
import type {FindingKind} from '../../sentinel/rules.ts';
import type {ContextUse, Glow, ModelUse, Profile} from '../../timeline/agent-history.ts';
import type {Draft} from '../../timeline/episode.ts';
import type {
	DeliveryNote,
	FindingNote,
	Kinds,
	MarkKind,
	MarkNote,
	Note,
	NudgeManner,
	NudgeSummary,
	RunId,
	RunOutcome,
	SprintProfile,
	Subject,
	TableName,
	WaitNote,
	WorkId,
	WorkNote,
	WorkOutcome,
} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import type {StallPolicy} from '../machine/run-state.ts';
import type {WorkStated} from '../work.ts';

export type HarnessEvent =
	RunEvent | WorkEvent | ReviewEvent | FindingEvent | RosterEvent | PointEvent | WholeEpisode;

export type RunEvent = {readonly run: RunId} & (
	| RunBegan
	| RunProgressed
	/** Something shows that it is not lost, but is no progress. */
	| {readonly type: 'run-alive'}
	/** It has waited for a person since that row. Progress ends it. An equal note makes no new version. */
	| {readonly type: 'run-waits'; readonly since: LogRow; readonly note: WaitNote}
	/** It may be over or not, and so ends quietly at the moment when it would stall. */
	| {readonly type: 'run-may-have-ended'}
	/** With `isProgress`, a stall that this ends counts as resumed. */
	| {readonly type: 'run-ended'; readonly outcome: RunOutcome; readonly isProgress?: boolean}
	/** It turns out to belong to another agent, work item or sprint. */
	| {readonly type: 'run-moved'; readonly subject: Subject}
	| RunCorrected
	/** A running total, which replaces the one before. */
	| {readonly type: 'run-spent'; readonly tokens: Tokens; readonly model: string | undefined}
);

/** For a run that has ended, it says that the run goes on after all. */
export type RunBegan = {
	readonly type: 'run-began';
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

/** A run that is over turns out to have ended otherwise. */
export type RunCorrected = {
	readonly type: 'run-corrected';
	readonly end: number;
	readonly outcome: RunOutcome;
	readonly note?: Note | undefined;
};

export type RunProgressed = {
	readonly type: 'run-progressed';
	/** Replaces the policy that it had. */
	readonly stalls?: StallPolicy | undefined;
	/** There has been progress all the way from its last event, so that is no silence. */
	readonly hadNoGap?: boolean | undefined;
};

type WorkEvent =
	| WorkStated
	/** It turns out never to have been a work item. Its findings pass to `heir`. */
	| {readonly type: 'work-withdrawn'; readonly work: WorkId; readonly heir?: Subject};

/** Work that passes between a producer and a reviewer. Whoever's turn it is has a run going. */
type ReviewEvent =
	| ({readonly type: 'commissioned' | 'commission-changed'; readonly work: string} & Commission)
	| {readonly type: 'commission-closed'; readonly work: string; readonly outcome: WorkOutcome}
	/** An agent has named the item, which brings it back if it was lost. */
	| {readonly type: 'commission-named'; readonly work: string}
	/** It counts on all that the agent holds. */
	| {readonly type: 'agent-progressed'; readonly agent: string}
	| Message
	/** One who was taken for an agent is a person, so what they have sent becomes nudges. */
	| {readonly type: 'person-identified'; readonly id: string};

export type Commission = {
	readonly producer?: string | undefined;
	readonly reviewer?: string | undefined;
	readonly sprint?: string | undefined;
	readonly note?: WorkNote | undefined;
};

/** The operator is not an agent, so `from` or `to` is missing where it is a party. */
export type Message = {
	readonly type: 'message';
	readonly from: string | undefined;
	readonly to: string | undefined;
	readonly byOperator: boolean;
	readonly toOperator: boolean;
	readonly kind: string | undefined;
	readonly work: string | undefined;
	readonly sprint?: string | undefined;
	readonly manner?: NudgeManner | undefined;
	readonly note?: DeliveryNote | undefined;
};

/** Whose findings they are: a work item's, or those of something else that the format names. */
export type FindingScope = {readonly work: WorkId} | {readonly other: string};

export type FindingEvent =
	| {
			readonly type: 'concern';
			readonly scope: FindingScope;
			/** What a Sentinel rule has returned. */
			readonly concern: FindingEvidence | undefined;
			readonly subject: Subject;
			/** These two are as in sentinel/findings.ts. */
			readonly about?: string | undefined;
			readonly clearable?: boolean | undefined;
			/** The condition stays true once it is reached, and is raised only the first time. */
			readonly isLasting?: boolean | undefined;
	  }
	| {
			readonly type: 'concern-cleared';
			readonly scope: FindingScope;
			readonly kind: FindingKind;
			readonly about?: string | undefined;
	  }
	/** The work is heard of again, which keeps its findings open, unless it has been dropped. */
	| {readonly type: 'concerns-renewed'; readonly work: WorkId; readonly isDropped?: boolean}
	/** From the harness's own watchdog. A repeat opens no second one, but may change the severity. */
	| {
			readonly type: 'finding';
			readonly subject: Subject;
			readonly kind: string | undefined;
			readonly note: FindingNote;
	  }
	/** Closes those that agree with it in every field that it gives. */
	| {
			readonly type: 'finding-cleared';
			readonly agent: string | undefined;
			readonly kind: string | undefined;
			readonly work: string | undefined;
	  };

type RosterEvent = AgentStated | SprintStated | RecordStated;

/** The agent exists at the row's time. Each field that is given holds from then. */
export type AgentStated = {
	readonly type: 'agent';
	readonly id: string;
	/** The row is a sign of its progress. */
	readonly isActive?: boolean | undefined;
	readonly profile?: Profile | undefined;
	readonly model?: ModelUse | undefined;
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
	readonly glow?: Glow;
};

export type SprintStated = {
	readonly type: 'sprint';
	readonly id: string;
	readonly profile?: SprintProfile | undefined;
	readonly end?: number | undefined;
	readonly isDeclared?: boolean | undefined;
};

/** The source is a record, whose present is the row's time. It says itself what became of its work. */
export type RecordStated = {
	readonly type: 'record';
	readonly document: object;
	readonly isSynthetic: boolean;
	readonly derivesStalls: boolean;
	readonly nudgeSummary: NudgeSummary | undefined;
};

export type PointEvent =
	| {
			readonly type: 'mark';
			readonly subject: Subject;
			readonly kind: MarkKind;
			readonly note: MarkNote;
	  }
	| {
			readonly type: 'nudge';
			readonly subject: Subject;
			readonly kind: string;
			readonly manner: NudgeManner;
			readonly note?: DeliveryNote | undefined;
	  }
	| {
			readonly type: 'usage';
			readonly subject: Subject;
			readonly tokens: Tokens;
			readonly model?: string | undefined;
			/** With one, it can be withdrawn. */
			readonly key?: string | undefined;
	  }
	| {readonly type: 'usage-withdrawn'; readonly key: string};

/** An interval that the source records whole. Nothing is derived from it. */
export type WholeEpisode = {
	[Name in TableName]: Omit<Draft<Name>, 'origin'> & {
		readonly type: 'episode';
		readonly table: Name;
	};
}[TableName];
