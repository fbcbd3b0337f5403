// Coding agents that run in a pane and have no log.
import {describe, expect, test} from 'vitest';
import {surelyHasSubcommand} from '../../source/processes/command-line.ts';
import {isProgram} from '../../source/processes/process-table.ts';
import {programCalled, unsupportedPrograms} from '../../source/programs/unsupported.ts';
import {print} from '../support/panes.ts';
import {ago, calling, machine} from '../support/running.ts';
import {hasTmux} from '../support/stand-ins.js';

test.each([
	['aider', '/opt/venv/bin/python3.12 /home/a/.local/bin/aider --model x', 'aider'],
	['python3', 'python3 -m aider', 'aider'],
	['node', 'node /usr/bin/auggie', 'auggie'],
	['.cline', '/usr/lib/cline/.cline', 'cline'],
	['MainThread', 'agent --use-system-ca /a/cursor-agent/versions/1.2/index.js', 'cursor-agent'],
	['goose', 'goose session', 'goose'],
	['my-very-long-ag', 'my-very-long-agent', 'my-very-long-agent'],
	['python', 'python my-very-long-agent.py', 'my-very-long-agent'],
	['amp', 'amp --worktree auth', 'amp'],
	['goose', 'goose postgres up', undefined],
	['node', 'node /usr/bin/auggie serve', undefined],
	['kilo', 'kilo notes.txt', undefined],
	['kiro-cli-term', 'kiro-cli-term', undefined],
	['node', 'node server.js aider', undefined],
	['node', 'agent /a/index.js', undefined],
])('a process called %s that runs "%s" is %s', (name, command, expected) => {
	const line = command.split(' ');
	const known = [...unsupportedPrograms, programCalled('my-very-long-agent')].find((each) =>
		isProgram(each, {name}, line),
	);
	const isAgent = known && !surelyHasSubcommand(line, known.otherSubcommands ?? []);
	expect(isAgent ? known.program : undefined).toBe(expected);
});

describe.runIf(hasTmux)('in tmux', () => {
	test('one is listed by program and folder, with jump and peek, and is no alarm and no total', async () => {
		const m = machine();
		const pane = m.startInPane('aider');
		print(m, pane, 'Add file to the chat?\n');
		m.start('aider');
		m.startInPane('vim');
		m.startInPane('opencode', {args: ['serve']});
		const json = await m.json();
		expect(json.agents).toMatchObject([
			{name: 'shop', program: 'aider', state: 'unknown', pane: pane.id},
		]);
		expect(json).toMatchObject({
			needs_you: [],
			nudges: null,
			stalls: null,
			tokens: null,
			cost: null,
		});
		expect((await m.run(['status'])).stdout).toBe('1 unknown\n');
		expect((await m.run(['jump'])).stdout).toBe('Nobody needs you.\n');
		expect((await m.run(['peek', '--agent', 'aider'])).stdout).toContain('Add file to the chat?');
		await m.run(['jump', '--agent', 'aider']);
		expect(m.tmux.selected()).toBe(pane.id);
	});

	test('it obeys the project and the settings, and is in no view of the past', async () => {
		const m = machine();
		const file = m.claude('s1', (s) => [s.prompt(ago(300)), s.answer(ago(299))]);
		m.startInPane('goose', {folder: m.folderOf('blog')});
		m.startInPane('amp');
		m.startInPane('crush');
		m.startInPane('house-agent');
		const listed = async (...args) =>
			(await m.json(args)).agents.map(({program}) => program).sort();
		expect(await listed()).toEqual(['amp', 'claude-code', 'crush']);
		expect(new Set((await m.json()).agents.map(({name}) => name)).size).toBe(3);
		expect(await listed('--all')).toEqual(['amp', 'claude-code', 'crush', 'goose']);
		expect(
			await listed('--config', m.place.write('config.json', '{"programs": ["house-agent"]}')),
		).toContain('house-agent');
		for (const args of [[file], ['--at', '0s ago'], ['--format', 'claude-code']])
			expect(await listed(...args)).toEqual(['claude-code']);
		for (const command of ['export', 'report', 'stats'])
			expect((await m.run([command])).stdout).not.toContain('crush');
	});

	test('a supported one has the state that its process tells, until its session takes the row', async () => {
		const m = machine();
		const claude = m.startInPane('claude');
		const id = `claude-code-${claude.pid}`;
		await m.shows({[id]: `unknown ${claude.id}`});
		m.pidFile(claude, 's1', 'idle');
		await m.shows({[id]: `idle ${claude.id}`});
		m.pidFile(claude, 's1', 'waiting', {name: 'Tidy', nameSource: 'user'});
		expect((await m.json()).agents).toMatchObject([
			{name: 'Tidy', state: 'waiting', reason: 'permission'},
		]);
		expect((await m.run(['status'])).stdout).toBe('1 waiting with no log\n');
		m.claude('s1', calling);
		m.pidFile(claude, 's1', 'busy');
		const gemini = m.startInPane('gemini', {title: '✦  Working… (shop)'});
		await m.shows({
			s1: `working ${claude.id}`,
			[`gemini-cli-${gemini.pid}`]: `working ${gemini.id}`,
		});
	});

	test('on the live screen it comes and goes with no bell, and a pause hides it', async () => {
		const m = machine();
		const terminal = m.screen(['--poll'], {size: [60, 25]});
		await terminal.shows(/Nothing found/);
		const pane = m.startInPane('aider');
		await terminal.shows(/Nobody needs you · 1 unknown[\s\S]*> shop +aider +· unknown/);
		terminal.type(' ');
		await terminal.hides(/aider/);
		terminal.type('F');
		await terminal.shows(/aider/);
		m.tmux('kill-pane', '-t', pane.id);
		await terminal.hides(/aider/);
		expect(terminal.bells).toBe(0);
	});
});
