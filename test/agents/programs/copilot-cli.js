// GitHub Copilot CLI: its settings, how to start it, its tools, and what its screen shows.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as anthropic from '../model/anthropic.js';
import {poll} from '../waiting.js';

function configure({modelUrl, folder}) {
	const config = JSON.stringify({trustedFolders: [folder]});
	fs.writeFileSync(path.join(process.env.COPILOT_HOME, 'config.json'), config);
	return {
		COPILOT_PROVIDER_TYPE: 'anthropic',
		COPILOT_PROVIDER_BASE_URL: modelUrl,
		COPILOT_PROVIDER_API_KEY: 'made-up-key-for-the-mock-model',
		COPILOT_MODEL: 'claude-sonnet-4.5',
		COPILOT_OFFLINE: 'true',
		COPILOT_AUTO_UPDATE: 'false',
		COPILOT_DISABLE_KEYTAR: '1',
	};
}

/** A request names no agent, but its system prompt names the session's folder. */
async function read(request, body) {
	const asked = anthropic.read(request, body);
	if (!asked) return undefined;
	const kind = request.headers['x-interaction-type'];
	if (kind === 'conversation-compaction') return {...asked, purpose: 'summary'};
	const session = /session-state\/([\da-f-]{36})/.exec(JSON.stringify(body.system))?.[1];
	const isSubagent = kind === 'conversation-subagent';
	return {...asked, agentId: isSubagent ? await poll(() => subagentOf(session), 5000) : session};
}

function subagentOf(session) {
	const log = path.join(process.env.COPILOT_HOME, 'session-state', session, 'events.jsonl');
	return /"agentId":"([^"]+)"/.exec(fs.readFileSync(log, 'utf8'))?.[1];
}

const bash = (command, description = 'Add a file') => ({
	tool: 'bash',
	input: {command, description, initial_wait: 120},
});

/** The rules are printed for a shell, so a shell takes their quotes off. */
function addRules(rules) {
	const words = execFileSync('sh', ['-c', `printf '%s\\n' ${rules.join(' ')}`], {encoding: 'utf8'});
	return {args: words.trimEnd().split('\n')};
}

export const copilotCli = {
	name: 'copilot-cli',
	package: '@github/copilot',
	version: '1.0.102',
	command: 'copilot',
	logsShutdown: true,
	processName: 'MainThread',
	api: {...anthropic, read},
	configure,
	transcripts: 'copilot/session-state',
	headless: (prompt) => ['-p', prompt],
	// On /clear it empties its screen first, and lets go of the old session up to a second later.
	clearsAfter: 2000,
	resume: (id) => ['--resume', id],
	recordsResetTime: false,
	keys: {approve: ['Enter'], refuse: ['Escape']},
	choices: {permission: [/1\. Yes/, /\d\. No/], plan: [/1\. Accept plan/, /\d\. Suggest changes/]},
	rules: {go: 'on its command line', add: addRules},
	calls: {
		shell: bash,
		command: (file) => bash(`touch ${file}`),
		slowCommand: () => bash('sh slow.sh', 'Take stock'),
		edit: (file) => ({
			tool: 'create',
			input: {path: path.resolve('shop', file), file_text: 'tidy\n'},
		}),
		question: (message, options) => ({
			tool: 'ask_user',
			input: {
				message,
				requestedSchema: {
					properties: {shelf: {type: 'string', enum: options.map(({label}) => label)}},
				},
			},
		}),
		spawn: (prompt, mode = 'sync') => ({
			tool: 'task',
			input: {
				description: 'Count the stock',
				prompt,
				agent_type: 'general-purpose',
				name: 'counter',
				mode,
			},
		}),
	},
	screens: {
		ready: /^❯.*\n─+\n(?!.*(Working|Compacting)).*Manual Approval/m,
		welcome: /Manual Approval/,
		working: /Working/,
		commandPermission: /Do you want to run this command\?/,
		editPermission: /Do you want to (create|edit)/,
		question: /Copilot needs information/,
		plan: /Plan Ready for Review/,
		escapeAgain: /esc again/,
		interrupted: /Operation cancelled by user/,
		compacting: /Compacting/,
		compacted: /Compaction completed/,
		modelMenu: /Search models/,
		retrying: /retrying/i,
		failed: /400 The mock says/,
		limit: /429 The mock says/,
	},
};
