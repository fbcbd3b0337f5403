// The lines of a session, as far as schemas/pi.schema.json vouches for them.
import validator from '../../../schemas/pi.schema.json?validator';
import type {JsonObject} from '../../parsing/format.ts';
import type {Optional} from '../../parsing/validation.ts';

export type Counts = JsonObject &
	Optional<{
		input: number;
		output: number;
		cacheRead: number;
		cacheWrite: number;
		cacheWrite1h: number;
		totalTokens: number;
	}>;

export type Line = JsonObject & {readonly type: string; readonly timestamp: string} & Optional<{
		usage: Counts;
	}>;

export type Header = JsonObject & {readonly id: string} & Optional<{cwd: string}>;

export type Message = JsonObject & {readonly role: string} & Optional<{usage: Counts}>;

export const validLine = validator<Line>();
export const validHeader = validator<Header>('header');
export const validMessageLine = validator<JsonObject & {readonly message: Message}>('messageLine');
export const validCounts = validator<Counts>('counts');
