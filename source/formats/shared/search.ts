// What the searches for transcripts and for rollouts share.
import path from 'node:path';
import type {Disk, Search} from '../format.ts';

/** The tool's own folder: the one that the variable names, else its default in the home folder. */
export function homeOf({environment, home}: Search, variable: string, folder: string): string {
	return path.resolve(environment[variable] || path.join(home, folder));
}

export function isRecent(disk: Disk, file: string, since: number): boolean {
	return (disk.modifiedAt(file) ?? Number.NaN) >= since;
}

/** Whether a session that began in `folder` is one of the project's. */
export function isInProject({roots}: Search, folder: string | undefined): boolean {
	if (!roots) return true;
	if (!folder) return false;
	const inside = path.join(folder, path.sep).normalize();
	return roots.some((root) => inside.startsWith(path.join(root, path.sep).normalize()));
}
