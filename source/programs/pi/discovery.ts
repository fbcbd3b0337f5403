import path from 'node:path';
import type {Finds, Search} from '../../parsing/discovery.ts';
import type {Disk, DiskEntry} from '../../parsing/disk.ts';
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
	discover: findSessions,
	rootOf: (file) => /^(.*)\/sessions\/--[^/]*--\/[^/]+$/.exec(file)?.[1],
	resume: ['pi', '--session'],
};

function findSessions(search: Search): void {
	const {disk, roots, home} = search;
	const sessions = path.join(home, program.transcripts);
	// A folder that was chosen for the sessions holds those of every project, side by side.
	takeSessionsIn(home, search);
	search.watch(sessions);
	const prefixes = roots?.flatMap(spellingsOf).map(prefixOf);
	for (const {name, path: folder, isFolder} of disk.list(sessions)) {
		const mayBeWanted = prefixes?.some((prefix) => name.startsWith(prefix)) ?? true;
		if (isFolder && mayBeWanted) takeSessionsIn(folder, search);
	}
}

/** How the folder's name begins for sessions in or below `root`. `/a-b` and `/a/b` get the same. */
const prefixOf = (root: string): string => `-${path.join(root, '/').replace(/[/\\:]/g, '-')}`;

function takeSessionsIn(folder: string, search: Search): void {
	const {disk, roots} = search;
	const subagentsIn = (each: string): string[] => childrenIn(each, disk, search);
	const isWanted = (file: string): boolean =>
		!roots || isInProject(search, textOf(firstRowOf(file, disk).cwd));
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
export function findSubagents(file: string, disk: Disk, finds: Finds): void {
	if (!/^\d{4}-.*Z_/.test(path.basename(file))) return;
	for (const child of childrenIn(folderOf(file), disk, finds)) finds.found(child);
}

/** Each level of sub-agents lies three folders below the one above it. */
function childrenIn(folder: string, disk: Disk, finds: Finds, depth = 9): string[] {
	finds.watch(folder);
	return disk.list(folder).flatMap((entry) => {
		if (entry.isFolder) return depth > 0 ? childrenIn(entry.path, disk, finds, depth - 1) : [];
		return isLog(entry.name) && /^(run|async)-/.test(path.basename(folder)) ? entry.path : [];
	});
}
