import {FolderObserver} from '../../processes/by-folder/observer.ts';
import type {ProgramFormat} from '../declaration.ts';
import {sessionDatabase} from './database.ts';
import {program} from './discovery.ts';
import {processTraits} from './process.ts';

export const opencode: ProgramFormat = {
	name: 'opencode',
	title: 'OpenCode',
	shows: {permissionPrompts: 'guessed', process: 'folder and title', sprints: 'folders'},
	shell: {
		tools: ['bash', 'shell'],
		rule: (command) => `"${command} *": "allow"`,
		rulesGo: 'last in permission.bash of opencode.json',
	},
	kinds: [sessionDatabase],
	program,
	command: {...processTraits, otherSubcommands: ['acp', 'auth', 'mcp', 'serve', 'upgrade', 'web']},
	createObserver: (_, machine) => new FolderObserver(processTraits, machine),
};
