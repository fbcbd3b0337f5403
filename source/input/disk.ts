import fs from 'node:fs';
import path from 'node:path';
import type {Disk, DiskEntry, Repositories} from '../parsing/format.ts';
import {statOf, versionAt} from '../system/stat.ts';
import {checkoutAt, repositoryOf, worktreeOf} from './git.ts';
import {LineSplitter} from './lines.ts';
import {projectRootOf} from './projects.ts';

export const disk: Disk & Repositories = {
	list,
	lines,
	modifiedAt: (file) => statOf(file)?.mtimeMs,
	repositoryOf(folder) {
		const root = rootOf(folder);
		return (root && worktreeOf(root) === root ? repositoryOf(root) : root) ?? folder;
	},
	worktreeOf: (folder) => rootOf(folder) ?? folder,
	checkoutAt: (root) => (rootOf(root) ? checkoutAt(root) : {isOnDisk: false, remote: undefined}),
};

/** Notes the version of each file and folder when it is first asked about. */
export function notingVersions(versions: Map<string, string | undefined>): Disk {
	const noting =
		<Answer>(ask: (file: string) => Answer) =>
		(file: string): Answer => {
			const whole = path.resolve(file);
			if (!versions.has(whole)) versions.set(whole, versionAt(whole));
			return ask(file);
		};
	return {list: noting(list), lines: noting(lines), modifiedAt: noting(disk.modifiedAt)};
}

const longestPath = 4096;

/** The folder is named by a log, which may have been written on another kind of system. */
function rootOf(folder: string): string | undefined {
	return path.isAbsolute(folder) && folder.length <= longestPath
		? projectRootOf(folder)
		: undefined;
}

function list(folder: string): DiskEntry[] {
	try {
		return fs.readdirSync(folder, {withFileTypes: true}).map((entry) => {
			const entryPath = `${folder}${folder.endsWith(path.sep) ? '' : path.sep}${entry.name}`;
			const target = entry.isSymbolicLink() ? statOf(entryPath) : entry;
			return {path: entryPath, name: entry.name, isFolder: target?.isDirectory() ?? false};
		});
	} catch {
		return [];
	}
}

function* lines(file: string): Iterable<string> {
	if (!statOf(file)?.isFile()) return;
	const ready: string[] = [];
	const splitter = new LineSplitter({readLine: (text) => ready.push(text), skipLine() {}});
	const buffer = Buffer.allocUnsafe(16 * 1024);
	let descriptor: number | undefined;
	try {
		descriptor = fs.openSync(file, 'r');
		for (let size = -1; size !== 0; ) {
			size = fs.readSync(descriptor, buffer);
			if (size > 0) splitter.push(buffer.subarray(0, size));
			else splitter.end();
			yield* ready.splice(0);
		}
	} catch {
		// A file that cannot be read has no lines.
	} finally {
		if (descriptor !== undefined) fs.closeSync(descriptor);
	}
}
