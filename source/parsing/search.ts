// What the searches for transcripts and for rollouts share.
import path from 'node:path';
import type {Disk, Scope} from './format.ts';

export function isRecent(disk: Disk, file: string, since: number): boolean {
	return (disk.modifiedAt(file) ?? Number.NaN) >= since;
}

/** Whether a session that began in `folder` is one of the project's. */
export function isInProject({roots}: Scope, folder: string | undefined): boolean {
	if (!roots) return true;
	if (!folder) return false;
	const inside = path.join(folder, path.sep).normalize();
	return roots.some((root) => inside.startsWith(path.join(root, path.sep).normalize()));
}
