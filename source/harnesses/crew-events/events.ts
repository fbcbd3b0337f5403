import validator from '../../../schemas/crew-event.schema.json?validator';
import type {JsonObject, LogKind, LogRow} from '../../parsing/format.ts';
import {keywords} from '../../parsing/keywords.ts';
import {accept, textOf} from '../../parsing/validation.ts';
import {slipOf} from '../../text/suggestions.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Note, Severity} from '../../timeline/vocabulary.ts';
import {commission} from '../../timeline/vocabulary.ts';

const textFields = [
	'work',
	'title',
	'sprint',
	'from',
	'to',
	'reviewer',
	'kind',
	'agent',
	'family',
	'model',
] as const;

type TextField = (typeof textFields)[number];

/** A field is validated only in the types that use it. In any other it may hold anything. */
type Line = JsonObject & {readonly at: string; readonly type: string};

export type EventRow = LogRow & {
	readonly type: string;
	readonly severity: Severity | undefined;
	readonly synthetic: boolean;
} & Partial<Record<TextField, string>>;

/** The fields without which an event of each type can have no effect. */
const needs = new Map<string, readonly TextField[]>([
	['commissioned', ['work', 'to']],
	['delivery', ['from', 'to']],
	['progress', ['from']],
	['converged', ['work']],
	['completed', ['work']],
	['terminated', ['work']],
	['cancelled', ['work']],
	['reopened', ['work']],
	['finding', ['agent', 'kind']],
	['finding_cleared', ['agent', 'kind']],
	['agent', ['agent']],
]);

const typeOf = keywords(needs.keys());
const deliveryKindOf = keywords(['review request', 'review disposition', 'question', commission]);
const familyOf = keywords(['human']);

const severities: readonly Severity[] = ['warning', 'critical'];

const validLine = validator<Line>();

export const eventsLog: LogKind<EventRow> = {
	shape: 'lines',
	recognises: (value) => typeof value.type === 'string' && ('at' in value || isKnownType(value)),
	open: (sink) => (written) => {
		const type = typeof written.type === 'string' ? typeOf(written.type) : written.type;
		const line = type === written.type ? written : {...written, type};
		if (!accept(validLine, line, sink)) return;
		const row: EventRow = {
			at: timeOf(line.at),
			file: sink.file,
			line: sink.line,
			type: line.type,
			severity: severities.find((severity) => severity === line.severity),
			synthetic: line.synthetic === true,
		};
		for (const field of textFields) {
			const text = textOf(line[field]);
			if (text) row[field] = text;
		}
		if (row.kind && row.type === 'delivery') row.kind = deliveryKindOf(row.kind);
		if (row.family) row.family = familyOf(row.family);
		for (const field of needs.get(row.type) ?? []) {
			if (!row[field]) sink.warn(`a "${row.type}" event should have "${field}"`);
		}
		const meant = needs.has(row.type) ? undefined : slipOf(row.type, [...needs.keys()]);
		if (meant) sink.warn(`the type "${row.type}" is unknown, and has no effect: is it "${meant}"?`);
		sink.add(row);
	},
};

export function noteOf({synthetic}: EventRow): Note | undefined {
	return synthetic ? {provenance: 'synthetic'} : undefined;
}

/** Claims a log whose writer has misnamed `at`, so that `check` can say so. */
function isKnownType(value: JsonObject): boolean {
	return needs.has(value.type as string) && ('work' in value || 'from' in value);
}
