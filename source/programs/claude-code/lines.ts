// The lines of a transcript, as far as schemas/claude-code.schema.json vouches for them.
import validator from '../../../schemas/claude-code.schema.json?validator';
import type {JsonObject} from '../../parsing/format.ts';
import {type Optional, textOf} from '../../parsing/validation.ts';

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

/** What the members of a team call the session that leads it. */
export const leadName = 'team-lead';

export type Content = string | readonly JsonObject[];

export type UserLine = JsonObject & {readonly message: {readonly content: Content}};

export type Counts = JsonObject &
	Optional<{
		input_tokens: number;
		output_tokens: number;
		cache_creation_input_tokens: number;
		cache_read_input_tokens: number;
	}>;

export type Message = Optional<{
	id: string;
	model: string;
	stop_reason: string;
	content: Content;
	usage: Counts & Optional<{iterations: readonly Counts[]}>;
}>;

export type AssistantLine = JsonObject & {readonly message: Message};

export const validLine = validator<Line>();
export const validUser = validator<UserLine>('user');
export const validAssistant = validator<AssistantLine>('assistant');

export const blocksIn = (content: Content | null | undefined): readonly JsonObject[] =>
	Array.isArray(content) ? content : [];

export const isAddedContext = (text: string): boolean => /^<(ide_|system-reminder>)/.test(text);

/** A message's own text. The blocks that an editor or the tool adds count only if it has no other. */
export function textIn(content: unknown): string {
	if (!Array.isArray(content)) return textOf(content)?.trimStart() ?? '';
	const texts = content.flatMap((block) => textOf(block?.text)?.trimStart() ?? []);
	const hasImage = content.some((block) => block?.type === 'image');
	return texts.find((text) => !isAddedContext(text)) ?? (hasImage ? '' : (texts[0] ?? ''));
}
