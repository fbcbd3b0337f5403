// Working trees, from git's own files. Running git would be slow, and would run a repository's config.
import fs from 'node:fs';
import path from 'node:path';
import {ancestorsOf, exists, listNames, realPathOf, statOf} from '../../system/stat.ts';
import {remoteName} from '../../text/git-remote.ts';
import type {Checkout} from '../../timeline/vocabulary.ts';

/** The root of the working tree that holds the folder. */
export function worktreeOf(folder: string): string | undefined {
	return ancestorsOf(folder).find((ancestor) => exists(path.join(ancestor, '.git')));
}

/** The main working tree of the repository that holds the folder. */
export function repositoryOf(folder: string): string | undefined {
	const worktree = worktreeOf(folder);
	const common = worktree && commonFolder(worktree);
	if (!common || common === path.join(worktree, '.git')) return worktree;
	return path.basename(common) === '.git' ? path.dirname(common) : common;
}

/** If `root` is a linked worktree, the main working tree. A bare repository has none. */
export function primaryCheckoutOf(root: string): string | undefined {
	const common = commonFolder(root);
	const primary = common && path.basename(common) === '.git' ? path.dirname(common) : root;
	return primary === root ? undefined : realPathOf(primary);
}

/** The root, and every other working tree of its repository. */
export function worktreesOf(root: string): string[] {
	const common = commonFolder(root);
	if (!common) return [root];
	const linked = (listNames(path.join(common, 'worktrees')) ?? []).flatMap((name) => {
		const gitFile = pointer(path.join(common, 'worktrees', name), 'gitdir');
		return gitFile ? path.dirname(gitFile) : [];
	});
	const main = path.basename(common) === '.git' ? [path.dirname(common)] : [];
	return [...new Set([root, ...main, ...linked])];
}

/** Whether a repository has this root, and where it was cloned from. */
export function checkoutAt(root: string): Checkout {
	const common = commonFolder(root);
	const config = common && readSmallFile(path.join(common, 'config'), 2 ** 20);
	const address = /^\[remote "origin"\][^[]*?\burl *= *(\S+)/m.exec(config ?? '')?.[1];
	return {isOnDisk: common !== undefined, remote: remoteName(address)};
}

/** The git folder that all working trees of a repository share. */
function commonFolder(worktree: string): string | undefined {
	const own = path.join(worktree, '.git');
	if (statOf(own)?.isDirectory()) return own;
	const linked = pointer(worktree, '.git');
	return linked && pointer(linked, 'commondir');
}

/** The path that one of git's small files holds. */
function pointer(folder: string, name: string): string | undefined {
	const text = readSmallFile(path.join(folder, name), 4096);
	return text === undefined ? undefined : path.resolve(folder, text.replace(/^gitdir:/, '').trim());
}

function readSmallFile(file: string, mostBytes: number): string | undefined {
	const stats = statOf(file);
	if (!stats?.isFile() || stats.size > mostBytes) return undefined;
	try {
		return fs.readFileSync(file, 'utf8');
	} catch {
		return undefined;
	}
}
