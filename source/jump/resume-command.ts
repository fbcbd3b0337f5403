import path from 'node:path';
import {defaultRootOf} from '../input/finding/roots.ts';
import {programs} from '../programs/registry.ts';
import {realPathOf} from '../system/stat.ts';
import {shellWord} from '../text/shell.ts';
import {phrase} from '../text/words.ts';
import type {Profile} from '../timeline/agent-history.ts';

/**
 * The shell command that opens a session again, in its folder and under its account. If the session
 * runs in the background, the command attaches to it.
 */
export function resumeCommand(
	{program: name, session}: Profile,
	isOnHost: boolean,
): string | undefined {
	const program = programs.find((format) => format.name === name)?.program;
	if (!program || !session) return undefined;
	const {job, folder, file} = session;
	const [command, id] =
		job && program.attach ? [program.attach, job] : [program.resume, session.id];
	// No quoting keeps a word that begins with a dash from being taken for a flag.
	if (id.startsWith('-')) return undefined;
	const root = program.rootOf(path.resolve(file));
	const isOtherAccount =
		root &&
		(isOnHost
			? !root.endsWith(path.join('/', program.folder, program.rootName ?? ''))
			: realPathOf(root) !== realPathOf(defaultRootOf(program)));
	return phrase([
		folder && path.isAbsolute(folder) && `cd ${shellWord(folder)} &&`,
		isOtherAccount &&
			`${program.variable}=${shellWord(program.rootName ? path.dirname(root) : root)}`,
		...command,
		shellWord(id),
	]);
}
