// Gemini CLI: its settings, how to start it, its tools, and what its screen shows.
import fs from 'node:fs';
import path from 'node:path';
import * as google from '../model/google.js';
import {withLoggedAgent} from '../model/logged-agent.js';

const allowsSlowCommand = `[[rule]]
toolName = "run_shell_command"
commandPrefix = "sh slow.sh"
decision = "allow"
priority = 100
`;

function configure({modelUrl}) {
	const settings = {
		model: {name: 'gemini-2.5-pro'},
		general: {enableAutoUpdate: false, enableAutoUpdateNotification: false},
		privacy: {usageStatisticsEnabled: false},
		security: {folderTrust: {enabled: false}, auth: {selectedType: 'gemini-api-key'}},
	};
	const root = path.join(process.env.HOME, '.gemini');
	fs.mkdirSync(path.join(root, 'policies'), {recursive: true});
	fs.writeFileSync(path.join(root, 'policies/slow.toml'), allowsSlowCommand);
	fs.writeFileSync(path.join(root, 'settings.json'), JSON.stringify(settings));
	return {GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: 'made-up-key-for-the-mock-model'};
}

const shell = (command, description = 'Add a file') => ({
	tool: 'run_shell_command',
	input: {command, description},
});

function addRules(rules, folder) {
	fs.mkdirSync(path.join(folder, '.gemini'));
	const settings = `{"tools": {"allowed": [${rules.join(', ')}]}}`;
	fs.writeFileSync(path.join(folder, '.gemini/settings.json'), settings);
}

export const geminiCli = {
	name: 'gemini-cli',
	package: '@google/gemini-cli',
	version: '0.72.0',
	command: 'gemini',
	api: withLoggedAgent(google, {
		folder: '.gemini/tmp',
		idField: 'sessionId',
		promptLine: /^\{"id":"[^"]+","timestamp":"[^"]+","type":"user","content":\[\{"text"/,
	}),
	configure,
	transcripts: 'home/.gemini/tmp',
	defaultName: 'shop',
	headless: (prompt) => ['-p', prompt],
	resume: (id) => ['--resume', id],
	// Its title changes after its screen, and at a prompt crew-top reads that only once a second.
	showsAfter: 2000,
	recordsResetTime: false,
	// Its title says so.
	stateBeforePrompt: 'idle',
	keys: {approve: ['Enter'], refuse: ['Escape']},
	choices: {permission: [/1\. Allow once/, /\d\. No, suggest changes/]},
	rules: {go: 'in the list tools.allowed of .gemini/settings.json', add: addRules},
	calls: {
		shell,
		command: (file) => shell(`touch ${file}`),
		slowCommand: () => shell('sh slow.sh', 'Take stock'),
		edit: (file) => ({tool: 'write_file', input: {file_path: file, content: 'tidy\n'}}),
		question: (question, options) => ({
			tool: 'ask_user',
			input: {questions: [{question, header: 'Shelf', type: 'choice', options}]},
		}),
		spawn: (prompt) => ({tool: 'invoke_agent', input: {agent_name: 'generalist', prompt}}),
	},
	screens: {
		ready: /^(?![\s\S]*esc to cancel)[\s\S]*Type your message/,
		welcome: /Type your message/,
		working: /esc to cancel/,
		commandPermission: /Allow execution of/,
		editPermission: /Apply this change\?/,
		question: /Enter to select/,
		interrupted: /Request cancelled/,
		failed: /API Error/,
	},
};
