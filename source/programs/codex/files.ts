// Rollouts lie in sessions/YYYY/MM/DD/ and in archived_sessions/, and are named by time and id.
// Going back to an earlier prompt can start another file for the same thread.
import path from 'node:path';
import type {Disk, DiskEntry} from '../../parsing/disk.ts';
import {withoutGz} from '../../parsing/search.ts';
import {compareText} from '../../store/order.ts';

export const isRollout = (name: string): boolean => /^rollout-.*\.jsonl(\.gz)?$/.test(name);

/** `rollout-<time>-<thread id>.jsonl`. A thread's later files add `_<rollout id>`. */
export const threadIdIn = (name: string): string =>
	/^rollout-\d{4}-\d\d-\d\dT[\d-]{9}([^_.]+)/.exec(name)?.[1] ?? path.parse(withoutGz(name)).name;

export const rootsIn = (home: string): string[] =>
	['sessions', 'archived_sessions'].map((name) => path.join(home, name));

export const locksIn = (home: string): string => path.join(home, 'thread-writer-locks');

/** The files under the folders, oldest name first. */
export function filesUnder(folders: readonly string[], disk: Disk): DiskEntry[] {
	const within = (folder: string, depth: number): DiskEntry[] =>
		disk.list(folder).flatMap((entry) => {
			if (!entry.isFolder) return entry;
			return depth > 0 ? within(entry.path, depth - 1) : [];
		});
	return folders.flatMap((folder) => within(folder, 3));
}

/** The rollouts of the Codex home that holds the file, else those in the file's own folder. */
export function rolloutsNear(file: string, disk: Disk): DiskEntry[] {
	const folder = path.dirname(path.resolve(file));
	const home = /^(.*)[\\/](archived_)?sessions([\\/]\d+){0,3}$/.exec(folder)?.[1];
	const entries = home === undefined ? disk.list(folder) : filesUnder(rootsIn(home), disk);
	return entries.filter(({name}) => isRollout(name)).sort((a, b) => compareText(a.name, b.name));
}
