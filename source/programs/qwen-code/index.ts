import type {ProgramFormat} from '../declaration.ts';
import {findSubagents, program} from './discovery.ts';
import {command} from './process/command.ts';
import {QwenObserver} from './process/observer.ts';
import {shell} from './tools.ts';
import {transcript} from './transcript.ts';

export const qwenCode: ProgramFormat = {
	name: 'qwen-code',
	title: 'Qwen Code',
	shows: {permissionPrompts: 'live, in tmux', process: 'pid file and title', sprints: 'branches'},
	shell: {
		tools: [shell],
		rule: (command) => `"Bash(${command} *)"`,
		rulesGo: 'in the list permissions.allow of .qwen/settings.json',
	},
	kinds: [transcript],
	program,
	companions: findSubagents,
	command,
	createObserver: (root, machine) => new QwenObserver(root, machine),
};
