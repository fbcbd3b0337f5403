import type {ProgramFormat} from '../declaration.ts';
import {findTodos, program} from './discovery.ts';
import {eventLog} from './event-log.ts';
import {CopilotObserver} from './process/observer.ts';
import {todoDatabase} from './todos.ts';

export const copilotCli: ProgramFormat = {
	name: 'copilot-cli',
	title: 'GitHub Copilot CLI',
	shows: {permissionPrompts: 'recorded', process: 'lock files', sprints: 'branches'},
	shell: {
		tools: ['bash'],
		rule: (command) => `--allow-tool='shell(${command}:*)'`,
		rulesGo: 'on its command line',
	},
	kinds: [eventLog, todoDatabase],
	program,
	companions: findTodos,
	command: {
		name: /^copilot$/,
		script: /^copilot$/,
		// The last five are of AWS Copilot, another program of that name.
		otherSubcommands: ['login', 'mcp', 'update', 'deploy', 'env', 'job', 'svc', 'task'],
	},
	createObserver: (root, machine) => new CopilotObserver(root, machine),
};
