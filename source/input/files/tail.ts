import fs from 'node:fs';
import {crc32} from 'node:zlib';
import type {Position} from '../../cache/session-cache.ts';
import {isTimeToYield, yieldToEvents} from '../bytes/pacing.ts';
import type {Intake} from '../rows/intake.ts';

/** Longer than a row, since the rows of one log may well end alike. */
const fingerprintSize = 2048;
// Larger chunks are slower: their text no longer fits V8's young generation.
const chunk = Buffer.allocUnsafe(64 * 1024);

/** An open file and how far it has been read. */
export class Tail {
	readonly intake: Intake;
	/** When it last gave a byte, on the monotonic clock. */
	lastGrowth = performance.now();
	#descriptor: number | undefined;
	#offset = 0;
	#checksum = 0;
	#endsWhole = true;
	/** The last bytes read. If they differ later, the file was truncated and has grown back. */
	#fingerprint: Buffer = Buffer.alloc(0);

	constructor(intake: Intake) {
		this.intake = intake;
	}

	get isOpen(): boolean {
		return this.#descriptor !== undefined;
	}

	/** Undefined if what was read ends in a line that is not whole. */
	get position(): Position | undefined {
		if (!this.#endsWhole) return undefined;
		const lacksNewline = this.#fingerprint.at(-1) !== '\n'.charCodeAt(0);
		return {
			offset: this.#offset,
			line: this.intake.nextLine,
			checksum: this.#checksum,
			lacksNewline,
		};
	}

	/** Goes on from where an earlier reading of this open file left off. */
	resume(descriptor: number, {offset, line, checksum}: Position): void {
		this.#offset = offset;
		this.#checksum = checksum;
		this.#fingerprint = Buffer.alloc(Math.min(offset, fingerprintSize));
		fs.readSync(descriptor, this.#fingerprint, {position: offset - this.#fingerprint.length});
		this.intake.resumeAt(line);
	}

	/** Reads from this open file from now on, and closes it in the end. */
	attach(descriptor: number): void {
		this.close();
		this.#descriptor = descriptor;
	}

	close(): void {
		if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
		this.#descriptor = undefined;
	}

	/** Whether what was read so far is still there. */
	isIntact(): boolean {
		return this.#descriptor !== undefined && this.continuesIn(this.#descriptor);
	}

	/** Whether an open file holds what was read so far. */
	continuesIn(descriptor: number): boolean {
		const {length} = this.#fingerprint;
		const size = fs.readSync(descriptor, chunk, 0, length, this.#offset - length);
		return size > 0 && chunk.subarray(0, size).equals(this.#fingerprint);
	}

	/** Forgets the last bytes read, so that no other file is taken for this one's continuation. */
	forget(): void {
		this.#fingerprint = Buffer.alloc(0);
	}

	/** Reads the bytes that are new. Returns whether there were any. */
	async drain(mayGrow: boolean, onBytes: (count: number) => void): Promise<boolean> {
		const before = this.#offset;
		// Not past the present size, or a fast writer would keep the rows from ever being shown.
		const end = this.#descriptor === undefined ? 0 : fs.fstatSync(this.#descriptor).size;
		while (this.#offset < end && !this.intake.hasGivenUp) {
			const size = this.#read();
			if (size === 0) break;
			this.#offset += size;
			this.#checksum = crc32(chunk.subarray(0, size), this.#checksum);
			const last = chunk.subarray(Math.max(0, size - fingerprintSize), size);
			this.#fingerprint = Buffer.concat([this.#fingerprint, last]).subarray(-fingerprintSize);
			this.intake.push(chunk.subarray(0, size));
			onBytes(size);
			if (isTimeToYield()) await yieldToEvents();
		}
		if (this.#offset === before) return false;
		this.#endsWhole = this.intake.finish(mayGrow);
		this.lastGrowth = performance.now();
		return true;
	}

	#read(): number {
		return this.#descriptor === undefined
			? 0
			: fs.readSync(this.#descriptor, chunk, 0, chunk.length, this.#offset);
	}
}
