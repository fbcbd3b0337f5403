import type {ValidateFunction} from 'ajv';
import validator from '../../../schemas/crew-record.schema.json?validator';
import type {DocumentKind, JsonObject, LogRow, Sink} from '../../parsing/format.ts';
import {explain, isObject, parseJsonDocument} from '../../parsing/validation.ts';
import {watchHeap} from '../../system/heap.ts';
import {timeOf} from '../../text/timestamp.ts';
import {UserError} from '../../text/user-error.ts';
import {setPlace} from '../../timeline/document-place.ts';
import {dropExportFields, isExportField, validateLeniently} from './extra-fields.ts';
import {respellKeywords} from './keywords.ts';
import type {UnreadSource} from './record.ts';
import {
	type CrewRecord,
	type RecordAgent,
	type RecordDelivery,
	type RecordEpisode,
	type RecordEvent,
	type RecordGlow,
	type RecordInterval,
	type RecordModel,
	type RecordNudges,
	type RecordProject,
	type RecordSprint,
	type RecordWork,
	recordVersions,
} from './record.ts';
import {warnOfDoubts} from './warnings.ts';

/** A whole record, dated at its present. */
export type RecordRow = LogRow & {readonly record: CrewRecord};

/** The validator of each list's items. */
const lists = {
	projects: validator<RecordProject>('project'),
	agents: validator<RecordAgent>('agent'),
	sprints: validator<RecordSprint>('sprint'),
	work: validator<RecordWork>('work'),
	deliveries: validator<RecordDelivery>('delivery'),
	events: validator<RecordEvent>('event'),
	fanouts: validator<RecordInterval>('fanout'),
	stalls: validator<RecordInterval>('stall'),
	findings: validator<RecordInterval>('finding'),
	cyber: validator<RecordInterval>('cyber'),
	models: validator<RecordModel>('model'),
	episodes: validator<RecordEpisode>('episode'),
	unread: validator<UnreadSource>('unread'),
	operator_seen: validator<{readonly at: string}>('operator_seen'),
};

const parts = {
	nudges: validator<RecordNudges>('nudges'),
	glow_window: validator<CrewRecord['glow_window']>('glow_window'),
	recorded_from: validator<CrewRecord['recorded_from']>('recorded_from'),
	tokens: validator<CrewRecord['tokens']>('tokens'),
};

const validGlow = validator<RecordGlow>('glow');
const validEnvelope =
	validator<Pick<CrewRecord, 'generated_at' | 'now' | 'source' | 'pm' | 'synthetic'>>();

/** Keys come in any order, so a long list may push the version out of the file's head. */
const marker = new RegExp(
	String.raw`"(schema_version|generated_at)"\s*:\s*"|"(${Object.keys(lists).join('|')})"\s*:\s*\[\s*\{|"tokens_norm_5min"`,
);

export const recordDocument: DocumentKind<RecordRow> = {
	shape: 'document',
	recognises: (head) => head.startsWith('{') && marker.test(head),
	isOneLiner: (value) =>
		recordVersions.some((known) => known === value.schema_version) && 'agents' in value,
	parse(text, sink) {
		const document = parseJsonDocument(text);
		checkEnvelope(document, sink);
		const record = withoutNulls(keepGoodParts(document, sink)) as CrewRecord;
		respellKeywords(record);
		warnOfDoubts(record, sink);
		sink.add({at: timeOf(record.now ?? record.generated_at), file: sink.file, line: 0, record});
	},
};

function checkEnvelope(document: JsonObject, sink: Sink<RecordRow>): void {
	const version = document.schema_version;
	if (version !== undefined && !recordVersions.some((known) => known === version)) {
		const named = JSON.stringify(version).slice(0, 60);
		throw new UserError(`its format version is ${named}; crew-top reads ${recordVersions[0]}`);
	}
	if (!validateLeniently(validEnvelope, 'top', document, (cause) => sink.warn(cause)))
		throw new UserError(`not a Crew Record: ${explain(validEnvelope, document)}`);
}

/** Every export has both fields. In any other record, an extra field means what its writer meant. */
function isExport({synthetic, episodes}: JsonObject): boolean {
	if (typeof synthetic !== 'boolean' || !Array.isArray(episodes)) return false;
	return episodes.length === 0 || episodes.some((episode) => lists.episodes(episode));
}

function keepGoodParts(document: JsonObject, sink: Sink<RecordRow>): JsonObject {
	const record: Record<string, unknown> = {...document};
	const isForeign = !isExport(document);
	if (isForeign) dropExportFields('top', record);
	const isGood = (
		validate: ValidateFunction,
		name: string,
		value: unknown,
		pointer = name,
	): value is object => {
		if (validateLeniently(validate, name, value, (cause) => sink.warn(cause, pointer))) return true;
		const cause = explain(validate, value);
		if (isExportField('top', name)) sink.warn(`${cause}, so it is ignored`, pointer);
		else sink.skip(cause, pointer);
		return false;
	};

	let count = 0;
	for (const [name, validate] of Object.entries(lists)) {
		const list = record[name] ?? undefined;
		if (list !== undefined && !Array.isArray(list)) sink.skip('it must be an array', name);
		const place = {file: sink.file, name};
		const good = (Array.isArray(list) ? list : undefined)?.filter((item, index) => {
			watchHeap();
			if (isForeign) dropExportFields(name, item);
			if (!isGood(validate, name, item, `${name}[${index}]`)) return false;
			setPlace(item, place, index);
			return true;
		});
		record[name] = good;
		count += good?.length ?? 0;
	}
	sink.countItems(Math.max(1, count));

	for (const [name, validate] of Object.entries(parts)) {
		const part = record[name] ?? undefined;
		if (part !== undefined && !isGood(validate, name, part)) record[name] = undefined;
	}
	const glow = isObject(record.glow) ? Object.entries(record.glow) : undefined;
	record.glow =
		glow &&
		Object.fromEntries(
			glow.filter(([id, one]) => one !== null && isGood(validGlow, 'glow', one, `glow.${id}`)),
		);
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
