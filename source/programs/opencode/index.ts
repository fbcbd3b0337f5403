import {FolderObserver} from '../../processes/by-folder/observer.ts';
import type {ProgramFormat} from '../declaration.ts';
import {databaseOf} from './database.ts';
import {programOf} from './discovery.ts';
import {processTraits} from './process.ts';
import {shellTools} from './tools.ts';
import type {Variant} from './variant.ts';

const variant: Variant = {
	name: 'opencode',
	command: 'opencode',
	databaseName: /^opencode(-[\w.-]+)?\.db$/,
	databaseVariable: 'OPENCODE_DB',
};

export const opencode: ProgramFormat = {
	name: variant.name,
	title: 'OpenCode',
	shows: {permissionPrompts: 'guessed', process: 'folder and title', sprints: 'folders'},
	shell: {
		tools: shellTools,
		rule: (command) => `"${command} *": "allow"`,
		rulesGo: 'last in permission.bash of opencode.json',
	},
	kinds: [databaseOf(variant)],
	program: programOf(variant),
	command: {...processTraits, otherSubcommands: ['acp', 'auth', 'mcp', 'serve', 'upgrade', 'web']},
	createObserver: (_, machine) => new FolderObserver(processTraits, machine),
};
