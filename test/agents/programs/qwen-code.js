// Qwen Code: its settings, how to start it, its tools, and what its screen shows.
import fs from 'node:fs';
import path from 'node:path';
import * as anthropic from '../model/anthropic.js';
import {newId, sendJson} from '../model/events.js';
import {withLoggedAgent} from '../model/logged-agent.js';

const model = 'claude-sonnet-4-5';

/** Sessions that start from now on have these settings, beside the usual ones. */
export function useSettings({ui, ...others} = {}) {
	const settings = {
		general: {enableAutoUpdate: false},
		privacy: {usageStatisticsEnabled: false},
		security: {folderTrust: {enabled: false}, auth: {selectedType: 'anthropic'}},
		tools: {approvalMode: 'default'},
		permissions: {allow: ['Bash(sh slow.sh *)', 'Agent']},
		// A suggestion would take the place of the words by which the screen is known to be ready.
		ui: {enableFollowupSuggestions: false, ...ui},
		...others,
	};
	const root = path.join(process.env.HOME, '.qwen');
	fs.mkdirSync(root, {recursive: true});
	fs.writeFileSync(path.join(root, 'settings.json'), JSON.stringify(settings));
}

function configure({modelUrl}) {
	useSettings();
	return {
		ANTHROPIC_BASE_URL: modelUrl,
		ANTHROPIC_API_KEY: 'made-up-key-for-the-mock-model',
		ANTHROPIC_MODEL: model,
	};
}

const titleTool = 'respond_in_schema';

/** It asks for a title through a tool, and after a turn has an agent of its own take notes. */
const api = {
	read(request, body) {
		const asked = anthropic.read(request, body);
		if (!asked) return undefined;
		if (body.tools?.[0]?.name === titleTool) return {...asked, purpose: 'title'};
		const takesNotes = asked.history.at(-1).prompt?.startsWith('Managed memory');
		return takesNotes || asked.purpose === 'title' ? {...asked, history: []} : asked;
	},
	write(response, reply, body) {
		if (body.tools?.[0]?.name !== titleTool) return anthropic.write(response, reply, body);
		const call = {
			type: 'tool_use',
			id: newId('toolu'),
			name: titleTool,
			input: {title: reply.text},
		};
		const message = {id: newId('msg'), type: 'message', role: 'assistant', model, content: [call]};
		sendJson(response, 200, {...message, stop_reason: 'tool_use', usage: anthropic.usage});
	},
};

function addRules(rules, folder) {
	fs.mkdirSync(path.join(folder, '.qwen'), {recursive: true});
	const settings = `{"permissions": {"allow": [${rules.join(', ')}]}}`;
	fs.writeFileSync(path.join(folder, '.qwen/settings.json'), settings);
}

const shell = (command, description = 'Add a file') => ({
	tool: 'run_shell_command',
	input: {command, description},
});

export const qwenCode = {
	name: 'qwen-code',
	package: '@qwen-code/qwen-code',
	version: '0.24.4',
	node: 22,
	command: 'qwen',
	api: withLoggedAgent(api, {
		folder: '.qwen/projects',
		idField: ['agentId', 'sessionId'],
		promptLine: /^(?!.*"forkedFrom").*"type":"user"/,
	}),
	configure,
	transcripts: 'home/.qwen/projects',
	model,
	// It leaves its registry at once, and may take seconds more to end.
	logsShutdown: true,
	exitCommand: '/quit',
	headless: (prompt) => ['-p', prompt],
	resume: (id) => ['--resume', id],
	// Its title changes after its screen, and at a prompt crew-top reads that only once a second.
	showsAfter: 1500,
	recordsResetTime: false,
	keys: {approve: ['Enter'], refuse: ['Escape']},
	choices: {
		permission: [/1\. Yes, allow once/, /\d\. No/],
		plan: [/1\. Yes/, /\d\. No, keep planning/],
	},
	rules: {go: 'in the list permissions.allow of .qwen/settings.json', add: addRules},
	calls: {
		shell,
		command: (file) => shell(`touch ${file}`),
		slowCommand: () => shell('sh slow.sh', 'Take stock'),
		edit: (file) => ({
			tool: 'write_file',
			input: {file_path: path.resolve('shop', file), content: 'tidy\n'},
		}),
		question: (question, options) => ({
			tool: 'ask_user_question',
			input: {questions: [{question, header: 'Shelf', options}]},
		}),
		spawn: (prompt, inBackground = false) => ({
			tool: 'agent',
			input: {
				description: 'Count the stock',
				prompt,
				subagent_type: 'general-purpose',
				run_in_background: inBackground,
			},
		}),
	},
	screens: {
		ready: /^(?![\s\S]*(esc to cancel|Initializing))[\s\S]*Type your message/,
		welcome: /Type your message/,
		working: /esc to cancel/,
		commandPermission: /Allow execution of|Approval requested by/,
		editPermission: /Apply this change\?/,
		question: /Enter: Select/,
		plan: /Would you like to proceed\?/,
		refused: /- (Shell|WriteFile) .*refused\.txt/,
		interrupted: /Request cancelled/,
		failed: /API Error/,
	},
};
