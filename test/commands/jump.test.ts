import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {active} from '../support/mock-daemon.js';
import {attach, inPane, outsideTmux} from '../support/panes.ts';
import {ago, calling, codexCalling, finished, machine} from '../support/running.ts';
import {hasTmux} from '../support/stand-ins.js';
import {keys} from '../support/terminal.ts';

const quiet = {status: 0, stdout: '', stderr: ''};
const prefix = '\u0002';

async function twoCodexPanes(m) {
	m.codex('s1', codexCalling);
	await m.daemon({s1: active('waitingOnApproval')});
	return [m.startInPane('codex'), m.startInPane('codex')];
}

test('with nobody in need, or no session at all, it says so and succeeds', async () => {
	const m = machine();
	const nobody = {...quiet, stdout: 'Nobody needs you.\n'};
	expect(await m.run(['jump'])).toEqual(nobody);
	m.claude('s1', calling);
	expect(await m.run(['jump'])).toEqual(nobody);
	expect(await m.run(['jump', '--agent', 'nobody'])).toMatchObject({status: 2});
});

test('for a session that has ended it gives the folder, and a command that a shell reads as it was meant', async () => {
	const m = machine();
	const folder = m.folderOf("it's $(touch x) `a` \\");
	const id = 'a;b $HOME';
	const named = {type: 'custom-title', sessionId: id, customTitle: 'two\nlines\u001B[2J'};
	m.claude(id, (s) => [...finished(s), named], {folder, root: 'home/work'});
	fs.mkdirSync(m.place.at('home/work/sessions'));
	const {status, stderr} = await m.run(['jump', m.place.at('home/work'), '--agent', id], {
		env: {PATH: ''},
	});
	const [cause, resume] = stderr.split('\n');
	expect(status).toBe(1);
	expect(cause).toContain(`it has ended. Its folder is ${folder}`);
	expect(cause).not.toContain('\u001B');
	const claude = 'claude() { printf "%s\\n" "$PWD" "$CLAUDE_CONFIG_DIR" "$@"; }';
	const script = `${claude}; ${resume.replace('To resume it: ', '')}`;
	expect(execFileSync('sh', ['-c', script], {cwd: m.cwd, env: {}, encoding: 'utf8'})).toBe(
		`${folder}\n${m.place.at('home/work')}\n--resume\n${id}\n`,
	);
});

test('jump.command is given each session outside tmux in turn, and its failure is told', async () => {
	const m = machine();
	const hostile = '$(touch made) `touch made`';
	const children = ['a', 'b', 'c'].map((id) => outsideTmux(m, id, {name: `${id} ${hostile}`}));
	const configure = (command) => m.place.write('config.json', JSON.stringify({jump: {command}}));
	const args = ['jump', '--config', configure(`cat >> '${m.place.at('jumps')}'`)];
	for (const _ of [1, 2, 3, 4]) expect(await m.run(args)).toEqual(quiet);
	const inputs = fs
		.readFileSync(m.place.at('jumps'), 'utf8')
		.trim()
		.split('\n')
		.map((line) => JSON.parse(line));
	expect(inputs.map(({agent}) => agent)).toEqual(['a', 'b', 'c', 'a']);
	expect(inputs[1]).toEqual({
		agent: 'b',
		name: `b ${hostile}`,
		program: 'claude-code',
		pid: children[1].pid,
		terminal: null,
		folder: m.cwd,
		host: null,
		pane: null,
	});
	expect(fs.readdirSync(m.cwd)).toEqual(['.git']);
	configure(`grep -v '"agent":"b"' >> '${m.place.at('jumps')}'`);
	expect(await m.run(args)).toEqual({
		...quiet,
		stderr: `More urgent, but out of reach: b ${hostile}\n`,
	});
	expect(fs.readFileSync(m.place.at('jumps'), 'utf8')).toMatch(/"agent":"c".*\n$/);
	configure('echo no such window >&2; exit 3');
	expect(await m.run(args)).toMatchObject({
		status: 1,
		stderr: expect.stringContaining('jump.command failed: exit status 3: no such window'),
	});
});

