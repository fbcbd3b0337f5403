// For programs that keep a session's sub-agents in a folder beside its file.
import {groupBy} from '../store/maps.ts';
import {day} from '../text/duration.ts';
import type {Search} from './discovery.ts';
import type {DiskEntry} from './disk.ts';
import {isRecent} from './search.ts';

/** `file` may be gone. The tokens of the sub-agents in `folders` were spent all the same. */
export type SessionFiles = {readonly file: string | undefined; readonly folders: readonly string[]};

/** A session writes nothing while it waits for a sub-agent, so its file may be this much older. */
const subagentsOutlastBy = day;

/** `sessionOf` gives a session's file and its folders the same key, and any other entry none. */
export function sessionsAmong(
	entries: readonly DiskEntry[],
	sessionOf: (entry: DiskEntry) => string | undefined,
): SessionFiles[] {
	const groups = groupBy(entries, sessionOf);
	groups.delete(undefined);
	return [...groups.values()].flatMap((own): SessionFiles[] => {
		const folders = own.filter(({isFolder}) => isFolder).map(({path}) => path);
		const files = own.filter(({isFolder}) => !isFolder).map(({path}) => path);
		return files.length > 0 ? files.map((file) => ({file, folders})) : [{file: undefined, folders}];
	});
}

/**
 * The sub-agents that changed in the window, after their session's file. Nothing if neither did.
 * `isWanted` is asked about the session's file or, where that is gone, about each sub-agent's.
 */
export function filesInWindow(
	{file, folders}: SessionFiles,
	{disk, since}: Search,
	subagentsIn: (folder: string) => string[],
	isWanted: (file: string) => boolean = () => true,
): string[] {
	const recentSubagents = (): string[] =>
		folders.flatMap((folder) => subagentsIn(folder)).filter((each) => isRecent(disk, each, since));
	const modified = file === undefined ? undefined : disk.modifiedAt(file);
	if (file === undefined || modified === undefined) return recentSubagents().filter(isWanted);
	const mayMatter = modified >= (folders.length > 0 ? since - subagentsOutlastBy : since);
	if (!mayMatter || !isWanted(file)) return [];
	const subagents = recentSubagents();
	return modified >= since || subagents.length > 0 ? [file, ...subagents] : [];
}
