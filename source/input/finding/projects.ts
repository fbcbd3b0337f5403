import os from 'node:os';
import path from 'node:path';
import {ancestorsOf, exists, realPathOf} from '../../system/stat.ts';
import {formats} from '../formats.ts';
import {primaryCheckoutOf, worktreeOf} from './git.ts';

const homeFolders = formats.flatMap((format) => format.home?.folder ?? []);

export const isHomeFolder = (name: string): boolean => homeFolders.includes(name);

const hasHomeFolder = (folder: string): boolean =>
	homeFolders.some((name) => exists(path.join(folder, name)));

export const isProjectRoot = (folder: string): boolean =>
	exists(path.join(folder, '.git')) || hasHomeFolder(folder);

/**
 * The project that holds the folder: its git working tree, else the outermost folder in which a
 * harness keeps logs. The home folder is no project of those below it, because DinoStack keeps a
 * store there and many people keep their dotfiles in git.
 */
export function projectRootOf(folder: string): string | undefined {
	const home = realPathOf(os.homedir());
	const ancestors = ancestorsOf(folder);
	const candidates =
		folder !== home && ancestors.includes(home)
			? ancestors.slice(0, ancestors.indexOf(home))
			: ancestors;
	const worktree = worktreeOf(folder);
	return worktree && candidates.includes(worktree) ? worktree : candidates.findLast(hasHomeFolder);
}

/** The project whose ids a file shares: its project's root, else its own folder. */
export function projectOfFile(file: string): string {
	const folder = realPathOf(path.dirname(file));
	const home = ancestorsOf(folder).findLast((ancestor) => isHomeFolder(path.basename(ancestor)));
	const base = home ? path.dirname(home) : folder;
	const root = projectRootOf(base) ?? base;
	const format = home
		? formats.find((each) => each.home?.folder === path.basename(home))
		: undefined;
	return (format?.home?.spansWorktrees && primaryCheckoutOf(root)) || root;
}
