// Each session is a folder, session-state/<id>/, whose log is events.jsonl.
import path from 'node:path';
import type {Finds, Search} from '../../parsing/discovery.ts';
import type {Disk} from '../../parsing/disk.ts';
import {fieldsOf, parseFields} from '../../parsing/fields.ts';
import type {Program} from '../../parsing/program.ts';
import {firstRowOf, isInProject, isRecent, withoutGz} from '../../parsing/search.ts';
import {textOf} from '../../parsing/validation.ts';
import {readWorkspace} from './workspace.ts';

export const program: Program = {
	variable: 'COPILOT_HOME',
	folder: '.copilot',
	transcripts: 'session-state',
	discover: findSessions,
	rootOf: (file) => /^(.*)\/session-state\/[^/]+\/[^/]+$/.exec(file)?.[1],
	resume: ['copilot', '--resume'],
};

function findSessions(search: Search): void {
	const {disk, home, since} = search;
	const sessions = path.join(home, program.transcripts);
	const folders = disk.list(sessions).filter(({isFolder}) => isFolder);
	search.watch(sessions);
	// Resuming an old session changes the list of open sessions in the root.
	if (folders.length > 0) search.watch(home);
	const open = parseFields([...disk.lines(path.join(home, 'open-sessions-state.json'))].join(''));
	for (const {name, path: folder} of folders) {
		const log = logIn(folder, disk);
		if (isRecent(disk, log, since)) {
			if (!isWanted(log, search)) continue;
			search.found(log);
			findTodos(log, disk, search);
		} else if (Object.hasOwn(open, name) || isRecent(disk, folder, since)) {
			// It has been opened, and the next prompt will write to its log or create it.
			search.watch(folder);
		}
	}
}

function logIn(folder: string, disk: Disk): string {
	const plain = path.join(folder, 'events.jsonl');
	return disk.modifiedAt(plain) === undefined ? `${plain}.gz` : plain;
}

/** The database is made when it is first needed. */
export function findTodos(log: string, disk: Disk, finds: Finds): void {
	if (withoutGz(path.basename(log)) !== 'events.jsonl') return;
	const database = path.join(path.dirname(log), 'session.db');
	if (disk.modifiedAt(database) !== undefined) finds.found(database);
	finds.watch(path.dirname(log));
}

/** The log names the folder in which the session began, and workspace.yaml the latest. */
function isWanted(log: string, search: Search): boolean {
	const {disk, roots} = search;
	if (!roots) return true;
	const startingFolder = startingFolderOf(log, disk);
	if (isInProject(search, startingFolder)) return true;
	// The first line may be half written.
	if (!startingFolder) search.watch(path.dirname(log));
	return isInProject(search, readWorkspace(path.dirname(log), disk).folder);
}

function startingFolderOf(log: string, disk: Disk): string | undefined {
	return textOf(fieldsOf(fieldsOf(firstRowOf(log, disk).data).context).cwd);
}
