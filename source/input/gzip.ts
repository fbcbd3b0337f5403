// A gzip file is told by its first bytes, as every format is.
import fs from 'node:fs';
import {constants, gunzipSync} from 'node:zlib';
import {documentLimit} from './limits.ts';

export const isGzip = (start: Buffer): boolean => start[0] === 0x1f && start[1] === 0x8b;

export function startsLikeGzip(descriptor: number): boolean {
	const start = Buffer.alloc(2);
	fs.readSync(descriptor, start, {position: 0});
	return isGzip(start);
}

/**
 * Unpacks no further than it is asked to, for a reader that cannot wait for a stream. Zlib has no
 * way to pause such a call, so each round starts again and takes four times as much of the file.
 */
export function* unpackLazily(descriptor: number, chunkSize: number): Iterable<Buffer> {
	const options = {finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: documentLimit};
	for (let size = chunkSize, given = 0; ; size *= 4) {
		const packed = Buffer.allocUnsafe(size);
		const sizeRead = fs.readSync(descriptor, packed, {position: 0});
		const unpacked = gunzipSync(packed.subarray(0, sizeRead), options);
		for (let at = given; at < unpacked.length; at += chunkSize)
			yield unpacked.subarray(at, at + chunkSize);
		if (sizeRead < size) return;
		given = unpacked.length;
	}
}
