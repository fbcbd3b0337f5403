// The lines of a transcript, as far as schemas/qwen-code.schema.json vouches for them.
import validator from '../../../schemas/qwen-code.schema.json?validator';
import {fieldsOf, listOf} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {type Optional, textOf} from '../../parsing/validation.ts';

export type Line = JsonObject & {
	readonly type: string;
	readonly uuid: string;
	readonly sessionId: string;
	readonly timestamp: string;
};

export type Response = JsonObject &
	Optional<{
		input_token_count: number;
		cached_content_token_count: number;
		output_token_count: number;
		total_token_count: number;
	}>;

export const validLine = validator<Line>();
export const validResponse = validator<Response>('response');

export const partsOf = (line: JsonObject): JsonObject[] => listOf(fieldsOf(line.message).parts);

export const textIn = (line: JsonObject): string =>
	partsOf(line)
		.flatMap((part) => textOf(part.text) ?? [])
		.join('\n');
