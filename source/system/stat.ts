import fs from 'node:fs';
import path from 'node:path';

/** Nothing if the path is missing or out of reach. */
export function statOf(file: string): fs.Stats | undefined {
	try {
		return fs.statSync(file, {throwIfNoEntry: false});
	} catch {
		return undefined;
	}
}

export const exists = (file: string): boolean => statOf(file) !== undefined;

/** Stays with a file through a rename, and changes when another takes its name. */
export const identityOf = (stats: fs.Stats): string => `${stats.dev}:${stats.ino}`;

/** Differs whenever the content may. */
export const versionOf = (stats: fs.Stats): string =>
	`${identityOf(stats)}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;

/** Nothing if the path is missing. */
export function versionAt(file: string): string | undefined {
	const stats = statOf(file);
	return stats && versionOf(stats);
}

/** With links resolved, as far as the path exists. */
export function realPathOf(file: string): string {
	try {
		return fs.realpathSync.native(file);
	} catch {
		return path.resolve(file);
	}
}

/** The folder, then each folder above it. */
export function ancestorsOf(folder: string): string[] {
	const parent = path.dirname(folder);
	return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

/** The names in a folder. Nothing if it is missing or out of reach. */
export function listNames(folder: string): string[] | undefined {
	try {
		return fs.readdirSync(folder);
	} catch {
		return undefined;
	}
}
