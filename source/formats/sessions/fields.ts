// Neither tool specifies its files, so an optional field of an unexpected shape is taken as absent.
import type {JsonObject} from '../format.ts';
import {isObject, textOf} from '../shared/validation.ts';
import type {ItemStatus, Todo} from './steps.ts';

const nothing: JsonObject = {};

export const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : nothing);

/** The fields of a JSON text that holds an object. */
export function parseFields(text: unknown): JsonObject {
	try {
		return typeof text === 'string' ? fieldsOf(JSON.parse(text)) : nothing;
	} catch {
		return nothing;
	}
}

const itemStatuses: readonly ItemStatus[] = ['pending', 'in_progress', 'completed', 'deleted'];

export const statusOf = (word: unknown): ItemStatus | undefined =>
	itemStatuses.find((status) => status === word);

export function todosOf(list: readonly unknown[], titleField: string): Todo[] {
	return list.map(fieldsOf).flatMap((item) => {
		const title = textOf(item[titleField]);
		return title ? {title, status: statusOf(item.status) ?? 'pending'} : [];
	});
}
