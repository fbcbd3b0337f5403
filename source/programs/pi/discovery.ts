import path from 'node:path';
import type {Finds, Search} from '../../parsing/discovery.ts';
import type {Disk, DiskEntry} from '../../parsing/disk.ts';
import type {JsonObject} from '../../parsing/format.ts';
import type {Program} from '../../parsing/program.ts';
import {firstRowOf, isInProject, spellingsOf, withoutGz} from '../../parsing/search.ts';
import {filesInWindow, sessionsAmong} from '../../parsing/session-files.ts';
import {textOf} from '../../parsing/validation.ts';

export const program: Program = {
	variable: 'PI_CODING_AGENT_DIR',
	folder: '.pi/agent',
	otherRoots: ({PI_CODING_AGENT_SESSION_DIR: folder}, home) =>
		folder ? [path.resolve(folder.replace(/^~(?=\/|$)/, () => home))] : [],
	transcripts: 'sessions',
	discover: (search) => findSessions(search, layout),
	rootOf: (file) => /^(.*)\/sessions\/--[^/]*--\/[^/]+$/.exec(file)?.[1],
	resume: ['pi', '--session'],
};

/** What differs between the session folders of pi and of a program that has grown out of it. */
export type Layout = {
	/** How the names begin of the folders that hold the sessions in or below `root`. */
	prefixOf(root: string): string;
	/** The programs read the same variables, so one folder may hold the files of both. */
	isOwn(file: string, disk: Disk): boolean;
	headerOf(file: string, disk: Disk): JsonObject;
	/** Whether the logs in this folder, which lies in or below a session's, are sub-agents'. */
	holdsSubagents(folder: string): boolean;
};

export const layout: Layout = {
	// `/a-b` and `/a/b` get the same.
	prefixOf: (root) => `-${path.join(root, '/').replace(/[/\\:]/g, '-')}`,
	// Whoever finds a file, it is read once, and its content tells its format.
	isOwn: () => true,
	headerOf: firstRowOf,
	holdsSubagents: (folder) => /^(run|async)-/.test(path.basename(folder)),
};

export function findSessions(search: Search, layout: Layout): void {
	const {disk, roots, home} = search;
	const sessions = path.join(home, program.transcripts);
	// A folder that was chosen for the sessions holds those of every project, side by side.
	takeSessionsIn(home, search, layout);
	search.watch(sessions);
	const prefixes = roots?.flatMap(spellingsOf).map(layout.prefixOf);
	for (const {name, path: folder, isFolder} of disk.list(sessions)) {
		const mayBeWanted = prefixes?.some((prefix) => name.startsWith(prefix)) ?? true;
		if (isFolder && mayBeWanted) takeSessionsIn(folder, search, layout);
	}
}

function takeSessionsIn(folder: string, search: Search, layout: Layout): void {
	const {disk, roots} = search;
	const subagentsIn = (each: string): string[] => childrenIn(each, disk, search, layout);
	const isWanted = (file: string): boolean =>
		layout.isOwn(file, disk) &&
		(!roots || isInProject(search, textOf(layout.headerOf(file, disk).cwd)));
	search.watch(folder);
	for (const session of sessionsAmong(disk.list(folder), sessionOf)) {
		for (const file of filesInWindow(session, search, subagentsIn, isWanted)) search.found(file);
	}
}

const isLog = (name: string): boolean => withoutGz(name).endsWith('.jsonl');

/** The folder of a session's sub-agents is named after its file. */
const folderOf = (file: string): string => withoutGz(file).replace(/\.jsonl$/, '');

const sessionOf = ({name, isFolder}: DiskEntry): string | undefined =>
	/^\d{4}-/.test(name) && (isFolder || isLog(name)) ? folderOf(name) : undefined;

/** A session's file brings its sub-agents. */
export function findSubagents(file: string, disk: Disk, finds: Finds, layout: Layout): void {
	if (!/^\d{4}-.*Z_/.test(path.basename(file)) || !layout.isOwn(file, disk)) return;
	for (const child of childrenIn(folderOf(file), disk, finds, layout)) finds.found(child);
}

/** Each level of sub-agents lies up to three folders below the one above it. */
function childrenIn(folder: string, disk: Disk, finds: Finds, layout: Layout, depth = 9): string[] {
	finds.watch(folder);
	return disk.list(folder).flatMap((entry) => {
		if (entry.isFolder)
			return depth > 0 ? childrenIn(entry.path, disk, finds, layout, depth - 1) : [];
		return isLog(entry.name) && layout.holdsSubagents(folder) ? entry.path : [];
	});
}
