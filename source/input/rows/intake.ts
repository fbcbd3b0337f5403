import type {DocumentKind, Format, LogRow} from '../../parsing/format.ts';
import {otherCompression} from '../../parsing/search.ts';
import {isObject} from '../../parsing/validation.ts';
import {collectGarbage, requireHeap} from '../../system/heap.ts';
import {heapPerParsedByte, lineLimit, unknownLinesLimit} from '../../system/input-limits.ts';
import {decode, LineSplitter, notUtf8, parseLine} from '../../system/lines.ts';
import {isTooDeep, ParseError, tooDeep, UserError} from '../../text/user-error.ts';
import {phrase} from '../../text/words.ts';
import {whyTooLarge} from '../bytes/document-size.ts';
import {disk} from '../finding/disk.ts';
import {LogParser, notJson, recogniseLine} from './log-parser.ts';
import type {Failure, Source} from './source.ts';

/** This much of a file decides whether it is one document or a log. */
const headSize = 64 * 1024;

/** Freeing the text of a larger document as soon as it is parsed lowers peak memory by a tenth. */
const largeDocument = 64 * 1024 * 1024;

/** Takes the bytes of a file or a pipe, in chunks of any size, into a source. */
export class Intake {
	readonly source: Source;
	readonly #formats: readonly Format[];
	readonly #parser: LogParser;
	readonly #lines: LineSplitter;
	#shape: 'undecided' | 'lines' | DocumentKind<LogRow> = 'undecided';
	#held: Buffer[] = [];
	#received = 0;
	readonly #expectedSize: number;
	#opensLikeJson = false;
	#hasLineEnd = false;

	constructor(source: Source, formats: readonly Format[], expectedSize = 0) {
		this.source = source;
		this.#formats = formats;
		this.#parser = new LogParser(source, formats);
		this.#lines = new LineSplitter(this.#parser);
		this.#expectedSize = expectedSize;
	}

	get nextLine(): number {
		return this.#lines.number;
	}

	/** For a source that the cache has restored as far as that line. */
	resumeAt(line: number): void {
		this.#shape = 'lines';
		this.#lines.number = line;
	}

	/** Further bytes would be of no use. */
	get hasGivenUp(): boolean {
		return this.source.failure !== undefined || this.#parser.unknownLines >= unknownLinesLimit;
	}

	/** It may be a document, which can be parsed only once it is whole. */
	get awaitsEnd(): boolean {
		return this.#shape !== 'lines' && this.#received > 0;
	}

	get hasHalfLine(): boolean {
		return this.#lines.hasHalfLine;
	}

	push(chunk: Buffer): void {
		if (this.hasGivenUp) return;
		requireHeap();
		if (this.#shape === 'lines') {
			this.#lines.push(chunk);
			return;
		}
		this.#held.push(Buffer.from(chunk));
		this.#received += chunk.length;
		if (this.#shape === 'undecided' && !this.#awaitsSecondLine(chunk)) {
			this.#decide(this.#received >= headSize);
		}
		const cause =
			typeof this.#shape === 'object' && whyTooLarge(Math.max(this.#received, this.#expectedSize));
		if (cause) {
			this.#held = [];
			this.source.failure = {cause};
		}
	}