test('a Codex session that goes on in its daemon with no terminal is offered for opening', async () => {
	const m = machine();
	m.codex('s1', codexCalling);
	await m.daemon({s1: active('waitingOnApproval')});
	await expect
		.poll(async () => (await m.run(['jump'])).stderr)
		.toMatch(/in the background.*\nTo open it: .*codex resume s1\n$/);
});

test('a session at work whose process cannot be seen is not offered for resuming', async () => {
	const m = machine();
	m.claude('s1', calling);
	const {status, stderr} = await m.run(['jump', '--agent', 's1']);
	expect(status).toBe(1);
	expect(stderr).toMatch(/its process cannot be seen.*\n$/);
});

describe.runIf(hasTmux)('in tmux', () => {
	test('an alarm that could be in several panes does not block the next', async () => {
		const m = machine();
		await twoCodexPanes(m);
		const turn = inPane(m, 'turn', 'idle', {shows: 'Done.\n'});
		expect((await m.run(['peek'])).stdout).toContain('Done.');
		expect(await m.run(['jump'])).toMatchObject({
			status: 0,
			stderr: expect.stringContaining('out of reach'),
		});
		expect(m.tmux.selected()).toBe(turn.id);
	});

	test('pressed again and again it visits every alarm, and a finished turn only once', async () => {
		const m = machine();
		const [a, b, c] = ['a', 'b', 'c'].map((id) => inPane(m, id, 'waiting'));
		const [d, e] = ['d', 'e'].map((id) => inPane(m, id, 'idle'));
		const visited = [];
		for (let press = 0; press < 9; press++) {
			await m.run(['jump']);
			visited.push(m.tmux.selected());
		}
		expect(visited).toEqual([a, b, c, d, e, a, b, c, a].map(({id}) => id));
	});

	test('with no client it selects the most urgent pane of any project, then the next', async () => {
		const m = machine();
		const turn = inPane(m, 'turn', 'idle');
		const wait = inPane(m, 'wait', 'waiting', {folder: m.folderOf('blog')});
		inPane(m, 'busy', 'busy');
		for (const {id} of [wait, turn, wait]) {
			expect(await m.run(['jump'])).toEqual(quiet);
			expect(m.tmux.selected()).toBe(id);
		}
		expect(await m.run(['jump'])).toEqual({...quiet, stdout: 'Nobody else needs you.\n'});
		expect(await m.run(['jump', m.cwd])).toEqual({...quiet, stdout: 'Nobody needs you.\n'});
	});

	test('a finished turn that was jumped to is no need anywhere, but the next turn is', async () => {
		const m = machine();
		const pane = inPane(m, 's1', 'idle');
		const terminal = m.screen();
		await terminal.shows(/NEEDS YOU.*s1/);
		await m.run(['jump', '--agent', 's1']);
		await terminal.hides(/NEEDS YOU.*s1/);
		expect(await m.json()).toMatchObject({needs_you: [], agents: [{state: 'your_turn'}]});
		expect((await m.run(['status'])).stdout).not.toContain('your turn');

		terminal.type('x');
		await terminal.shows(/NEEDS YOU.*s1/);
		terminal.type('x');
		await terminal.shows(/Dismissed/);
		expect((await m.json()).needs_you).toHaveLength(1);
		expect((await m.run(['jump'])).stdout).toBe('Nobody needs you.\n');

		await m.run(['jump', '--agent', 's1']);
		m.claude('s1', (s) => [s.prompt(ago(0)), s.answer(ago(0))]);
		m.pidFile(pane, 's1', 'idle');
		expect((await m.json()).needs_you).toMatchObject([{type: 'turn'}]);
	});

	test('a sub-agent leads to its parent’s pane', async () => {
		const m = machine();
		const pane = inPane(m, 's1', 'busy');
		m.claude('s1', (a) => [a.brief(ago(0.2), 'c1')], {agentId: 'a1'});
		expect(await m.run(['jump', '--agent', 'a1'])).toEqual(quiet);
		expect(m.tmux.selected()).toBe(pane.id);
	});

	test('an alarm with no pane is named, and does not block the next', async () => {
		const m = machine();
		outsideTmux(m, 'outside');
		const pane = inPane(m, 'turn', 'idle');
		const passed = {...quiet, stderr: expect.stringMatching(/out of reach: outside/)};
		expect(await m.run(['jump'])).toEqual(passed);
		expect(m.tmux.selected()).toBe(pane.id);
		const {status, stderr} = await m.run(['jump']);
		expect(status).toBe(1);
		expect(stderr).toMatch(/it is running, but in no pane .*\(process \d+\).*\n.*jump\.command/);
		expect(stderr).not.toContain('resume');
	});

	test('two panes that match equally are both offered, and neither is chosen', async () => {
		const m = machine();
		const [first, second] = await twoCodexPanes(m);
		await expect
			.poll(() => m.run(['jump']))
			.toMatchObject({status: 1, stderr: expect.stringMatching(`${first.id} .* or ${second.id} `)});
		expect(m.tmux.selected()).toBe(m.tmux.home);

		const terminal = m.screen();
		await terminal.shows(/permission/);
		terminal.type('o');
		await terminal.shows(/Which pane/);
		terminal.type(keys.down, keys.enter);
		await terminal.hides(/Which pane/);
		expect(m.tmux.selected()).toBe(second.id);

		m.tmux('select-window', '-t', m.tmux.home);
		const client = await attach(m);
		client.type(prefix, 'g');
		await client.shows(/is in one of these/);
		client.type('1');
		await client.reaches(first);
	});

	test('the README’s key goes across tmux sessions, and shows a name as text', async () => {
		const m = machine();
		const wait = inPane(m, 'wait', 'waiting', {session: 'far away'});
		const turn = inPane(m, 'turn', 'idle');
		const client = await attach(m);
		for (const pane of [wait, turn]) {
			client.type(prefix, 'g');
			await client.reaches(pane);
		}
		const name = '#(touch x)#{pid}#[bold]%Y;';
		outsideTmux(m, 'outside', {name});
		client.type(prefix, 'g');
		await client.reaches(wait);
		await expect.poll(client.screen).toContain(`reach: ${name}`);
	});

	test('the manual’s popup closes on a jump', async () => {
		const m = machine();
		const pane = inPane(m, 'wait', 'waiting', {session: 'far'});
		const client = await attach(m);
		client.type(prefix, 'T');
		await client.shows(/NEEDS YOU/);
		client.type('n');
		await client.reaches(pane);
		await client.hides(/NEEDS YOU/);
	});

	test('n goes round the alarms, and o goes to the selected agent', async () => {
		const m = machine();
		outsideTmux(m, 'outside');
		const [first, second] = [inPane(m, 'first', 'waiting'), inPane(m, 'second', 'waiting')];
		const busy = inPane(m, 'busy', 'busy');
		const terminal = m.screen();
		await terminal.shows(/n go to next/);
		const round = [];
		for (let press = 0; press < 2; press++) {
			const before = m.tmux.selected();
			terminal.type('n');
			await expect.poll(m.tmux.selected).not.toBe(before);
			round.push(m.tmux.selected());
		}
		expect(round.toSorted()).toEqual([first.id, second.id].sort());
		terminal.type('n');
		await terminal.shows(/Cannot go to outside[\s\S]*jump\.command/);
		terminal.type('n');
		await terminal.hides(/Cannot go/);
		expect(m.tmux.selected()).toBe(round[0]);

		terminal.type('G', 'o');
		await terminal.shows(/Went to busy/);
		expect(m.tmux.selected()).toBe(busy.id);
	});
});
