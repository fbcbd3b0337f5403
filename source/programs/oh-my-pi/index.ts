import type {ProgramFormat} from '../declaration.ts';
import {findSubagents} from '../pi/discovery.ts';
import {layout, program} from './discovery.ts';
import {ApprovalObserver} from './observer.ts';
import {command} from './process.ts';
import {session} from './session.ts';

export const ohMyPi: ProgramFormat = {
	name: 'oh-my-pi',
	title: 'oh-my-pi',
	shows: {permissionPrompts: 'live, in tmux', process: 'folder and title', sprints: 'folders'},
	shell: {
		tools: ['bash'],
		// A pattern must match the whole command, and `git diff*` would allow `git difftool` too.
		rule: (command) =>
			[command, `${command} *`].map((match) => `- {match: "${match}", approval: allow}`).join('\n'),
		rulesGo: 'in the list bash.patterns of .omp/config.yml',
	},
	kinds: [session],
	program,
	companions: (file, disk, finds) => findSubagents(file, disk, finds, layout),
	command,
	createObserver: (_, machine) => new ApprovalObserver(machine),
};
