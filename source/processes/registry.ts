import {ClaudeCodeObserver} from '../programs/claude-code/process/observer.ts';
import {CodexObserver} from '../programs/codex/process/observer.ts';
import {CopilotObserver} from '../programs/copilot-cli/process/observer.ts';
import {FolderObserver} from './by-folder/observer.ts';
import {gemini, opencode, pi} from './by-folder/programs.ts';
import type {Machine} from './machine.ts';
import type {Observer} from './observer.ts';

/** `wake` asks for a look, for a change that shows in no file. */
type CreateObserver = (root: string, machine: Machine, wake: () => void) => Observer;

/** By the name of the program's format. */
export const observers: Readonly<Record<string, CreateObserver>> = {
	'claude-code': (root, machine) => new ClaudeCodeObserver(root, machine),
	codex: (root, machine, wake) => new CodexObserver(root, machine, wake),
	'copilot-cli': (root, machine) => new CopilotObserver(root, machine),
	pi: (_, machine) => new FolderObserver(pi, machine),
	'gemini-cli': (_, machine) => new FolderObserver(gemini, machine),
	opencode: (_, machine) => new FolderObserver(opencode, machine),
};
