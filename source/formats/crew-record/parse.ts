import validator from '../../../schemas/crew-record.schema.json?validator';
import {timeOf} from '../../text/timestamp.ts';
import {UserError} from '../../text/user-error.ts';
import type {DocumentKind, JsonObject, Row, Sink} from '../format.ts';
import {accept, explain, isObject, parseJsonDocument} from '../shared/validation.ts';
import {respellKeywords} from './keywords.ts';
import {setPlace} from './place.ts';
import {type CrewRecord, recordVersions} from './record.ts';
import {warnOfDoubts} from './warnings.ts';

/** A whole record, dated at its present. */
export type RecordRow = Row & {readonly record: CrewRecord};

/** Each list, with the schema's name for its items. */
const lists = {
	projects: 'project',
	agents: 'agent',
	sprints: 'sprint',
	work: 'work',
	deliveries: 'delivery',
	events: 'event',
	fanouts: 'fanout',
	stalls: 'stall',
	findings: 'finding',
	cyber: 'cyber',
	models: 'model',
	episodes: 'episode',
};

/** Keys come in any order, so a long list may push the version out of the file's head. */
const marker = new RegExp(
	String.raw`"(schema_version|generated_at)"\s*:\s*"|"(${Object.keys(lists).join('|')})"\s*:\s*\[\s*\{|"tokens_norm_5min"`,
);

export const recordDocument: DocumentKind<RecordRow> = {
	shape: 'document',
	recognises: (head) => head.startsWith('{') && marker.test(head),
	parse(text, sink) {
		const document = parseJsonDocument(text);
		checkEnvelope(document);
		const record = withoutNulls(keepGoodParts(document, sink)) as CrewRecord;
		respellKeywords(record);
		warnOfDoubts(record, sink);
		sink.add({at: timeOf(record.now ?? record.generated_at), file: sink.file, line: 0, record});
	},
};

function checkEnvelope(document: JsonObject): void {
	const version = document.schema_version;
	if (version !== undefined && !recordVersions.some((known) => known === version)) {
		const named = JSON.stringify(version).slice(0, 60);
		throw new UserError(`its format version is ${named}; crew-top reads ${recordVersions[0]}`);
	}
	const validate = validator();
	if (!validate(document)) throw new UserError(`not a Crew Record: ${explain(validate, document)}`);
}

function keepGoodParts(document: JsonObject, sink: Sink<RecordRow>): JsonObject {
	const record: Record<string, unknown> = {...document};
	let count = 0;
	for (const [name, definition] of Object.entries(lists)) {
		const validate = validator<object>(definition);
		const list = document[name] ?? undefined;
		if (list !== undefined && !Array.isArray(list)) sink.skip('it must be an array', name);
		const good = (Array.isArray(list) ? list : undefined)?.filter((item, index) => {
			// Joined, since V8 would keep a template's pieces apart, in four times the room.
			const pointer = [name, '[', index, ']'].join('');
			if (!accept(validate, item, sink, pointer)) return false;
			setPlace(item, {file: sink.file, pointer});
			return true;
		});
		record[name] = good;
		count += good?.length ?? 0;
	}
	sink.countItems(Math.max(1, count));

	const isGood = (definition: string, value: unknown, pointer: string): boolean =>
		value !== undefined && value !== null && accept(validator(definition), value, sink, pointer);
	for (const name of ['nudges', 'glow_window', 'recorded_from', 'tokens']) {
		if (!isGood(name, record[name], name)) record[name] = undefined;
	}
	const glow = isObject(record.glow) ? Object.entries(record.glow) : undefined;
	record.glow =
		glow && Object.fromEntries(glow.filter(([id, one]) => isGood('glow', one, `glow.${id}`)));
	return record;
}

/** A null field means the same as a missing one. In a list, a null is a gap and stays. */
function withoutNulls(value: unknown): unknown {
	if (Array.isArray(value)) for (const item of value) withoutNulls(item);
	else if (isObject(value)) {
		const object: Record<string, unknown> = value;
		for (const key in object) {
			if (object[key] === null) object[key] = undefined;
			else withoutNulls(object[key]);
		}
	}
	return value;
}
