// What is kept of a log record or a span, in words that fit every program. No field here could hold
// a command or its output.

import type {LogRow} from '../parsing/format.ts';
import type {Tokens} from '../pricing/tokens.ts';
import type {Digest} from '../store/digest.ts';
import type {Ending} from '../tracking/events.ts';

export type TelemetryRecord = LogRow & {
	/** The same in a batch that is sent again. */
	readonly id: Digest;
	readonly sender: Sender;
	readonly step: Step;
} & Figures;

/** What holds for all of one program's telemetry. */
export type Traits = {
	/** The name of the program's format. */
	readonly program: string;
	/** It sends no end for the turn of a sub-agent that is cut off. */
	readonly omitsSubagentEnds?: boolean;
	/** It asks for a session's title in another conversation, opened soon after the prompt. */
	readonly opensTitleCalls?: boolean;
	/** A session's folder is named only by a span in the trace of one of its turns. */
	readonly namesFolderInSpan?: boolean;
};

/** Who sent a record. Many records share one. */
export type Sender = Traits & {
	/** Missing on a span that names only its trace. */
	readonly session?: string | undefined;
	/** A sub-agent that sends under its session's id. */
	readonly subagent?: string | undefined;
	readonly role?: string | undefined;
	readonly host?: string | undefined;
	readonly project?: string | undefined;
	readonly isHeadless?: boolean | undefined;
};

/** What happened, without the figures that differ each time. Many records share one. */
export type Step =
	/** `mayBeTitleCall`: it has the settings of the conversations that only ask for a title. */
	| {readonly type: 'opened'; readonly mayBeTitleCall: boolean}
	| {readonly type: 'prompt'}
	| {readonly type: 'command'; readonly endsSession: boolean}
	/** The model has accepted a request, and has yet to finish its response. */
	| {readonly type: 'request'}
	| Response
	/** A span has said why a response ended. */
	| {readonly type: 'stop'; readonly wantsTool: boolean}
	/** A request has failed. Unless that `isFinal`, the program may send it again. */
	| {readonly type: 'failure'; readonly isFinal: boolean; readonly isRateLimit: boolean}
	| Decision
	| ToolResult
	| {readonly type: 'spawn'; readonly child: string; readonly name: string | undefined}
	| {readonly type: 'turn-end'; readonly ending: Ending}
	| {readonly type: 'subagent-end'; readonly isInBackground: boolean}
	/** A span has named the folder in which its trace's conversation works. */
	| {readonly type: 'folder'; readonly name: string};

export type Response = {
	readonly type: 'response';
	readonly model: string | undefined;
	/** It serves the program itself, as a title does. It costs tokens, but is no progress. */
	readonly isAside: boolean;
	readonly isCancelled?: boolean | undefined;
	readonly window?: number | undefined;
	readonly tier?: string | undefined;
};

export type Decision = {
	readonly type: 'decision';
	readonly tool: string;
	readonly isAllowed: boolean;
	readonly isByPerson: boolean;
	readonly waitsForAgents?: boolean | undefined;
};

export type ToolResult = {
	readonly type: 'result';
	readonly tool: string;
	/** Missing where the record does not tell. */
	readonly hasFailed: boolean | undefined;
	/** It comes from a conversation that another has spawned. */
	readonly isSpawned?: boolean | undefined;
};

export type Figures = {
	/** The call of a decision or a result. Otherwise the trace, if the program sends spans. */
	readonly key?: Digest | undefined;
	/** For how long the request or the call had been going on. */
	readonly took?: number | undefined;
	readonly tokens?: Tokens | undefined;
	readonly cachedForAnHour?: number | undefined;
	readonly cost?: number | undefined;
};
