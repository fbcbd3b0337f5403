// A record as text, one item to a line. crew-top reads more leniently than the format's
// specification allows, so items are normalised before they are written.
import {intervalLists, unassigned, unknown} from '../harnesses/crew-record/record.ts';
import {plainJson} from '../text/plain.ts';
import {parseTimestamp, toTimestamp} from '../text/timestamp.ts';
import type {LazyRecord} from './record.ts';

type Fields = Readonly<Record<string, unknown>>;

export function* recordText(record: LazyRecord): Generator<string> {
	let separator = '{\n';
	for (const [key, value] of Object.entries(record)) {
		if (value === undefined || (value === '' && ids.has(key))) continue;
		yield `${separator}${plainJson(key)}: `;
		separator = ',\n';
		if (isList(value)) yield* listText(key, value);
		else yield plainJson(normalise(key, value));
	}
	yield '\n}\n';
}

function isList(value: unknown): value is Iterable<Fields> {
	return typeof value === 'object' && value !== null && Symbol.iterator in value;
}

function* listText(list: string, items: Iterable<Fields>): Generator<string> {
	let isEmpty = true;
	for (const item of items) {
		const written = normalise(list, item) as Record<string, unknown>;
		for (const [field, value] of Object.entries(defaultsFor(list, item))) written[field] ??= value;
		yield `${isEmpty ? '[' : ','}\n  ${plainJson(written)}`;
		isEmpty = false;
	}
	yield isEmpty ? '[]' : '\n]';
}

/** Defaults for the fields that the specification requires. */
function defaultsFor(list: string, item: Fields): Fields {
	if (list === 'agents') return {family: unknown};
	if (list === 'sprints') return {title: item.id, state: unknown};
	if (list === 'work') return {producer: unassigned, review_state: unknown};
	return intervalLists.some((name) => name === list) ? {ended_at: null} : {};
}

const ids = new Set([
	'pm',
	'project',
	'projects',
	'members',
	'sprint_master',
	'product_owner',
	'operator',
	'producer',
	'reviewer',
	'commissioned_by',
	'from',
	'to',
]);
const timeField = /^(at|now|since|start|retimed_from)$|_at$/;
const inUtc = /^\d{4}-\d\d-\d\dT([01]\d|2[0-3]):\d\d:\d\d(\.\d+)?Z$/;

/** Writes times as RFC 3339 in UTC, and leaves out empty ids. */
function normalise(key: string, value: unknown): unknown {
	if (typeof value === 'string') {
		if (value === '' && ids.has(key)) return undefined;
		const time = timeField.test(key) && !inUtc.test(value) ? parseTimestamp(value) : undefined;
		return time === undefined ? value : toTimestamp(time);
	}
	if (typeof value !== 'object' || value === null) return value;
	if (Array.isArray(value)) {
		return value.map((item) => normalise(key, item)).filter((item) => item !== undefined);
	}
	const copy: Record<string, unknown> = {...value};
	for (const field in copy)
		if (copy[field] !== undefined) copy[field] = normalise(field, copy[field]);
	return copy;
}
