// The lines of a chat, as far as schemas/gemini-cli.schema.json vouches for them.
import validator from '../../../schemas/gemini-cli.schema.json?validator';
import type {JsonObject} from '../../parsing/format.ts';
import type {Optional} from '../../parsing/validation.ts';

export type Header = JsonObject & {readonly sessionId: string} & Optional<{
		kind: string;
		startTime: string;
		lastUpdated: string;
	}>;

export type Counts = Optional<{
	input: number;
	cached: number;
	output: number;
	thoughts: number;
	tool: number;
}>;

export type ToolCall = JsonObject & {readonly id: string; readonly name: string} & Optional<{
		timestamp: string;
	}>;

export type Message = JsonObject & {
	readonly id: string;
	readonly timestamp: string;
	readonly type: string;
} & Optional<{model: string; tokens: Counts; toolCalls: readonly ToolCall[]}>;

export const validMessage = validator<Message>();
export const validHeader = validator<Header>('header');
