import type {AgentCommand} from '../../../processes/agent-scan.ts';
import {markedStatus} from './title.ts';

/** `qwen` is a launcher. The process that runs the session is its child or its grandchild. */
export const command: AgentCommand = {
	name: /^qwen$/,
	script: /^qwen$/,
	scriptPath: /qwen.*\/cli-entry\.js$/,
	statusInTitle: markedStatus,
	otherSubcommands: 'auth board channel extensions hooks mcp sandbox serve sessions update'.split(
		' ',
	),
};
