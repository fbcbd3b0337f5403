import path from 'node:path';
import type {Finds, Search} from '../../parsing/discovery.ts';
import type {Disk, DiskEntry} from '../../parsing/disk.ts';
import type {Program} from '../../parsing/program.ts';
import {isInProject, isRecent, subagentsOutlastBy} from '../../parsing/search.ts';
import {hashOf, idStartOf, isSessionFile, projectOf, storeOf} from './files.ts';

export const program: Program = {
	variable: 'GEMINI_CLI_HOME',
	folder: '.',
	rootName: '.gemini',
	// Under the macOS sandbox, it may write only in the cache folder.
	otherRoots: (_, home) => [path.join(home, '.cache', '.gemini')],
	transcripts: 'tmp',
	discover: findChats,
	rootOf(file) {
		const store = storeOf(file);
		return store && path.resolve(store, '../..');
	},
	resume: ['gemini', '--resume'],
};

function findChats(search: Search): void {
	const {disk, roots, home} = search;
	const stores = path.join(home, program.transcripts);
	search.watch(stores);
	for (const {name, path: store, isFolder} of disk.list(stores)) {
		if (!isFolder) continue;
		const project = roots && (projectOf(store, disk) ?? roots.find((it) => hashOf(it) === name));
		const isWanted = isInProject(search, project);
		// A new store is made before the file that names its project.
		if (isWanted || !project) search.watch(store);
		if (isWanted) takeChats(path.join(store, 'chats'), search);
	}
}

function takeChats(chats: string, search: Search): void {
	const {disk, since} = search;
	const entries = disk.list(chats);
	search.watch(chats);
	for (const {name, path: file} of entries) {
		if (!isSessionFile(name) || !isRecent(disk, file, since - subagentsOutlastBy)) continue;
		const folders = subagentFolders(name, entries);
		const subagents = chatsIn(folders, disk).filter((each) => isRecent(disk, each, since));
		if (subagents.length === 0 && !isRecent(disk, file, since)) continue;
		for (const each of [file, ...subagents]) search.found(each);
		for (const folder of folders) search.watch(folder);
	}
	// A sub-agent's tokens were spent even if its session's file is gone.
	const sessions = new Set(
		entries.filter(({name}) => isSessionFile(name)).map(({name}) => idStartOf(name)),
	);
	const orphans = entries.filter(({name, isFolder}) => isFolder && !sessions.has(name.slice(0, 8)));
	for (const file of chatsIn(
		orphans.map((entry) => entry.path),
		disk,
	)) {
		if (isRecent(disk, file, since)) search.found(file);
	}
}

/** A session's file brings its sub-agents. */
export function findSubagents(file: string, disk: Disk, finds: Finds): void {
	const {base, dir} = path.parse(file);
	if (!isSessionFile(base)) return;
	const folders = subagentFolders(base, disk.list(dir));
	for (const each of chatsIn(folders, disk)) finds.found(each);
	for (const folder of folders) finds.watch(folder);
}

function subagentFolders(session: string, beside: readonly DiskEntry[]): string[] {
	const start = idStartOf(session);
	return beside.flatMap((entry) =>
		entry.isFolder && entry.name.startsWith(start) ? entry.path : [],
	);
}

function chatsIn(folders: readonly string[], disk: Disk): string[] {
	const entries = folders.flatMap((folder) => disk.list(folder));
	return entries.flatMap((entry) => (/\.jsonl?(\.gz)?$/.test(entry.name) ? entry.path : []));
}
