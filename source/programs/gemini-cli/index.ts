import {FolderObserver} from '../../processes/by-folder/observer.ts';
import type {ProgramFormat} from '../declaration.ts';
import {chatDocument, chatLog} from './chat.ts';
import {findSubagents, program} from './discovery.ts';
import {processTraits} from './process.ts';
import {shell} from './tools.ts';

export const geminiCli: ProgramFormat = {
	name: 'gemini-cli',
	title: 'Gemini CLI',
	shows: {permissionPrompts: 'live, in tmux', process: 'folder and title', sprints: 'folders'},
	shell: {
		tools: [shell],
		rule: (command) => `"${shell}(${command})"`,
		rulesGo: 'in the list tools.allowed of .gemini/settings.json',
	},
	kinds: [chatLog, chatDocument],
	program,
	companions: findSubagents,
	command: {...processTraits, otherSubcommands: ['extensions', 'mcp']},
	createObserver: (_, machine) => new FolderObserver(processTraits, machine),
};
