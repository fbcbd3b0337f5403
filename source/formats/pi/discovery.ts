import path from 'node:path';
import type {Program, Search} from '../../parsing/format.ts';
import {firstRowOf, isInProject, isRecent, spellingsOf} from '../../parsing/search.ts';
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
	const {disk, roots, since} = search;
	search.watch(folder);
	for (const {name, path: file, isFolder} of disk.list(folder)) {
		if (isFolder || !/^\d{4}-.*\.jsonl(\.gz)?$/.test(name) || !isRecent(disk, file, since))
			continue;
		if (!roots || isInProject(search, textOf(firstRowOf(file, disk).cwd))) search.found(file);
	}
}
