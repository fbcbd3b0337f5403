import path from 'node:path';
import type {Finds, Search} from '../../parsing/discovery.ts';
import type {Disk, DiskEntry} from '../../parsing/disk.ts';
import {parseFields} from '../../parsing/fields.ts';
import type {Program} from '../../parsing/program.ts';
import {foldersBySlug, isInProject, isRecent, withoutGz} from '../../parsing/search.ts';
import {filesInWindow, type SessionFiles, sessionsAmong} from '../../parsing/session-files.ts';
import {textOf} from '../../parsing/validation.ts';
import {day} from '../../text/duration.ts';

const extension = '.jsonl';
/** Claude Code cuts a longer folder name here, and adds a hash. */
const longestSlug = 200;
/** A transcript names its folder and session within this many lines. */
const headLines = 1000;

export const program: Program = {
	variable: 'CLAUDE_CONFIG_DIR',
	folder: '.claude',
	transcripts: 'projects',
	deletesAfter: 30 * day,
	discover: findTranscripts,
	rootOf: (file) => /^(.*)\/projects\/[^/]+\/([^/]+\/subagents\/.+|[^/]+)$/.exec(file)?.[1],
	resume: ['claude', '--resume'],
	attach: ['claude', 'attach'],
	worktrees: '.claude/worktrees',
};

function findTranscripts(search: Search): void {
	const {disk, home} = search;
	for (const folder of foldersBySlug(path.join(home, program.transcripts), search, longestSlug)) {
		search.watch(folder);
		for (const session of sessionsAmong(disk.list(folder), sessionOf)) takeSession(session, search);
	}
}

/** A session's file brings its sub-agents. */
export function findCompanions(file: string, disk: Disk, finds: Finds): void {
	const {name: session, dir: folder, ext} = path.parse(withoutGz(file));
	if (ext !== extension || session.startsWith('agent-')) return;
	for (const subagent of subagentsIn(folderOf(file), disk)) finds.found(subagent);
	for (const entry of disk.list(folder).filter(isTranscript)) {
		if (!entry.name.startsWith('agent-')) continue;
		if (firstOf('sessionId', entry.path, disk) === session) finds.found(entry.path);
	}
	if (/^[\da-f-]{36}$/.test(session)) watchSubagents(folderOf(file), disk, finds);
}

const isTranscript = ({name, isFolder}: DiskEntry): boolean =>
	!isFolder && withoutGz(name).endsWith(extension);

function sessionOf(entry: DiskEntry): string | undefined {
	if (entry.isFolder) return entry.path;
	return isTranscript(entry) ? folderOf(entry.path) : undefined;
}

/** Takes those of a session's files that changed in the window. */
function takeSession(session: SessionFiles, search: Search): void {
	const {disk, since, roots} = search;
	const files = filesInWindow(session, search, (folder) => subagentsIn(folder, disk));
	const recent = files.filter((file) => file !== session.file || isRecent(disk, file, since));
	const [first] = recent;
	if (!first || (roots && !isInProject(search, firstOf('cwd', first, disk)))) return;
	for (const each of recent) search.found(each);
	const folder = session.folders[0] ?? folderOf(first);
	if (!path.basename(folder).startsWith('agent-')) watchSubagents(folder, disk, search);
}

const folderOf = (session: string): string => withoutGz(session).slice(0, -extension.length);

function watchSubagents(sessionFolder: string, disk: Disk, finds: Finds): void {
	const subagents = path.join(sessionFolder, 'subagents');
	const workflows = path.join(subagents, 'workflows');
	for (const folder of [sessionFolder, subagents, workflows]) finds.watch(folder);
	for (const run of disk.list(workflows)) if (run.isFolder) finds.watch(run.path);
}

/** A workflow keeps its sub-agents in folders of their own, two levels further down. */
function subagentsIn(sessionFolder: string, disk: Disk): string[] {
	const within = (folder: string, depth: number): string[] =>
		disk.list(folder).flatMap((entry) => {
			if (entry.isFolder) return depth > 0 ? within(entry.path, depth - 1) : [];
			return entry.name.startsWith('agent-') && isTranscript(entry) ? entry.path : [];
		});
	return within(path.join(sessionFolder, 'subagents'), 2);
}

function firstOf(field: string, file: string, disk: Disk): string | undefined {
	let count = 0;
	for (const line of disk.lines(file)) {
		const value = line.includes(`"${field}"`) ? textOf(parseFields(line.trim())[field]) : undefined;
		if (value || ++count >= headLines) return value;
	}
	return undefined;
}
