import type {Format, JsonObject, LogKind, LogRow} from '../../parsing/format.ts';
import {isObject} from '../../parsing/validation.ts';
import {unknownLinesLimit} from '../../system/input-limits.ts';
import {type LineHandler, notUtf8, parseLine} from '../../system/lines.ts';
import {isTooDeep, tooDeep} from '../../text/user-error.ts';
import {splitTornLine} from '../bytes/torn-line.ts';
import {notingVersions} from '../finding/disk.ts';
import type {Source} from './source.ts';

export const notJson = 'not valid JSON';

export function recogniseLine(
	formats: readonly Format[],
	value: unknown,
): [Format, LogKind<LogRow>] | undefined {
	if (!isObject(value)) return undefined;
	for (const format of formats) {
		for (const kind of format.kinds) {
			if (kind.shape === 'lines' && kind.recognises(value)) return [format, kind];
		}
	}
	return undefined;
}

/** Parses the lines of a log. The first line that a format recognises decides for the file. */
export class LogParser implements LineHandler {
	readonly #source: Source;
	readonly #formats: readonly Format[];
	#parse: ((value: JsonObject) => void) | undefined;
	#unrecognised: [value: JsonObject, line: number][] = [];

	constructor(source: Source, formats: readonly Format[]) {
		this.#source = source;
		this.#formats = formats;
		if (source.kind?.shape === 'lines') this.#open(source.kind);
	}

	/** How many lines have gone by with no format found. */
	get unknownLines(): number {
		return this.#parse ? 0 : this.#unrecognised.length + this.#source.skipped.count;
	}

	readLine(line: string, number: number): void {
		// Trimming also drops a carriage return, and the byte order mark of a joined file.
		const text = line.trim();
		if (text === '' || this.unknownLines >= unknownLinesLimit) return;
		const value = parseLine(text);
		if (isObject(value)) this.#readObject(value, number);
		else this.skipLine(whyNoObject(text, value), number, Buffer.from(text));
	}

	#readObject(value: JsonObject, number: number): void {
		if (this.#parse) {
			this.#take(value, number);
			return;
		}
		this.#unrecognised.push([value, number]);
		const recognised = recogniseLine(this.#formats, value);
		if (recognised) this.#begin(...recognised);
	}

	/** Whole rows at the end of the line are kept. */
	skipLine(cause: string, number: number, bytes: Buffer = Buffer.alloc(0)): void {
		const {format, skipped} = this.#source;
		const formats = format ? [format] : this.#formats;
		const {rows, hasStump} = splitTornLine(bytes, (value) => !!recogniseLine(formats, value));
		if (hasStump) skipped.add(cause, number);
		for (const row of rows) this.#readObject(row, number);
	}

	/** With one format asked for by name, its own complaints say more than "unknown format". */
	insist(): void {
		const [format, other] = this.#formats;
		const kind = format?.kinds.find((each) => each.shape === 'lines' && !each.replaced);
		if (format && !other && kind?.shape === 'lines' && this.#unrecognised.length > 0) {
			this.#begin(format, kind);
		}
	}

	#begin(format: Format, kind: LogKind<LogRow>): void {
		this.#source.identify(format, kind);
		this.#open(kind);
		for (const [value, number] of this.#unrecognised.splice(0)) this.#take(value, number);
	}

	#open(kind: LogKind<LogRow>): void {
		this.#parse = kind.open(this.#source, notingVersions(this.#source.consulted));
	}

	#take(value: JsonObject, number: number): void {
		const source = this.#source;
		const [skippedBefore, lengthBefore] = [source.skipped.count, source.added];
		source.line = number;
		try {
			this.#parse?.(value);
		} catch (error) {
			if (!isTooDeep(error)) throw error;
			source.skip(tooDeep);
		}
		// A line that is a batch may have both good and bad items.
		if (source.skipped.count === skippedBefore || source.added > lengthBefore) source.rows++;
	}
}

function whyNoObject(text: string, value: unknown): string {
	// UTF-16 is half zero bytes, which are valid UTF-8.
	if (/^\0?[^\0]\0[^\0]\0/.test(text)) return notUtf8;
	return value === undefined ? notJson : 'not a JSON object';
}
