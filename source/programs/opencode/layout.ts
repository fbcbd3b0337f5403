// OpenCode 1.x and 2.x keep the same facts in different tables. A *layout* reads one version's
// tables as the messages defined here, so that the rest of the folder serves both.

import validator from '../../../schemas/opencode.schema.json?validator';
import {failureCause} from '../../parsing/failure.ts';
import {epochMillisecondsOf, parseFields} from '../../parsing/fields.ts';
import type {Database, JsonObject} from '../../parsing/format.ts';
import {explain, type Optional} from '../../parsing/validation.ts';
import type {Digest} from '../../store/digest.ts';
import type {Settling} from '../../tracking/events.ts';
import type {ToolCall} from './tools.ts';

export type Layout = {
	/** The tables that it needs. Others in the same file hold login secrets. */
	readonly tables: {readonly sessions: string; readonly messages: string; readonly parts?: string};
	/** A session's next messages after a position, in order. Fewer than `pageSize` are the last. */
	messages(database: Database, session: string, after: Position): Promise<Message[]>;
	commandStarts?(database: Database, session: string): Promise<CommandStarts>;
};

/** When each of a session's commands began to run, by its call's id, where that is recorded. */
export type CommandStarts = ReadonlyMap<unknown, number | undefined>;

export const pageSize = 50;

/** The number by which a session's messages are sorted, and the id that breaks a tie. */
export type Position = readonly [number, string];

export type Message = Content & {readonly position: Position};

export type Content =
	| {readonly type: 'prompt'; readonly at: number; readonly text: Digest}
	| {readonly type: 'turn-end'; readonly at: number; readonly end: TurnEnd}
	| Reply
	/** Its row is there, and what it says is still to be written. */
	| {readonly type: 'blank'}
	| {readonly type: 'unusable'; readonly cause: string}
	| {readonly type: 'other'};

export type TurnEnd = {
	readonly ending: Settling['ending'] | 'interrupted';
	readonly cause?: string | undefined;
};

/** One call to the model, with the tools that it asked for. Its row changes until it is completed. */
export type Reply = {
	readonly type: 'reply';
	readonly at: number;
	readonly completedAt: number | undefined;
	readonly model: string | undefined;
	readonly effort: string | undefined;
	readonly usage: Pick<Data, 'tokens' | 'cost'>;
	/** Its session began under a version that counted the reasoning in `output` too. */
	readonly mayIncludeReasoning?: boolean;
	/** It summarises the conversation, so its input says nothing of the context that is left. */
	readonly isCompaction: boolean;
	/** When the model was seen to be writing. */
	readonly writtenAt: readonly number[];
	readonly calls: readonly ToolCall[];
	readonly retry?: {readonly at: number; readonly isRateLimit: boolean} | undefined;
	/** How it ends the turn, if it does. */
	readonly end: TurnEnd | undefined;
	/** The turn may go on at once in spite of that. */
	readonly mayGoOn: boolean;
	/** A tool has ended the turn by turning to the person, perhaps before the reply is completed. */
	readonly handOver?: {readonly at: number; readonly hasPlan: boolean} | undefined;
};

/** A message's `data` column, as far as schemas/opencode.schema.json vouches for it. */
export type Data = JsonObject & {
	readonly time: JsonObject & {readonly created: number} & Optional<{completed: number}>;
} & Optional<{
		cost: number;
		tokens: Optional<{
			input: number;
			output: number;
			reasoning: number;
			total: number;
			cache: Optional<{read: number; write: number}>;
		}>;
	}>;

const validData = validator<Data>();

/** `row` has the columns `position`, `id` and `data`. */
export function messageOf(row: JsonObject, contentOf: (data: Data) => Content): Message {
	const position: Position = [Number(row.position), String(row.id)];
	const data = parseFields(row.data);
	if (validData(data)) return {...contentOf(data), position};
	const isEmpty = Object.keys(data).length === 0;
	const cause = isEmpty ? '"data" is not a JSON object' : explain(validData, data);
	return {type: 'unusable', cause, position};
}

export const timesOf = (values: readonly unknown[]): number[] =>
	values.flatMap((value) => epochMillisecondsOf(value) ?? []);

export const failureOf = (status: unknown, kind: unknown): TurnEnd =>
	status === 429 ? {ending: 'rate-limited'} : {ending: 'failed', cause: failureCause(status, kind)};
