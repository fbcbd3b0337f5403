import {isAscii} from 'node:buffer';
import {requireHeap} from './heap.ts';
import {heapPerParsedByte, inMegabytes, lineLimit} from './input-limits.ts';

const newline = 0x0a;
const decoder = new TextDecoder('utf-8', {fatal: true});

export const notUtf8 = 'not UTF-8 text; save it as UTF-8';

/** Returns nothing for bytes that are not UTF-8. A leading byte order mark is dropped. */
export function decode(bytes: Uint8Array): string | undefined {
	try {
		return decoder.decode(bytes);
	} catch {
		return undefined;
	}
}

export function parseLine(text: string): unknown {
	try {
		return JSON.parse(text);
	} catch {
		return undefined;
	}
}

export type LineHandler = {
	readLine(text: string, number: number): void;
	/** `bytes` is missing for a line that was too long to hold. */
	skipLine(cause: string, number: number, bytes?: Buffer): void;
};

/** Cuts chunks of bytes into lines, and holds back one that is not yet whole. */
export class LineSplitter {
	readonly #handler: LineHandler;
	#pieces: Buffer[] = [];
	#pendingBytes = 0;
	/** The number of the line that comes next. */
	number = 1;

	constructor(handler: LineHandler) {
		this.#handler = handler;
	}

	get hasHalfLine(): boolean {
		return this.#pendingBytes > 0;
	}

	/** The chunk's memory may be reused once this returns. */
	push(chunk: Buffer): void {
		let start = 0;
		// ASCII needs no check of its own for each line, which saves a twentieth of a long load.
		const ascii = isAscii(chunk) ? chunk.toString('latin1') : undefined;
		for (let end = chunk.indexOf(newline); end >= 0; end = chunk.indexOf(newline, start)) {
			if (this.hasHalfLine) {
				this.#hold(chunk.subarray(start, end));
				this.end();
			} else if (ascii) this.#handler.readLine(ascii.slice(start, end), this.number);
			else this.#emit(chunk.subarray(start, end));
			this.number++;
			start = end + 1;
		}
		this.#hold(chunk.subarray(start));
	}

	/** No more bytes for now. A last line that lacks only its newline need not wait for it. */
	settle(): void {
		const tail = this.#pieces.at(-1)?.subarray(-16).toString('latin1').trimEnd();
		if (!tail?.endsWith('}')) return;
		if (parseLine(decode(this.#joined()) ?? '') !== undefined) this.end();
	}

	/** Takes what is pending as a whole line. */
	end(): void {
		if (this.#pendingBytes > lineLimit) {
			const cause = `longer than the limit of ${inMegabytes(lineLimit)} a line`;
			this.#handler.skipLine(cause, this.number);
		} else if (this.#pendingBytes > 0) this.#emit(this.#joined());
		this.#pieces = [];
		this.#pendingBytes = 0;
	}

	#joined(): Buffer {
		if (this.#pieces.length > 2) requireHeap(heapPerParsedByte * this.#pendingBytes);
		return Buffer.concat(this.#pieces);
	}

	#hold(bytes: Buffer): void {
		this.#pendingBytes += bytes.length;
		if (this.#pendingBytes > lineLimit) this.#pieces = [];
		else if (bytes.length > 0) this.#pieces.push(Buffer.from(bytes));
	}

	#emit(bytes: Buffer): void {
		const text = decode(bytes);
		if (text === undefined) this.#handler.skipLine(notUtf8, this.number, bytes);
		else this.#handler.readLine(text, this.number);
	}
}