	/** A pipe has paused. */
	pause(): void {
		if (this.#shape === 'lines') this.#lines.settle();
		if (this.hasGivenUp) this.#judge();
	}

	/**
	 * The file's present end is reached. If it `mayGrow`, a half-written line waits.
	 * Returns whether it is a log whose last line is whole.
	 */
	finish(mayGrow: boolean): boolean {
		if (this.#shape === 'undecided') this.#decide(true);
		if (typeof this.#shape === 'object') {
			this.#parseDocument(this.#shape);
			if (this.#received > largeDocument) collectGarbage();
			return false;
		}
		this.#lines.settle();
		const isWhole = !this.hasHalfLine;
		if (!mayGrow) this.#lines.end();
		this.#parser.insist();
		this.#judge();
		return isWhole;
	}

	/** The rest cannot be read. A log keeps its whole rows, and the rest counts as one bad row. */
	breakOff(cause: string): void {
		if (this.#shape === 'undecided') this.#decide(true);
		this.source.breakCause = cause;
		if (this.source.rows > 0) this.source.skipped.add(cause, this.#lines.number);
		else this.source.failure = {cause};
	}

	/** A long first line is either a whole document or one row, and what follows it tells which. */
	#awaitsSecondLine(chunk: Buffer): boolean {
		const lineEnd = chunk.indexOf('\n');
		const hasSecondLine = this.#hasLineEnd || (lineEnd >= 0 && lineEnd < chunk.length - 1);
		this.#hasLineEnd ||= lineEnd >= 0;
		const isWithinLimits =
			this.#received <= lineLimit && !whyTooLarge(Math.max(this.#received, this.#expectedSize));
		return this.#received >= headSize && !hasSecondLine && isWithinLimits;
	}

	#decide(isFinal: boolean): void {
		const held = Buffer.concat(this.#held);
		const head = held.toString('utf8', 0, headSize).trimStart();
		const lines = head.split('\n');
		// A record may list one event to a line, and a log's first line may be torn.
		const opensDocument = /^(\{|---)\s*$/.test(lines[0] ?? '');
		const isLog =
			!opensDocument && lines.some((line) => line.startsWith('{') && this.#isRow(parseLine(line)));
		if (!isLog && !isFinal) return;
		this.#opensLikeJson = /^(\[\s*\{|\{\s*\n)/.test(head);
		const lineEnd = held.includes('\n') ? held.indexOf('\n') : held.indexOf('\r');
		const seam = held.toString('latin1', Math.max(0, lineEnd - 8), lineEnd + 8);
		const isObjectAfterObject = head.startsWith('{') && /\}\s*[\r\n]\s*\{/.test(seam);
		for (const format of isLog || isObjectAfterObject ? [] : this.#formats) {
			const kind = format.kinds.find((each) => each.shape === 'document' && each.recognises(head));
			if (kind?.shape !== 'document') continue;
			this.source.identify(format, kind);
			this.#shape = kind;
			return;
		}
		this.#shape = 'lines';
		this.#held = [];
		this.#lines.push(held);
	}

	#isRow(value: unknown): boolean {
		const kinds = this.#formats.flatMap((format) => format.kinds);
		return (
			isObject(value) &&
			recogniseLine(this.#formats, value) !== undefined &&
			!kinds.some((kind) => kind.shape === 'document' && kind.isOneLiner?.(value))
		);
	}

	#parseDocument(kind: DocumentKind<LogRow>): void {
		const {source} = this;
		if (source.failure || this.#held.length === 0) return;
		requireHeap(heapPerParsedByte * this.#received);
		const text = decode(Buffer.concat(this.#held.splice(0)));
		try {
			if (text === undefined) throw new UserError(notUtf8);
			source.rows = 1;
			kind.parse(text, source, disk);
		} catch (error) {
			if (!isTooDeep(error) && !(error instanceof UserError)) throw error;
			source.rows = 0;
			source.failure = {
				cause: error instanceof UserError ? error.message : tooDeep,
				line: error instanceof ParseError ? error.line : undefined,
			};
		}
	}

	/** A log with no row of any known format is unusable. An empty one is just empty. */
	#judge(): void {
		if (this.#parser.unknownLines > 0) this.source.failure ??= this.#whyUnknown();
	}

	#whyUnknown(): Failure {
		const [first] = this.source.skipped.first;
		const formats = this.#formats.map(({name}) => name).join(', ');
		if (otherCompression.test(this.source.file.path))
			return {
				cause: 'compressed with another program than gzip; unpack it, or pipe it to crew-top -',
			};
		if (/\.db\.gz$/.test(this.source.file.path))
			return {cause: 'a compressed database; unpack it with gunzip'};
		if (first?.cause === notUtf8) return {cause: notUtf8};
		if (this.#formats.length === 1)
			return {cause: `not in the format ${formats}, which --format names`};
		if (this.#opensLikeJson)
			return {cause: 'JSON of no known format; a log has one object to a line, as jq -c writes it'};
		const why = first && `line ${first.line} is ${first.cause}`;
		const known = !first || first.cause === notJson ? `crew-top reads ${formats}` : undefined;
		return {cause: `no known format (${phrase([why, known], '; ')})`, isUnknownFormat: true};
	}
}
