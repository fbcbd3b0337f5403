// OpenCode 1.x and 2.x: their settings, how to start them, their tools, and what their screens show.
import fs from 'node:fs';
import path from 'node:path';
import * as anthropic from '../model/anthropic.js';

/** A fork has the same settings, under its own command and npm scope. */
export function configure({modelUrl}, more, {command = 'opencode', scope = '@opencode-ai'} = {}) {
	const root = path.join(process.env.XDG_CONFIG_HOME, command);
	const write = (name, content) => fs.writeFileSync(path.join(root, name), JSON.stringify(content));
	const options = {baseURL: `${modelUrl}/v1`, apiKey: 'made-up-key-for-the-mock-model'};
	// 1.x downloads its plugin package at start, unless that seems to be installed.
	fs.mkdirSync(path.join(root, 'node_modules'), {recursive: true});
	write('package-lock.json', {packages: {'': {dependencies: {[`${scope}/plugin`]: '*'}}}});
	write(`${command}.json`, {
		model: 'mock/mock-1',
		provider: {
			mock: {npm: '@ai-sdk/anthropic', options, models: {'mock-1': {cost: anthropic.price}}},
		},
		enabled_providers: ['mock'],
		share: 'disabled',
		permission: {bash: {'*': 'ask', 'sh slow.sh': 'allow'}, edit: 'ask'},
		...more,
	});
	const off = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'FREE_MODELS'];
	return Object.fromEntries(off.map((name) => [`${command.toUpperCase()}_DISABLE_${name}`, '1']));
}

function read(request, body) {
	const asked = anthropic.read(request, body);
	if (!asked) return undefined;
	const {headers} = request;
	const agentId = headers['x-opencode-session-id'] ?? headers['x-session-affinity'];
	const isSummary = /summar/i.test(asked.history.at(-1).prompt);
	return {...asked, agentId, purpose: isSummary ? 'summary' : asked.purpose};
}

/** `file` is the name of a project's settings. */
export const rulesIn = (file) => ({
	go: `last in permission.bash of ${file}`,
	add(rules, folder) {
		const settings = `{"permission": {"bash": {"*": "ask", ${rules.join(', ')}}}}`;
		fs.writeFileSync(path.join(folder, file), settings);
	},
});

const callsWith = ({shell, subagent, agentField, pathField}) => ({
	shell: (command) => ({tool: shell, input: {command, timeout: 2000}}),
	command: (file) => ({tool: shell, input: {command: `touch ${file}`, timeout: 2000}}),
	slowCommand: () => ({tool: shell, input: {command: 'sh slow.sh'}}),
	edit: (file) => ({
		tool: 'write',
		input: {[pathField]: path.resolve('shop', file), content: 'tidy\n'},
	}),
	question: (question, options) => ({
		tool: 'question',
		input: {questions: [{question, header: 'Shelf', options}]},
	}),
	spawn: (prompt) => ({
		tool: subagent,
		input: {description: 'Count the stock', prompt, [agentField]: 'general'},
	}),
});

export const opencode = {
	name: 'opencode',
	package: 'opencode-ai',
	version: '1.19.5',
	installScript: 'postinstall.mjs',
	command: 'opencode',
	api: {...anthropic, read},
	configure,
	transcripts: 'data/opencode',
	defaultName: 'shop',
	clearCommand: '/new',
	headless: (prompt) => ['run', prompt],
	resume: (id) => ['--session', id],
	recordsResetTime: false,
	hasSessionInTitle: true,
	permissionGuessedAfter: {command: 3000, edit: 10_000},
	keys: {approve: ['Enter'], refuse: ['Escape']},
	choices: {permission: [/Allow once/, /Reject/]},
	rules: rulesIn('opencode.json'),
	calls: callsWith({
		shell: 'bash',
		subagent: 'task',
		agentField: 'subagent_type',
		pathField: 'filePath',
	}),
	screens: {
		ready: /^(?![\s\S]*esc (again to )?interrupt)[\s\S]*ctrl\+p commands/,
		welcome: /ctrl\+p commands/,
		working: /esc (again to )?interrupt/,
		commandPermission: /Permission required/,
		editPermission: /Permission required/,
		question: /esc dismiss/,
		refused: /^(?![\s\S]*(Permission required|esc interrupt))[\s\S]*refused\.txt/,
		escapeAgain: /esc again/,
		interrupted: /interrupted/,
		compacted: /^(?![\s\S]*esc interrupt)[\s\S]*is being tidied/,
		retrying: /retry/i,
		failed: /The mock says/,
	},
};

const localServers = ['ollama', 'lmstudio', 'vllm'].map((name) => `-opencode.provider.${name}`);

export const opencode2 = {
	...opencode,
	name: 'opencode-2',
	format: 'opencode',
	package: '@opencode/cli',
	version: '2.2.5',
	// Without this, sessions run in a background service.
	args: ['--standalone'],
	configure: (place) => configure(place, {plugins: localServers}),
	// Ten seconds after the command's timeout.
	permissionGuessedAfter: {command: 12_000, edit: 10_000},
	calls: callsWith({shell: 'shell', subagent: 'subagent', agentField: 'agent', pathField: 'path'}),
};
