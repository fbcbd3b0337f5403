// The format lets any writer add fields, so another writer's may have the names of crew-top's own.
import type {ValidateFunction} from 'ajv';
import {explain, isObject} from '../../parsing/validation.ts';

/** crew-top reads these in any record, where they have the right type. */
const ofAnyRecord = ['source', 'synthetic', 'note'];
const ofVersion = ['sprint', 'known_from'];
const ofInterval = [...ofVersion, 'outcome'];

/** The fields that an export adds, at the top level and to the items of each list. */
const exportFields: Readonly<Record<string, readonly string[]>> = {
	top: ['tokens', 'recorded_from', 'episodes', 'unread', 'operator_seen'],
	agents: ['history'],
	sprints: ['standing', 'details'],
	work: [...ofVersion, 'ended_at'],
	deliveries: [...ofVersion, 'manner'],
	events: ['known_from'],
	models: ['known_from'],
	stalls: ofInterval,
	findings: [...ofInterval, 'peer'],
	cyber: ofInterval,
	fanouts: ofInterval,
};

export const isExportField = (list: string, field: string): boolean =>
	exportFields[list]?.includes(field) ?? false;

export function dropExportFields(list: string, item: unknown): void {
	if (!isObject(item)) return;
	for (const field of exportFields[list] ?? []) Reflect.deleteProperty(item, field);
}

/** Validates an item. An extra field that does not fit is dropped, so that the item is kept. */
export function validateLeniently<Item>(
	validate: ValidateFunction<Item>,
	list: string,
	item: unknown,
	warn: (cause: string) => void,
): item is Item {
	while (!validate(item)) {
		const field = validate.errors?.[0]?.instancePath.split('/')[1] ?? '';
		if (!ofAnyRecord.includes(field) && !isExportField(list, field)) return false;
		warn(`${explain(validate, item)}, so "${field}" is ignored`);
		Reflect.deleteProperty(item as object, field);
	}
	return true;
}
