import fs from 'node:fs';
import path from 'node:path';
import type {Disk, DiskEntry, Repositories} from '../../parsing/disk.ts';
import {LineSplitter} from '../../system/lines.ts';
import {ancestorsOf, exists, statOf, versionAt} from '../../system/stat.ts';
import {codeOf} from '../../text/user-error.ts';
import {causeOfGzipFault, startsLikeGzip, unpackLazily} from '../bytes/gzip.ts';
import {checkoutAt, repositoryOf, worktreeOf} from './git.ts';
import {projectRootOf} from './projects.ts';

/** Hears of a path that is there, or may be, and cannot be read. */
type OnFault = (path: string, cause: string) => void;

export function diskReporting(onFault: OnFault): Disk & Repositories {
	const report = (file: string, error: unknown): void => {
		const code = codeOf(error);
		if (code === 'ENOENT' || code === 'ENOTDIR') return;
		// The folder that forbids it may be further up.
		const culprit = code === 'EACCES' ? ancestorsOf(file).find(exists) : file;
		onFault(culprit ?? file, causeOfGzipFault(error));
	};
	const attempt = <Answer>(file: string, ask: () => Answer): Answer | undefined => {
		try {
			return ask();
		} catch (error) {
			report(file, error);
			return undefined;
		}
	};
	return {
		list: (folder) => attempt(folder, () => list(folder)) ?? [],
		modifiedAt: (file) => attempt(file, () => fs.statSync(file, {throwIfNoEntry: false})?.mtimeMs),
		*lines(file) {
			try {
				yield* lines(file);
			} catch (error) {
				report(file, error);
			}
		},
		repositoryOf(folder) {
			const root = rootOf(folder);
			return (root && worktreeOf(root) === root ? repositoryOf(root) : root) ?? folder;
		},
		worktreeOf: (folder) => rootOf(folder) ?? folder,
		checkoutAt: (root) => (rootOf(root) ? checkoutAt(root) : {isOnDisk: false, remote: undefined}),
	};
}

export const disk = diskReporting(() => {});

/** Notes the version of each file and folder when it is first asked about. */
export function notingVersions(versions: Map<string, string | undefined>): Disk {
	const noting =
		<Answer>(ask: (file: string) => Answer) =>
		(file: string): Answer => {
			const whole = path.resolve(file);
			if (!versions.has(whole)) versions.set(whole, versionAt(whole));
			return ask(file);
		};
	return {list: noting(disk.list), lines: noting(disk.lines), modifiedAt: noting(disk.modifiedAt)};
}

const longestPath = 4096;

/** The folder is named by a log, which may have been written on another kind of system. */
export function rootOf(folder: string): string | undefined {
	return path.isAbsolute(folder) && folder.length <= longestPath
		? projectRootOf(folder)
		: undefined;
}

function list(folder: string): DiskEntry[] {
	return fs.readdirSync(folder, {withFileTypes: true}).map((entry) => {
		const entryPath = `${folder}${folder.endsWith(path.sep) ? '' : path.sep}${entry.name}`;
		const target = entry.isSymbolicLink() ? statOf(entryPath) : entry;
		return {path: entryPath, name: entry.name, isFolder: target?.isDirectory() ?? false};
	});
}

function* lines(file: string): Iterable<string> {
	if (!fs.statSync(file, {throwIfNoEntry: false})?.isFile()) return;
	const ready: string[] = [];
	const splitter = new LineSplitter({readLine: (text) => ready.push(text), skipLine() {}});
	let descriptor: number | undefined;
	try {
		descriptor = fs.openSync(file, 'r');
		const read = startsLikeGzip(descriptor) ? unpackLazily : readLazily;
		for (const chunk of read(descriptor, 16 * 1024)) {
			splitter.push(chunk);
			yield* ready.splice(0);
		}
		splitter.end();
		yield* ready;
	} finally {
		if (descriptor !== undefined) fs.closeSync(descriptor);
	}
}

function* readLazily(descriptor: number, chunkSize: number): Iterable<Buffer> {
	const buffer = Buffer.allocUnsafe(chunkSize);
	for (let size = fs.readSync(descriptor, buffer); size > 0; size = fs.readSync(descriptor, buffer))
		yield buffer.subarray(0, size);
}
