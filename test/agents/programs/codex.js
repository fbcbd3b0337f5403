// Codex: its settings, how to start it, its tools, and what its screen shows.
import {execFile} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {promisify} from 'node:util';
import * as api from '../model/openai.js';

const at = (name) => path.join(process.env.CODEX_HOME, name);

const settings = ({modelUrl, folder}) => `
model = "gpt-5.5"
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
web_search = "disabled"
check_for_update_on_startup = false
tui.show_tooltips = false
analytics.enabled = false
feedback.enabled = false
features = {daemon_updates = false, apps = false, plugins = false, remote_plugin = false}
notice.model_migrations = {"gpt-5.5" = "gpt-6-sol"}
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "Mock"
base_url = "${modelUrl}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[projects."${folder}"]
trust_level = "trusted"
`;

function configure(place) {
	fs.writeFileSync(at('config.toml'), settings(place));
	fs.mkdirSync(at('app-server-daemon'), {mode: 0o700});
	fs.writeFileSync(
		at('app-server-daemon/settings.json'),
		JSON.stringify({updater: {autoUpdateEnabled: false}}),
	);
	return {MOCK_API_KEY: 'made-up-key'};
}

export const daemonSocket = () => at('app-server-control/app-server-control.sock');

/** The daemon makes this folder when a client first opens a thread. */
export const hasHadThread = () => fs.existsSync(at('thread-writer-locks'));

/** The name of the client that each rollout says it came from. */
export const originators = () =>
	fs
		.readdirSync(at('sessions'), {recursive: true})
		.filter((name) => name.endsWith('.jsonl'))
		.map((name) => fs.readFileSync(at(`sessions/${name}`), 'utf8').split('\n')[0])
		.map((line) => JSON.parse(line).payload.originator);

/** A Codex that has to start its own daemon loses the first Enter. */
async function prepare(args) {
	if (args.includes('--no-daemon') || args[0] === 'exec' || fs.existsSync(daemonSocket())) return;
	await promisify(execFile)('codex', ['app-server', 'daemon', 'start']);
}

/** The path in CODEX_HOME is only a link. The socket and its lock lie outside the scratch folder. */
function cleanUp() {
	if (!fs.existsSync(daemonSocket())) return;
	const socket = fs.realpathSync(daemonSocket());
	for (const file of [socket, `${socket}.lock`]) fs.rmSync(file, {force: true});
}

const shell = (cmd) => ({
	tool: 'exec_command',
	input: {cmd, sandbox_permissions: 'require_escalated', justification: 'Add a file'},
});

function addRules(rules) {
	fs.mkdirSync(at('rules'), {recursive: true});
	fs.appendFileSync(at('rules/default.rules'), `${rules.join('\n')}\n`);
}

export const codex = {
	name: 'codex',
	package: '@openai/codex',
	version: '0.177.3',
	command: 'codex',
	api,
	configure,
	transcripts: 'codex/sessions',
	prepare,
	cleanUp,
	headless: (prompt) => ['exec', prompt],
	resume: (id) => ['resume', id],
	recordsResetTime: true,
	// For a 400 it logs the response's body, and not its status.
	causeOfFailure: 'invalid request',
	keys: {approve: ['y'], refuse: ['Escape']},
	choices: {
		permission: [/1\. Yes, proceed/, /\d\. No, and tell Codex/],
		plan: [/1\. Yes, implement/, /\d\. No, stay/],
	},
	rules: {go: 'in rules/default.rules in its home folder, one to a line', add: addRules},
	calls: {
		shell,
		command: (file) => shell(`touch ${file}`),
		slowCommand: () => ({tool: 'exec_command', input: {cmd: 'sh slow.sh', yield_time_ms: 30_000}}),
		// The sandbox lets Codex change its own folder unasked, so this file lies above it.
		edit: (file) => ({
			tool: 'apply_patch',
			input: `*** Begin Patch\n*** Add File: ../${file}\n+tidy\n*** End Patch\n`,
		}),
		question: (question, options) => ({
			tool: 'request_user_input',
			input: {questions: [{id: 'shelf', header: 'Shelf', question, options}]},
		}),
		spawn: (message) => ({namespace: 'multi_agent_v1', tool: 'spawn_agent', input: {message}}),
		waitFor: (id) => ({
			namespace: 'multi_agent_v1',
			tool: 'wait_agent',
			input: {targets: [id], timeout_ms: 120_000},
		}),
	},
	screens: {
		ready: /^(?![\s\S]*esc to interrupt)[\s\S]*› Ask Codex.*\n.*\n.*GPT-5/,
		welcome: /Ask Codex/,
		working: /esc to interrupt/,
		commandPermission: /Would you like to run the following command\?/,
		editPermission: /Would you like to make the following edits\?/,
		question: /enter to submit/,
		plan: /Implement this plan\?/,
		interrupted: /interrupted/,
		compacting: /Compacting/,
		compacted: /Context compacted/,
		modelMenu: /Select Model/,
		retrying: /Reconnecting/,
		failed: /The mock says: invalid/,
		limit: /usage limit/,
	},
};
