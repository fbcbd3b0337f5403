import type {ProgramFormat} from '../declaration.ts';
import {findCompanions, program} from './discovery.ts';
import {CodexObserver, programName} from './process/observer.ts';
import {statusInTitle} from './process/title.ts';
import {rollout} from './rollout.ts';
import {sessionIndex} from './session-index.ts';
import {dialect} from './telemetry.ts';
import {commandTools} from './tools.ts';

export const codex: ProgramFormat = {
	name: 'codex',
	title: 'Codex',
	shows: {permissionPrompts: 'live', process: 'its daemon, locks and titles', sprints: 'branches'},
	shell: {
		tools: commandTools,
		rule: (command) =>
			`prefix_rule(pattern=${JSON.stringify(command.split(' '))}, decision="allow")`,
		rulesGo: 'in rules/default.rules in its home folder, one to a line',
	},
	kinds: [rollout, sessionIndex],
	program,
	companions: findCompanions,
	command: {
		name: programName,
		statusInTitle,
		otherSubcommands: ['app-server', 'exec-server', 'login', 'mcp', 'mcp-server', 'sandbox'],
	},
	createObserver: (root, machine, wake) => new CodexObserver(root, machine, wake),
	dialect,
};
