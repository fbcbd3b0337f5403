// The scenarios of --host, against real OpenSSH servers. `agents` names those that run a real agent.
import {claudeCode} from '../programs/claude-code.js';
import {failures} from './failures.js';
import {farPrompt} from './far-prompt.js';
import {controlPersist, droppedLink, silentLink} from './links.js';

export const ssh = {
	name: 'ssh',
	player: 'ssh/play.js',
	scenarios: {
		'far-prompt': farPrompt,
		failures,
		'dropped-link': droppedLink,
		'silent-link': silentLink,
		'control-persist': controlPersist,
	},
	agents: {'far-prompt': claudeCode},
};
