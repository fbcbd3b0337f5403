// No coding agent specifies its files, so an optional field of an unexpected shape is taken as absent.

import {type Digest, digest} from '../store/digest.ts';
import type {ItemStatus, Todo} from '../tracking/events.ts';
import type {JsonObject} from './format.ts';
import {isObject, textOf} from './validation.ts';

const nothing: JsonObject = {};

export const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : nothing);

/** The items of a list of objects. */
export const listOf = (value: unknown): JsonObject[] =>
	Array.isArray(value) ? value.map(fieldsOf) : [];

/** The fields of a JSON text that holds an object. */
export function parseFields(text: unknown): JsonObject {
	try {
		return typeof text === 'string' ? fieldsOf(JSON.parse(text)) : nothing;
	} catch {
		return nothing;
	}
}

export const countOf = (value: unknown): number | undefined =>
	typeof value === 'number' && value >= 0 && value < 1e12 ? value : undefined;

/** A time that is given in seconds since 1970. */
export function epochSecondsOf(value: unknown): number | undefined {
	return typeof value === 'number' && value > 0 && value < 1e11
		? Math.round(value * 1000)
		: undefined;
}

/** A time that is given in milliseconds since 1970. */
export const epochMillisecondsOf = (value: unknown): number | undefined =>
	typeof value === 'number' ? epochSecondsOf(value / 1000) : undefined;

const itemStatuses: readonly ItemStatus[] = ['pending', 'in_progress', 'completed', 'deleted'];

export const statusOf = (word: unknown): ItemStatus | undefined =>
	word === 'cancelled' ? 'deleted' : itemStatuses.find((status) => status === word);

export function todosOf(list: readonly unknown[], titleField: string): Todo[] {
	return list.map(fieldsOf).flatMap((item) => {
		const title = textOf(item[titleField]);
		return title ? {title, status: statusOf(item.status) ?? 'pending'} : [];
	});
}

/** Tells whether two calls ask the same. A long input is known by its start and its length. */
export function digestOfCall(tool: string, input: unknown): Digest {
	const text = typeof input === 'string' ? input : (JSON.stringify(input) ?? '');
	return digest(`${tool} ${text.length} ${text.slice(0, 1000)}`);
}

/** The first line of a text, cut to a length that any screen can use. */
export function oneLineOf(value: unknown): string | undefined {
	return textOf(value)?.trim().split('\n', 1)[0]?.slice(0, 200);
}
