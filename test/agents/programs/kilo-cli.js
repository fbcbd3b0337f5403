// Kilo CLI, as far as it differs from OpenCode 1.x.
import {configure as configureOpenCode, opencode, rulesIn} from './opencode.js';

const off = ['SHARE', 'SESSION_INGEST', 'PRESENCE'].map((name) => [`KILO_DISABLE_${name}`, '1']);

const configure = (place) => ({
	// On a busy machine it would ask whether to go on making its first snapshot.
	...configureOpenCode(place, {snapshot: false}, {command: 'kilo', scope: '@kilocode'}),
	...Object.fromEntries(off),
	KILO_TELEMETRY_LEVEL: 'off',
	KILO_PERMISSION: JSON.stringify({external_directory: 'allow'}),
});

export const kiloCli = {
	...opencode,
	name: 'kilo-cli',
	package: '@kilocode/cli',
	version: '7.7.7',
	command: 'kilo',
	processName: '.kilo',
	configure,
	transcripts: 'data/kilo',
	// One short prompt earns a session no title.
	hasSessionInTitle: false,
	// The last choice, and then an empty remark.
	keys: {...opencode.keys, refuse: ['Left', 'Enter', 'Enter']},
	choices: {...opencode.choices, plan: [/Start new session/, /Continue here/]},
	rules: rulesIn('kilo.json'),
	calls: {
		...opencode.calls,
		backgroundCommand: (file) => ({
			tool: 'background_process',
			input: {action: 'start', command: `touch ${file}`},
		}),
		commandOutside: (file) => ({tool: 'bash', input: {command: `touch ${file}`, workdir: '..'}}),
		plan: (path) => ({tool: 'plan_exit', input: {path}}),
		suggestion: (suggest) => ({
			tool: 'suggest',
			input: {suggest, actions: [{label: 'Dust', prompt: 'Dust the shelves'}]},
		}),
	},
	screens: {
		...opencode.screens,
		plan: /Ready to implement/,
		refused: /^(?![\s\S]*(Permission required|Reject permission|esc interrupt))[\s\S]*refused\.txt/,
	},
};
