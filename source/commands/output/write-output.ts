// Where a report or an export goes: standard output, or a file that appears whole or not at all.
import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {pipeline} from 'node:stream/promises';
import type {Inputs} from '../../input/inputs.ts';
import {identityOf, realPathOf, statOf} from '../../system/stat.ts';
import {causeOf, codeOf, UsageError, UserError} from '../../text/user-error.ts';
import type {Options} from '../flags/options.ts';

const chunkLength = 64 * 1024;

export async function writeOutput(
	chunks: readonly (Buffer | string)[],
	options: Options,
	...inputs: Inputs[]
): Promise<void> {
	const {output} = options.flags;
	const file = output === '-' || output === '/dev/stdout' ? undefined : output;
	const name = file ?? 'standard output';
	const existing = file === undefined ? fs.fstatSync(1) : statOf(file);
	if (existing?.isFile() && inputIdentities(options, inputs).has(identityOf(existing))) {
		throw new UsageError(`${name} is one of the inputs; write to another file`);
	}

	try {
		if (file === undefined) await pipeline(chunks, process.stdout, {end: false});
		// A device or a named pipe cannot be replaced.
		else if (existing && !existing.isFile()) await pipeline(chunks, fs.createWriteStream(file));
		else await replace(realPathOf(file), chunks, existing);
	} catch (error) {
		if (!codeOf(error) || codeOf(error) === 'EPIPE') throw error;
		throw new UserError(`cannot write ${name}: ${causeOf(error)}`);
	}
}

/** By device and inode, so that no link or other spelling of a path gets past. */
function inputIdentities({paths, flags}: Options, inputs: readonly Inputs[]): Set<string> {
	const files = [
		...inputs.flatMap(({reports, discovery}) => [
			...reports.map((one) => one.path),
			...discovery.faults.keys(),
			...discovery.compressed,
		]),
		flags.config,
	];
	const stats = files.map((file) =>
		file === undefined || file === '-' ? undefined : statOf(file),
	);
	if (paths.includes('-')) stats.push(fs.fstatSync(0));
	return new Set(stats.flatMap((one) => (one ? identityOf(one) : [])));
}

/** Joins short texts, and moves them out of the heap. */
export function* inChunks(pieces: Iterable<string>): Generator<Buffer> {
	let text = '';
	for (const piece of pieces) {
		text += piece;
		if (text.length < chunkLength) continue;
		yield Buffer.from(text);
		text = '';
	}
	yield Buffer.from(text);
}

async function replace(
	file: string,
	chunks: Iterable<Buffer | string>,
	existing: fs.Stats | undefined,
): Promise<void> {
	const draft = path.join(path.dirname(file), `.crew-top-${randomUUID()}.tmp`);
	const discard = (): void => fs.rmSync(draft, {force: true});
	for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
		process.once(signal, () => {
			discard();
			process.kill(process.pid, signal);
		});
	}
	const handle = await fs.promises.open(draft, 'wx');
	try {
		if (existing) await handle.chmod(existing.mode & 0o777);
		await fs.promises.writeFile(handle, chunks);
		await handle.sync();
		await fs.promises.rename(draft, file);
	} finally {
		discard();
		await handle.close();
	}
}
