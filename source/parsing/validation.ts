import type {ErrorObject, ValidateFunction} from 'ajv';
import {ParseError, UserError} from '../text/user-error.ts';
import type {JsonObject, LogRow, Sink} from './format.ts';

/** A field that a writer may leave out or set to null. */
export type Optional<Fields> = {readonly [Name in keyof Fields]?: Fields[Name] | null};

export function isObject(value: unknown): value is JsonObject {
	return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The text of a field, if it holds any. */
export function textOf(value: unknown): string | undefined {
	return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Validates a line or an item, and skips it with the cause if it is bad. */
export function accept<Value>(
	validate: ValidateFunction<Value>,
	value: unknown,
	sink: Pick<Sink<LogRow>, 'skip'>,
	pointer?: string,
): value is Value {
	if (validate(value)) return true;
	sink.skip(explain(validate, value), pointer);
	return false;
}

/** Why the last validation failed, in words that name the field. */
export function explain(validate: ValidateFunction<unknown>, value: unknown): string {
	const error = validate.errors?.[0];
	if (!error) return 'not valid';
	const steps = error.instancePath.split('/').slice(1).map(unescapeStep);
	const inside = (name: string): string => `"${[...steps, name].join('.')}"`;
	if (error.keyword === 'required') return `${inside(error.params.missingProperty)} is missing`;
	if (error.keyword === 'additionalProperties') {
		return `${inside(error.params.additionalProperty)} is not a known key`;
	}
	const found = steps.reduce((parent, step) => (parent as JsonObject | undefined)?.[step], value);
	return `${steps.length > 0 ? `"${steps.join('.')}"` : 'it'} ${requirement(error, found)}`;
}

function unescapeStep(step: string): string {
	return step.replaceAll('~1', '/').replaceAll('~0', '~');
}

function requirement({keyword, params, message}: ErrorObject, found: unknown): string {
	switch (keyword) {
		case 'format':
			return `must be an ISO 8601 time such as 2026-11-03T02:30:00Z, not ${quote(found)}`;
		case 'enum':
			return `must be ${params.allowedValues.filter(Boolean).join(' or ')}, not ${quote(found)}`;
		case 'type': {
			const wanted = [params.type].flat().filter((type) => type !== 'null');
			return `must be ${wanted.map(withArticle).join(' or ')}, not ${typeName(found)}`;
		}
		case 'minLength':
			return 'must not be empty';
		default:
			return message ?? 'is not valid';
	}
}

const quote = (value: unknown): string =>
	typeof value === 'object' ? typeName(value) : JSON.stringify(value).slice(0, 40);

const withArticle = (type: string): string => `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;

function typeName(value: unknown): string {
	if (typeof value === 'number' && !Number.isInteger(value)) return String(value);
	return value === null ? 'null' : withArticle(Array.isArray(value) ? 'array' : typeof value);
}

/** The parser's own message is not passed on, because it quotes the text. */
export function parseJsonDocument(text: string): JsonObject {
	let value: unknown;
	try {
		value = JSON.parse(text);
	} catch (error) {
		throw whyNotJson(text, String(error));
	}
	if (!isObject(value)) throw new UserError('not a JSON object');
	return value;
}

function whyNotJson(text: string, complaint: string): ParseError {
	const token = /Unexpected token ('.')/su.exec(complaint)?.[1];
	if (token) return new ParseError(`not valid JSON: it has a stray ${token}`, undefined);
	const position = /position (\d+)/.exec(complaint)?.[1];
	const line = position ? text.slice(0, Number(position)).split('\n').length : undefined;
	const isAtEnd = !position || Number(position) >= text.trimEnd().length;
	const hint = isAtEnd ? 'is it cut short?' : 'check its commas and double quotes';
	return new ParseError(`not valid JSON${line ? ` at line ${line}` : ''}; ${hint}`, line);
}
