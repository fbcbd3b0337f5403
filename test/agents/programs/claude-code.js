// Claude Code: its settings, how to start it, its tools, and what its screen shows.
import fs from 'node:fs';
import path from 'node:path';
import * as api from '../model/anthropic.js';

const key = 'sk-ant-made-up-key-for-the-mock-model';

function configure({modelUrl, folder, env = process.env}) {
	const write = (name, content) =>
		fs.writeFileSync(path.join(env.CLAUDE_CONFIG_DIR, name), JSON.stringify(content));
	write('.claude.json', {
		hasCompletedOnboarding: true,
		hasSeenAutoDefaultNudge: true,
		hasResetAutoModeOptInForDefaultOffer: true,
		theme: 'dark',
		customApiKeyResponses: {approved: [key.slice(-20)], rejected: []},
		projects: {[folder]: {hasTrustDialogAccepted: true}},
	});
	write('settings.json', {permissions: {defaultMode: 'default', allow: ['Bash(sh slow.sh)']}});
	return {
		ANTHROPIC_BASE_URL: modelUrl,
		ANTHROPIC_API_KEY: key,
		CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
		CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
		DISABLE_AUTOUPDATER: '1',
		DISABLE_ERROR_REPORTING: '1',
		DISABLE_TELEMETRY: '1',
	};
}

const shell = (command, description = 'Add a file') => ({
	tool: 'Bash',
	input: {command, description},
});

function addRules(rules, folder) {
	fs.mkdirSync(path.join(folder, '.claude'));
	const settings = `{"permissions": {"allow": [${rules.join(', ')}]}}`;
	fs.writeFileSync(path.join(folder, '.claude/settings.json'), settings);
}

export const claudeCode = {
	name: 'claude-code',
	package: '@anthropic-ai/claude-code',
	version: '2.1.358',
	installScript: 'install.cjs',
	command: 'claude',
	api,
	configure,
	transcripts: 'claude/projects',
	headless: (prompt) => ['-p', prompt],
	resume: (id) => ['--resume', id],
	// With an API key it neither shows nor saves when a limit ends.
	recordsResetTime: false,
	// Its pid file says so.
	stateBeforePrompt: 'idle',
	keys: {approve: ['Enter'], refuse: ['Escape']},
	// The first and the last of a prompt's choices.
	choices: {permission: [/1\. Yes/, /\d\. No/], plan: [/1\. Yes/, /\d\. No/]},
	rules: {go: 'in the list permissions.allow of .claude/settings.json', add: addRules},
	calls: {
		shell,
		command: (file) => shell(`touch ${file}`),
		slowCommand: () => shell('sh slow.sh', 'Take stock'),
		edit: (file) => ({
			tool: 'Edit',
			input: {file_path: file, old_string: '', new_string: 'tidy\n'},
		}),
		question: (question, options) => ({
			tool: 'AskUserQuestion',
			input: {questions: [{question, header: 'Shelf', options, multiSelect: false}]},
		}),
		spawn: (prompt) => ({
			tool: 'Agent',
			input: {description: 'Count the stock', prompt, subagent_type: 'general-purpose'},
		}),
	},
	screens: {
		// A status line comes between the input and the hints.
		ready: /^❯.*\n─+\n(?!(.*\n)?.*esc to interrupt)(.*\n)?.*(mode on|for shortcuts)/m,
		welcome: /Claude Code/,
		working: /esc to interrupt/,
		commandPermission: /Do you want to proceed\?/,
		editPermission: /Do you want to (make this edit|create)/,
		question: /enter to select/,
		plan: /Would you like to proceed\?|Exit plan mode\?/,
		interrupted: /Interrupted|Rejected/,
		compacting: /Compacting conversation/,
		compacted: /Compacted/,
		modelMenu: /Select model/,
		retrying: /retrying in/,
		failed: /API Error: 400/,
		limit: /Request rejected \(429\)/,
	},
};
