// Each line is one OTLP request: resources, each with scopes, each with log records or spans.

import validator from '../../schemas/opentelemetry.schema.json?validator';
import {epochMillisecondsOf, fieldsOf, listOf} from '../parsing/fields.ts';
import type {JsonObject, LogKind, Sink} from '../parsing/format.ts';
import {accept, textOf} from '../parsing/validation.ts';
import {digest} from '../store/digest.ts';
import {getOrCreate} from '../store/maps.ts';
import {parseTimestamp} from '../text/timestamp.ts';
import {Attributes, numberOf} from './attributes.ts';
import type {Dialect} from './dialect.ts';
import type {TelemetryRecord} from './records.ts';

type Request = JsonObject & {
	readonly resourceLogs?: readonly unknown[];
	readonly resourceSpans?: readonly unknown[];
};

const validRequest = validator<Request>();

export const requestsIn = (dialects: readonly Dialect[]): LogKind<TelemetryRecord> => ({
	shape: 'lines',
	recognises: (value) => validRequest(value),
	open: (sink) => (request) => {
		if (!accept(validRequest, request, sink)) return;
		for (const each of request.resourceLogs ?? [])
			readResource(each, 'scopeLogs', 'logRecords', dialects, sink);
		for (const each of request.resourceSpans ?? [])
			readResource(each, 'scopeSpans', 'spans', dialects, sink);
	},
});

function readResource(
	value: unknown,
	scopes: string,
	items: string,
	dialects: readonly Dialect[],
	sink: Sink<TelemetryRecord>,
): void {
	const fields = fieldsOf(value);
	const resource = new Attributes(fieldsOf(fields.resource).attributes);
	for (const scope of listOf(fields[scopes])) {
		// A person may have renamed the service.
		const names = [resource.text('service.name'), textOf(fieldsOf(scope.scope).name)];
		const dialect = dialects.find(({recognises}) => names.some((name) => recognises(name ?? '')));
		if (!dialect) continue;
		for (const item of listOf(scope[items])) readItem(item, resource, dialect, sink);
	}
}

function readItem(
	fields: JsonObject,
	resource: Attributes,
	dialect: Dialect,
	sink: Sink<TelemetryRecord>,
): void {
	const attributes = new Attributes(fields.attributes);
	const name = textOf(fields.name) ?? attributes.text('event.name') ?? '';
	const item = {name, attributes, resource, trace: digest(textOf(fields.traceId))};
	const readings = dialect.read(item);
	if (readings.length === 0) return;
	const label = (key: string): string | undefined => resource.text(key) ?? attributes.text(key);
	const sender = shared({
		...dialect.traits,
		...dialect.senderOf(item),
		host: label('host.name'),
		project: label('project') ?? label('vcs.repository.name'),
	});
	const time = timeOfItem(fields, attributes);
	if (time === undefined) sink.skip(`${name} has no valid time`);
	else if (!sender.session && readings[0]?.step.type !== 'folder') {
		sink.skip(`${name} names no session`);
	} else {
		// A batch may be sent twice, so an id is made only of what the record itself says.
		const common = [sender.session, sender.subagent, time, attributes.count('event.sequence')];
		for (const {before = 0, ...reading} of readings) {
			const id = digest([...common, reading.step.type, reading.key, reading.tokens].join());
			sink.add({
				at: time - before,
				file: sink.file,
				line: sink.line,
				id,
				sender,
				...reading,
				step: shared(reading.step),
			});
		}
	}
}

const sharedByContent = new Map<string, unknown>();

/** A fleet sends millions of records a day, which are kept. Few of their senders and steps differ. */
function shared<Value>(value: Value): Value {
	const content = JSON.stringify(value);
	if (sharedByContent.size > 10_000) sharedByContent.clear();
	return getOrCreate(sharedByContent, content, () => value) as Value;
}

/** A span is dated at its end, when it was sent. Codex leaves a log record's own time at zero. */
function timeOfItem(fields: JsonObject, attributes: Attributes): number | undefined {
	const stamp = attributes.text('event.timestamp');
	if (stamp !== undefined) return parseTimestamp(stamp);
	const nanoseconds = numberOf(fields.endTimeUnixNano ?? fields.timeUnixNano) ?? 0;
	return epochMillisecondsOf(nanoseconds / 1e6);
}
