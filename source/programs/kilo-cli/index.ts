// Kilo CLI is a fork of OpenCode 1.x, and keeps its sessions in the same tables.
import {FolderObserver} from '../../processes/by-folder/observer.ts';
import type {ProgramFormat} from '../declaration.ts';
import {databaseOf} from '../opencode/database.ts';
import {programOf} from '../opencode/discovery.ts';
import type {Variant} from '../opencode/variant.ts';
import {command, processTraits} from './process.ts';
import {amend} from './tools.ts';

const variant: Variant = {
	name: 'kilo-cli',
	command: 'kilo',
	databaseName: /^kilo(-[\w.-]+)?\.db$/,
	databaseVariable: 'KILO_DB',
	ownTable: 'kilo_board',
	amend,
};

export const kiloCli: ProgramFormat = {
	name: variant.name,
	title: 'Kilo CLI',
	shows: {permissionPrompts: 'guessed', process: 'folder and title', sprints: 'folders'},
	shell: {
		tools: ['bash'],
		rule: (command) => `"${command} *": "allow"`,
		rulesGo: 'last in permission.bash of kilo.json',
	},
	kinds: [databaseOf(variant)],
	program: programOf(variant),
	command,
	createObserver: (_, machine) => new FolderObserver(processTraits, machine),
};
