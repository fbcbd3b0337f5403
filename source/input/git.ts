// Working trees, from git's own files. Running git would be slow, and would run a repository's config.
import fs from 'node:fs';
import path from 'node:path';
import {ancestorsOf, exists, listNames, realPathOf, statOf} from '../system/stat.ts';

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

/** The git folder that all working trees of a repository share. */
function commonFolder(worktree: string): string | undefined {
	const own = path.join(worktree, '.git');
	if (statOf(own)?.isDirectory()) return own;
	const linked = pointer(worktree, '.git');
	return linked && pointer(linked, 'commondir');
}

/** The path that one of git's small files holds. */
function pointer(folder: string, name: string): string | undefined {
	const file = path.join(folder, name);
	const stats = statOf(file);
	if (!stats?.isFile() || stats.size > 4096) return undefined;
	try {
		return path.resolve(
			folder,
			fs
				.readFileSync(file, 'utf8')
				.replace(/^gitdir:/, '')
				.trim(),
		);
	} catch {
		return undefined;
	}
}
