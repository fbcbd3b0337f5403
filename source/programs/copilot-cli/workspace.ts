// workspace.yaml lies beside a session's log, and alone has the name that the person gave it.
import path from 'node:path';
import {FAILSAFE_SCHEMA, load} from 'js-yaml';
import type {Disk} from '../../parsing/disk.ts';
import {fieldsOf, oneLineOf} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import type {SourceFile} from '../../timeline/vocabulary.ts';
import type {Thread} from '../../tracking/events.ts';

export const workspaceFile = 'workspace.yaml';

export type Workspace = {
	readonly folder: string | undefined;
	readonly branch: string | undefined;
	readonly name: string | undefined;
};

export function readWorkspace(sessionFolder: string, disk: Disk): Workspace {
	return parseWorkspace([...disk.lines(path.join(sessionFolder, workspaceFile))].join('\n'));
}

/** The session in whose folder a file lies. */
export function sessionAround(
	file: SourceFile,
	disk: Disk,
): {thread: Thread; name: string | undefined} {
	const home = path.dirname(path.resolve(file.path));
	const {folder, branch, name} = readWorkspace(home, disk);
	const session = path.basename(home);
	return {thread: {program: 'copilot-cli', session, folder, branch, mayLackTokens: true}, name};
}

export function parseWorkspace(text: string): Workspace {
	const fields = parseYaml(text);
	return {
		folder: textOf(fields.cwd),
		branch: textOf(fields.branch),
		// Until the person names the session, its name is its first prompt.
		name: fields.user_named === 'true' ? oneLineOf(fields.name) : undefined,
	};
}

/** Every value is read as text, since a session or a branch may be called `2026`. */
function parseYaml(text: string): JsonObject {
	try {
		return fieldsOf(load(text, {schema: FAILSAFE_SCHEMA}));
	} catch {
		return {};
	}
}
