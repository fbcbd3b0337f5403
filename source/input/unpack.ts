// Takes a gzip file or pipe into a source, unpacking it as it is read.
import type {Readable} from 'node:stream';
import {finished, pipeline} from 'node:stream/promises';
import {createGunzip} from 'node:zlib';
import {causeOf, codeOf, UserError} from '../text/user-error.ts';
import type {Intake} from './intake.ts';
import {unpackedLimit} from './limits.ts';

/** Reads to the end, or to the first fault. The rows before a fault are kept. */
export async function unpack(packed: Readable, intake: Intake, onData?: () => void): Promise<void> {
	const gunzip = createGunzip();
	let size = 0;
	gunzip.on('data', (chunk: Buffer) => {
		size += chunk.length;
		intake.push(chunk);
		onData?.();
		if (intake.hasGivenUp) gunzip.destroy();
		else if (size > Math.max(unpackedLimit.size, unpackedLimit.factor * gunzip.bytesWritten))
			gunzip.destroy(new UserError(growsTooMuch));
	});
	// A pipeline is done when the last bytes are written, which is before they are unpacked.
	const fault = await Promise.all([pipeline(packed, gunzip), finished(gunzip)]).then(
		() => undefined,
		describeFault,
	);
	if (fault && !intake.hasGivenUp) intake.breakOff(fault);
	else intake.finish(false);
}

const growsTooMuch = `it unpacks to over ${unpackedLimit.factor} times its size; to read it all, unpack it with gunzip`;

function describeFault(error: unknown): string {
	if (!codeOf(error)?.startsWith('Z_')) return causeOf(error);
	return `the gzip data is ${codeOf(error) === 'Z_BUF_ERROR' ? 'cut short' : 'damaged'}`;
}
