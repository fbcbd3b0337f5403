import type {ProgramFormat} from '../declaration.ts';
import {findCompanions, program} from './discovery.ts';
import {pidFile} from './pid-file.ts';
import {command} from './process/command.ts';
import {ClaudeCodeObserver} from './process/observer.ts';
import {dialect} from './telemetry.ts';
import {transcript} from './transcript.ts';

export const claudeCode: ProgramFormat = {
	name: 'claude-code',
	title: 'Claude Code',
	shows: {permissionPrompts: 'live', process: 'pid files', sprints: 'branches'},
	shell: {
		tools: ['Bash'],
		rule: (command) => `"Bash(${command} *)"`,
		rulesGo: 'in the list permissions.allow of .claude/settings.json',
	},
	kinds: [transcript, pidFile],
	program,
	companions: findCompanions,
	command,
	createObserver: (root, machine) => new ClaudeCodeObserver(root, machine),
	dialect,
};
