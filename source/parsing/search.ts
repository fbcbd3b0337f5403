// What the programs' searches for their files share.

import path from 'node:path';
import type {Scope, Search} from './discovery.ts';
import type {Disk} from './disk.ts';
import {parseFields} from './fields.ts';
import type {JsonObject} from './format.ts';

/** The names of files that are compressed in a way that crew-top does not unpack. */
export const otherCompression = /\.(zst|xz|bz2|zip)$/;

/** Any log may have been compressed where it lies. */
export const withoutGz = (name: string): string => name.replace(/\.gz$/, '');

export function isRecent(disk: Disk, file: string, since: number): boolean {
	return (disk.modifiedAt(file) ?? Number.NaN) >= since;
}

/** Whether a session that began in `folder` is one of the project's. */
export function isInProject({roots}: Pick<Scope, 'roots'>, folder: string | undefined): boolean {
	if (!roots) return true;
	if (!folder) return false;
	const inside = path.join(folder, path.sep).normalize();
	return roots.some((root) => inside.startsWith(path.join(root, path.sep).normalize()));
}

/** An accent is one character or two, and macOS may hand a program either form. */
export function spellingsOf(folder: string): string[] {
	return [folder, folder.normalize('NFC'), folder.normalize('NFD')];
}

/**
 * Some programs keep each folder's sessions in `parent`, under a *slug*: its path with dashes, cut at
 * `longestSlug`. This gives those that may belong to the projects sought.
 */
export function foldersBySlug(parent: string, search: Search, longestSlug?: number): string[] {
	const slugs = search.roots
		?.flatMap(spellingsOf)
		.map((root) => root.replace(/[^a-zA-Z\d]/g, '-').slice(0, longestSlug));
	search.watch(parent);
	return search.disk
		.list(parent)
		.filter(({name, isFolder}) => isFolder && (slugs?.some((slug) => mayLieIn(name, slug)) ?? true))
		.map((entry) => entry.path);
}

/** A slug is lossy: `shop-admin` may be `shop/admin`, or a project of its own. */
function mayLieIn(name: string, slug: string): boolean {
	return name === slug || name.startsWith(slug.endsWith('-') ? slug : `${slug}-`);
}

/** The fields of a log's first line, where many programs say whose log it is. */
export function firstRowOf(file: string, disk: Disk): JsonObject {
	for (const line of disk.lines(file)) if (line.trim() !== '') return parseFields(line.trim());
	return {};
}
