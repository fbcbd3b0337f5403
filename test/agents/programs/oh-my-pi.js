// oh-my-pi: its settings, how to start it, its tools, and what its screen shows.
import fs from 'node:fs';
import path from 'node:path';
import * as anthropic from '../model/anthropic.js';

/** At its start it asks for the models of every provider that is not switched off, local servers too. */
function knownProviders() {
	// The suite's own copy is first on the path.
	const [programs] = process.env.PATH.split(':');
	const catalogue = path.join(programs, '../@oh-my-pi/pi-catalog/src/models.json');
	const listed = Object.keys(JSON.parse(fs.readFileSync(catalogue, 'utf8')));
	return [...listed, 'charm-hyper', 'commandcode', 'ollama', 'llama.cpp', 'lm-studio'];
}

function configure({modelUrl}) {
	const root = path.join(process.env.HOME, '.omp/agent');
	// JSON is valid YAML.
	const write = (name, content) => fs.writeFileSync(path.join(root, name), JSON.stringify(content));
	const mock = {
		baseUrl: modelUrl,
		api: 'anthropic-messages',
		apiKey: 'made-up-key-for-the-mock-model',
		models: [{id: 'mock-1', cost: {...anthropic.price, cacheRead: 0, cacheWrite: 0}}],
	};
	fs.mkdirSync(root, {recursive: true});
	write('models.yml', {providers: {mock}});
	write('config.yml', {
		modelRoles: {default: 'mock/mock-1', smol: 'mock/mock-1', tiny: 'mock/mock-1'},
		disabledProviders: knownProviders(),
		// The other choices download a model that writes the titles.
		providers: {tinyModel: 'online'},
		startup: {checkUpdate: false, setupWizard: false, changelogMode: 'hidden'},
		marketplace: {autoUpdate: 'off'},
		dev: {autoqa: false},
		// By default it asks for no permission.
		tools: {approval: {bash: 'prompt'}},
	});
	return {OMP_SKIP_SETUP: '1', DO_NOT_TRACK: '1'};
}

export const ohMyPi = {
	name: 'oh-my-pi',
	package: '@oh-my-pi/pi-coding-agent',
	version: '18.2.3',
	bun: '1.5.0',
	command: 'omp',
	api: anthropic,
	configure,
	transcripts: 'home/.omp/agent/sessions',
	defaultName: 'shop',
	resume: (id) => ['--resume', id],
	calls: {
		slowCommand: () => ({tool: 'bash', input: {command: 'sh slow.sh # slow.txt'}}),
		command: (file) => ({tool: 'bash', input: {command: `touch ${file}`}}),
		question: (question, options) => ({
			tool: 'ask',
			input: {questions: [{id: 'shelf', question, options}]},
		}),
		spawn: (task) => ({
			tool: 'task',
			input: {context: 'The shop is untidy.', tasks: [{name: 'Counter', agent: 'task', task}]},
		}),
	},
	keys: {approve: ['Enter'], refuse: ['Down', 'Enter']},
	choices: {permission: [/Approve/, /Deny/]},
	screens: {
		ready: /π > \S+ mock-1/,
		welcome: /mock-1/,
		working: /Working…/,
		commandPermission: /Allow tool: bash/,
		refused: /denied by user[\s\S]*π > /,
		question: /Enter select/,
		failed: /✘ 400 /,
	},
};
