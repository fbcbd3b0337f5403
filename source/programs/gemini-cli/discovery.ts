import path from 'node:path';
import type {Finds, Search} from '../../parsing/discovery.ts';
import type {Disk, DiskEntry} from '../../parsing/disk.ts';
import type {Program} from '../../parsing/program.ts';
import {isInProject} from '../../parsing/search.ts';
import {filesInWindow, sessionsAmong} from '../../parsing/session-files.ts';
import {day} from '../../text/duration.ts';
import {hashOf, idStartOf, isSessionFile, projectOf, storeOf} from './files.ts';

export const program: Program = {
	variable: 'GEMINI_CLI_HOME',
	folder: '.',
	rootName: '.gemini',
	// Under the macOS sandbox, it may write only in the cache folder.
	otherRoots: (_, home) => [path.join(home, '.cache', '.gemini')],
	transcripts: 'tmp',
	deletesAfter: 30 * day,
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
	const {disk} = search;
	search.watch(chats);
	for (const session of sessionsAmong(disk.list(chats), sessionOf)) {
		const files = filesInWindow(session, search, (folder) => chatsIn(folder, disk));
		for (const file of files) search.found(file);
		if (files.length > 0) for (const folder of session.folders) search.watch(folder);
	}
}

/** A session's file brings its sub-agents. */
export function findSubagents(file: string, disk: Disk, finds: Finds): void {
	const {base, dir} = path.parse(file);
	if (!isSessionFile(base)) return;
	for (const entry of disk.list(dir)) {
		if (!entry.isFolder || sessionOf(entry) !== idStartOf(base)) continue;
		for (const each of chatsIn(entry.path, disk)) finds.found(each);
		finds.watch(entry.path);
	}
}

/** The start of a session's id. The folder of its sub-agents is named by the whole id. */
function sessionOf({name, isFolder}: DiskEntry): string | undefined {
	if (isFolder) return name.slice(0, 8);
	return isSessionFile(name) ? idStartOf(name) : undefined;
}

function chatsIn(folder: string, disk: Disk): string[] {
	return disk
		.list(folder)
		.flatMap((entry) => (/\.jsonl?(\.gz)?$/.test(entry.name) ? entry.path : []));
}
