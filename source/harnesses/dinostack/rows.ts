import type {LogRow} from '../../parsing/format.ts';
import type {Tokens} from '../../pricing/tokens.ts';
import type {Missed} from '../../sentinel/review-rules.ts';
import type {Digest} from '../../store/digest.ts';

export type Completion = {
	/** `agent_id` */
	readonly agent: Digest;
	/** The spawn's running total. */
	readonly tokens: Tokens | undefined;
	readonly model: string | undefined;
	/** It may be an internal helper's, which took the start of a spawn that still runs. */
	readonly doubtful: boolean;
	/** The spawn did not do its job. A review or a check that gave a verdict did. */
	readonly hasFailed: boolean;
	readonly signedOff: boolean | undefined;
	readonly criticalFindings: number;
	/** 0 when the row does not say. */
	readonly round: number;
	readonly unit: string | undefined;
	readonly qaResult: string | undefined;
};

/** A start, or with `completion` an end. */
export type SpawnRow = LogRow & {
	readonly type: 'spawn';
	readonly role: string;
	readonly task: string | undefined;
	readonly session: string | undefined;
	/** Written by a hook, not by the conductor. */
	readonly hook: boolean;
	/** `tool_use_id` */
	readonly call: Digest;
	/** `spawn_id`, or a completion's `paired_spawn_id`. */
	readonly spawn: Digest;
	readonly completion: Completion | undefined;
};

export type Notice =
	| {readonly event: 'overreach'; readonly toolCalls: number | undefined}
	| {readonly event: 'disagreement'; readonly missed: Missed}
	| {readonly event: 'workaround'; readonly tool: string}
	| {readonly event: 'writeback'; readonly outcome: string | undefined}
	| {readonly event: 'other'; readonly name: string};

/** Any other event. */
export type NoticeRow = LogRow & {
	readonly type: 'notice';
	readonly role: string | undefined;
	readonly task: string | undefined;
	readonly session: string | undefined;
	readonly notice: Notice;
};

/** A task as `tasks.jsonl` has it, with its partial rows so far folded together. */
export type TaskRow = LogRow & {
	readonly type: 'task';
	readonly task: string;
	readonly ticket: string | undefined;
	readonly title: string | undefined;
	readonly role: string | undefined;
	readonly status: string;
	readonly dependsOn: readonly string[];
	readonly inScope: readonly string[];
	readonly modified: readonly string[];
};

export type TotalRow = LogRow & {
	readonly type: 'total';
	readonly session: string;
	readonly developer: string | undefined;
	readonly tokens: Tokens | undefined;
};

/** Says that there is a log, whose stalls are then zero and not unknown even if all its rows are ignored. */
export type OpeningRow = LogRow & {readonly type: 'opening'};

export type DinoStackRow = OpeningRow | SpawnRow | NoticeRow | TaskRow | TotalRow;
