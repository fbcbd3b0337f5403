// A writer that dies in mid-line leaves a stump, and the next row is appended to the same line.
import type {JsonObject} from '../../parsing/format.ts';
import {isObject} from '../../parsing/validation.ts';
import {decode, parseLine} from '../../system/lines.ts';

export type TornLine = {readonly rows: JsonObject[]; readonly hasStump: boolean};

/**
 * The whole rows at the end of a line that is not valid JSON, in time linear in its length. It
 * works on bytes, because the stump may end in the middle of a character.
 */
export function splitTornLine(bytes: Buffer, isRow: (value: JsonObject) => boolean): TornLine {
	const line = bytes.toString('latin1');
	// After a power cut, the stump may be zero bytes.
	if (!/^\s*[{\0]/.test(line)) return {rows: [], hasStump: true};
	const rows: JsonObject[] = [];
	let rest = line.trimEnd();
	while (rest.endsWith('}')) {
		const start = startOfLastObject(rest);
		const value = parseLine(decode(bytes.subarray(start, rest.length)) ?? '');
		if (!isObject(value) || Object.keys(value).length === 0) break;
		const before = rest.slice(0, start).trimEnd();
		const mayBePartOfStump = /[:,[]/.test(before.slice(-1));
		if (mayBePartOfStump && !isRow(value)) break;
		rows.push(value);
		rest = before;
	}
	return {rows: rows.reverse(), hasStump: rest !== ''};
}

/** Scans backwards, since the stump may leave a string open. */
function startOfLastObject(text: string): number {
	let depth = 0;
	let isInString = false;
	for (let index = text.length - 1; index > 0; index--) {
		const character = text[index];
		if (character === '"' && !isEscaped(text, index)) isInString = !isInString;
		else if (!isInString && character === '}') depth++;
		else if (!isInString && character === '{' && --depth === 0) return index;
	}
	return 0;
}

function isEscaped(text: string, index: number): boolean {
	let backslashes = 0;
	while (text[index - 1 - backslashes] === '\\') backslashes++;
	return backslashes % 2 === 1;
}
