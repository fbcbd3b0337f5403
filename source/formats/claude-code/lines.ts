// The lines of a transcript, as far as schemas/claude-code.schema.json vouches for them.
import validator from '../../../schemas/claude-code.schema.json?validator';
import type {JsonObject} from '../format.ts';
import {type Optional, textOf} from '../shared/validation.ts';

export type Line = JsonObject & {readonly type: string; readonly timestamp: string} & Optional<{
		uuid: string;
		parentUuid: string;
		sessionId: string;
		agentId: string;
		isSidechain: boolean;
		cwd: string;
		gitBranch: string;
		entrypoint: string;
	}>;

export type Content = string | readonly JsonObject[];

export type UserLine = JsonObject & {readonly message: {readonly content: Content}};

export type Message = Optional<{
	id: string;
	model: string;
	stop_reason: string;
	content: Content;
	usage: Optional<{
		input_tokens: number;
		output_tokens: number;
		cache_creation_input_tokens: number;
		cache_read_input_tokens: number;
	}>;
}>;

export type AssistantLine = JsonObject & {readonly message: Message};

export const validLine = validator<Line>();
export const validUser = validator<UserLine>('user');
export const validAssistant = validator<AssistantLine>('assistant');

/** A message's own text, less the blocks that an editor or the tool puts before it. */
export function textIn(content: unknown): string {
	if (!Array.isArray(content)) return textOf(content) ?? '';
	const isOwn = (text: unknown): boolean =>
		typeof text === 'string' && !/^<(ide_|system-reminder>)/.test(text);
	return content.find((block) => isOwn(block?.text))?.text ?? '';
}
