// Each project has a folder in projects/. Sessions lie in its chats/, and sub-agents in subagents/<session>/.

import path from 'node:path';
import type {Finds, Search} from '../../parsing/discovery.ts';
import type {Disk, DiskEntry} from '../../parsing/disk.ts';
import type {Program} from '../../parsing/program.ts';
import {firstRowOf, foldersBySlug, isInProject, withoutGz} from '../../parsing/search.ts';
import {filesInWindow, sessionsAmong} from '../../parsing/session-files.ts';
import {textOf} from '../../parsing/validation.ts';

export const program: Program = {
	variable: 'QWEN_HOME',
	folder: '.qwen',
	otherRoots: ({QWEN_RUNTIME_DIR: folder}) => (folder ? [path.resolve(folder)] : []),
	transcripts: 'projects',
	discover: findTranscripts,
	rootOf: (file) =>
		/^(.*)\/projects\/[^/]+\/(chats(\/archive)?|subagents\/[^/]+)\/[^/]+$/.exec(file)?.[1],
	resume: ['qwen', '--resume'],
	worktrees: '.qwen/worktrees',
};

function findTranscripts(search: Search): void {
	const projects = path.join(search.home, program.transcripts);
	for (const project of foldersBySlug(projects, search)) takeSessions(project, search);
}

function takeSessions(project: string, search: Search): void {
	const {disk, roots} = search;
	const [chats, subagents] = [path.join(project, 'chats'), path.join(project, 'subagents')];
	for (const folder of [project, chats, subagents]) search.watch(folder);
	const entries = [
		...[chats, path.join(chats, 'archive')].flatMap((folder) => disk.list(folder)).filter(isLog),
		...disk.list(subagents).filter(({isFolder}) => isFolder),
	];
	const isWanted = (file: string): boolean =>
		!roots || isInProject(search, textOf(firstRowOf(file, disk).cwd));
	for (const session of sessionsAmong(entries, ({name}) => idOf(name))) {
		const files = filesInWindow(session, search, (folder) => logsIn(folder, disk), isWanted);
		for (const file of files) search.found(file);
		if (files.length > 0) for (const folder of session.folders) search.watch(folder);
	}
}

/** A session's file brings its sub-agents. */
export function findSubagents(file: string, disk: Disk, finds: Finds): void {
	const project = /^(.*)\/chats(\/archive)?$/.exec(path.dirname(path.resolve(file)))?.[1];
	if (project === undefined) return;
	const folder = path.join(project, 'subagents', idOf(path.basename(file)));
	for (const each of logsIn(folder, disk)) finds.found(each);
	for (const each of [path.dirname(folder), folder]) finds.watch(each);
}

const idOf = (name: string): string => withoutGz(name).replace(/\.jsonl$/, '');

/** The program's other files about a session have a second dot, as in `<id>.ledger.jsonl`. */
const isLog = ({name, isFolder}: DiskEntry): boolean =>
	!isFolder && /^[^.]+\.jsonl$/.test(withoutGz(name));

const logsIn = (folder: string, disk: Disk): string[] =>
	disk.list(folder).flatMap((entry) => (isLog(entry) ? entry.path : []));
