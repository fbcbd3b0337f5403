// Unpacks a gzip stream, one member after another. Node's own gunzip takes stray bytes at the end
// for a damaged member, and then drops the last piece of the sound one before them.
import type {Readable} from 'node:stream';
import {finished} from 'node:stream/promises';
import {crc32, createInflateRaw} from 'node:zlib';
import {DamageError} from '../../text/user-error.ts';
import {gzipFaults, isGzip} from './gzip.ts';

/** All the data was unpacked, and something else follows it. */
export class StrayBytes extends DamageError {}

/** Gets each piece and the number of packed bytes read so far. It may throw, to stop the reading. */
type OnData = (chunk: Buffer, packedSize: number) => void;

const trailerSize = 8;
/** A header that has not ended by then is damaged. */
const longestHeader = 128 * 1024;

export async function gunzip(stream: Readable, onData: OnData): Promise<void> {
	const packed = new PackedBytes(stream);
	try {
		do await unpackMember(packed, onData);
		while (await findNextMember(packed));
	} finally {
		stream.destroy();
	}
}

async function unpackMember(packed: PackedBytes, onData: OnData): Promise<void> {
	while (headerSize(packed.unused) > packed.unused.length) {
		if (packed.unused.length > longestHeader) throw new DamageError(gzipFaults.damaged);
		await packed.requireMore();
	}
	packed.take(headerSize(packed.unused));
	const checksum = await inflate(packed, onData);
	while (packed.unused.length < trailerSize) await packed.requireMore();
	if (packed.take(trailerSize).readUInt32LE() !== checksum)
		throw new DamageError(gzipFaults.damaged);
}

/** Returns the CRC-32 of what it unpacked. */
async function inflate(packed: PackedBytes, onData: OnData): Promise<number> {
	const inflater = createInflateRaw();
	const start = packed.used;
	let checksum = 0;
	inflater.on('data', (chunk: Buffer) => {
		checksum = crc32(chunk, checksum);
		try {
			onData(chunk, start + inflater.bytesWritten);
		} catch (error) {
			inflater.destroy(error as Error);
		}
	});
	// A trailer follows the compressed data, so zlib has reached its end when it leaves bytes unused.
	do {
		if (packed.unused.length === 0) await packed.requireMore();
		await new Promise((resolve, reject) => {
			inflater.removeAllListeners('error').on('error', reject).write(packed.unused, resolve);
		});
		packed.take(start + inflater.bytesWritten - packed.used);
	} while (packed.unused.length === 0);
	await finished(inflater.end());
	return checksum;
}

/** Passes over the zeros and line breaks with which a tape, a download or an editor pads a file. */
async function findNextMember(packed: PackedBytes): Promise<boolean> {
	do {
		const start = packed.unused.findIndex((byte) => byte !== 0 && byte !== 10 && byte !== 13);
		packed.take(start < 0 ? packed.unused.length : start);
	} while (packed.unused.length < 2 && (await packed.readMore()));
	if (packed.unused.length === 0) return false;
	if (isGzip(packed.unused)) return true;
	throw new StrayBytes('stray bytes follow the gzip data');
}

/** The size of a member's header (RFC 1952), or more than there are bytes if it is incomplete. */
function headerSize(bytes: Buffer): number {
	const flags = bytes[3] ?? 0;
	const [hasChecksum, hasExtra, hasName, hasComment] = [2, 4, 8, 16].map((bit) => flags & bit);
	let size = 10;
	if (hasExtra) size += 2 + (bytes[10] ?? 0) + 256 * (bytes[11] ?? 0);
	if (hasName) size = bytes.indexOf(0, size) + 1 || Infinity;
	if (hasComment) size = bytes.indexOf(0, size) + 1 || Infinity;
	return hasChecksum ? size + 2 : size;
}

class PackedBytes {
	/** Read from the stream, and not yet taken. */
	unused: Buffer = Buffer.alloc(0);
	used = 0;
	readonly #chunks: AsyncIterator<Buffer>;

	constructor(stream: Readable) {
		this.#chunks = stream[Symbol.asyncIterator]();
	}

	/** Returns false at the end of the stream. */
	async readMore(): Promise<boolean> {
		const {done, value} = await this.#chunks.next();
		if (!done) this.unused = Buffer.concat([this.unused, value]);
		return !done;
	}

	async requireMore(): Promise<void> {
		if (!(await this.readMore())) throw new DamageError(gzipFaults.cutShort);
	}

	take(size: number): Buffer {
		const taken = this.unused.subarray(0, size);
		this.unused = this.unused.subarray(size);
		this.used += size;
		return taken;
	}
}
