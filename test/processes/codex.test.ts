import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {active, idle} from '../support/mock-daemon.js';
import {answer, prompt, rolloutPath} from '../support/rollouts.js';
import {ago, codexCalling, codexFinished, machine} from '../support/running.ts';
import {hasTmux, standIn} from '../support/stand-ins.js';

const approval = active('waitingOnApproval');
const daemonOf = ({process_sources}) => process_sources.find(({kind}) => kind === 'daemon');

test('the daemon gives each listed thread its state, and is sent only four messages', async () => {
	const m = machine();
	for (const id of ['approval', 'question', 'busy', 'failed', 'novel']) m.codex(id, codexCalling);
	for (const id of ['idle', 'unloaded']) m.codex(id, codexFinished);
	m.codex('closed', codexFinished, {lock: false});
	const daemon = await m.daemon({
		approval,
		question: active('waitingOnUserInput'),
		busy: active(),
		failed: {type: 'systemError'},
		novel: {type: 'dreaming'},
		idle,
		unloaded: {type: 'notLoaded'},
		elsewhere: approval,
	});
	await m.shows({
		approval: 'waiting permission',
		question: 'waiting question',
		busy: 'working',
		failed: 'waiting failed',
		novel: 'working',
		idle: 'your_turn',
		unloaded: 'idle',
		closed: 'idle',
	});
	expect([...new Set(daemon.received.map(({method}) => method))]).toEqual([
		'initialize',
		'initialized',
		'thread/loaded/list',
		'thread/read',
	]);
});

test('a sub-agent’s thread has a status of its own, and is not gone for being unlisted', async () => {
	const m = machine();
	m.codex('s1', codexCalling);
	m.codex('a1', codexCalling, {parent: 's1'});
	m.codex('a2', codexCalling, {parent: 's1', lock: false});
	await m.daemon({s1: active(), a1: approval});
	await expect.poll(m.states).toMatchObject({a1: 'waiting permission', a2: 'working'});
});

test('the daemon’s list is read page by page, and an ephemeral thread is no session', async () => {
	const m = machine();
	m.codex('s1', codexCalling);
	m.codex('s2', codexFinished);
	const daemon = await m.daemon({s1: approval, s2: idle});
	daemon.misbehave = ({id, method, params}, reply) => {
		if (params.threadId === 's2') return reply.replace('"ephemeral":false', '"ephemeral":true');
		if (method !== 'thread/loaded/list') return reply;
		const result = params.cursor ? {data: ['s1']} : {data: ['s2'], nextCursor: 'more'};
		return JSON.stringify({id, result});
	};
	await m.shows({s1: 'waiting permission', s2: 'idle'});
});

test('a request from the daemon is neither answered nor taken for a reply', async () => {
	const m = machine();
	m.codex('s1', codexCalling);
	const daemon = await m.daemon({s1: approval});
	daemon.misbehave = ({id}, reply) => {
		daemon.send({id, method: 'item/commandExecution/requestApproval', params: {}});
		return reply;
	};
	await m.shows({s1: 'waiting permission'});
	expect(daemon.received.filter(({method}) => !method)).toEqual([]);
});

test.each([
	['says nothing', () => undefined, /no answer/],
	[
		'stops half-way',
		({method}, reply) => (method === 'thread/read' ? undefined : reply),
		/no answer/,
	],
	['is not JSON', () => 'SECRET', /no sense/],
	['has the wrong shape', ({id}) => JSON.stringify({id, result: {data: 'SECRET'}}), /no sense/],
	['refuses', ({id}) => JSON.stringify({id, error: {message: 'SECRET'}}), /no sense/],
])(
	'when the daemon %s, the transcript decides and nothing is closed',
	async (_, misbehave, why) => {
		const m = machine();
		m.codex('s1', codexCalling);
		m.codex('s2', codexFinished);
		(await m.daemon({s1: approval, s2: idle})).misbehave = misbehave;
		expect(await m.states()).toEqual({s1: 'working', s2: 'your_turn'});
		await expect
			.poll(async () => daemonOf(await m.json()))
			.toMatchObject({state: 'failing', detail: expect.stringMatching(why)});
	},
);

test('a daemon with no thread is left alone, or it would record crew-top as their origin', async () => {
	const m = machine();
	m.codex('s1', codexFinished, {lock: false});
	m.place.write('home/codex/thread-writer-locks/.coordination.lock', '');
	const daemon = await m.daemon();
	expect(await m.states()).toEqual({s1: 'idle'});
	expect(daemon.received).toEqual([]);
});

test('with no daemon, a session is open if it has a lock and a process in its folder', async () => {
	const m = machine();
	m.codex('unlocked', codexFinished, {lock: false});
	expect(await m.states()).toEqual({unlocked: 'your_turn'});

	m.codex('locked', codexFinished);
	m.place.write('home/codex/app-server-control/app-server-control.sock', '');
	m.start('codex', m.folderOf('elsewhere'));
	m.start('codex-helper');
	expect(await m.states()).toEqual({unlocked: 'idle', locked: 'idle'});
	expect(daemonOf(await m.json()).state).toBe('failing');
	m.start('codex');
	expect(await m.states()).toEqual({unlocked: 'idle', locked: 'your_turn'});
});

test.runIf(process.platform === 'linux')(
	'the daemon’s own process keeps no lock alive',
	async (context) => {
		const m = machine();
		m.codex('s1', codexFinished);
		const args = [
			'-c',
			'setsid "$@" >/dev/null 2>&1 & echo $!',
			'sh',
			...standIn(m.place.folder, 'codex'),
		];
		const pid = Number(spawnSync('sh', args, {cwd: m.cwd, encoding: 'utf8'}).stdout);
		context.onTestFinished(() => void process.kill(pid));
		const parent = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ')[3];
		context.skip(parent !== '1', 'orphans are adopted by another process than init here');
		await m.shows({s1: 'idle'});
	},
);

describe.runIf(hasTmux)('in tmux', () => {
	test('a pane is found by folder, then by name, and its title gives the status', async () => {
		const m = machine();
		const long = 'Count every jar on the shelves of the back room';
		const folder = m.folderOf('café');
		m.codex('s1', codexCalling, {name: 'Tidy | sort'});
		m.codex('s2', codexCalling, {name: long});
		m.codex('s3', codexCalling, {folder});
		m.codex('closed', codexCalling, {name: 'Old'});
		const panes = [
			m.startInPane('codex', {title: '[ . ] Action Required | Tidy | sort | shop'}),
			m.startInPane('codex', {title: `⠸ ${long.slice(0, 20)}... | shop`}),
			m.startInPane('codex', {folder, title: '[ ! ] Action Required | SECRET | café'}),
			// A killed Codex leaves its title behind.
			m.startInPane('bash', {title: '[ ! ] Action Required | Old | shop'}),
		];
		await m.shows(
			{
				s1: `waiting permission ${panes[0].id}`,
				s2: `working ${panes[1].id}`,
				s3: `waiting permission ${panes[2].id}`,
				closed: 'idle',
			},
			['--all'],
		);
	});

	test('where two panes match equally, neither is taken and no title is believed', async () => {
		const m = machine();
		m.codex('s1', codexCalling);
		m.codex('s2', codexCalling);
		m.startInPane('codex', {title: '[ ! ] Action Required | shop'});
		m.startInPane('codex', {title: '⠸ shop'});
		await m.shows({s1: 'working', s2: 'working'});
	});

	test('a thread that has lost its terminal waits on, and takes no newcomer’s pane', async () => {
		const m = machine();
		m.codex('s1', codexCalling, {name: 'Tidy'});
		await m.daemon({s1: approval});
		const pane = m.startInPane('codex', {title: 'shop'});
		await m.shows({s1: 'waiting permission'});
		m.tmux('select-pane', '-t', pane.id, '-T', 'Tidy | shop');
		await m.shows({s1: `waiting permission ${pane.id}`});
	});

	test('after /clear the old thread has no pane, and a headless run has its own', async () => {
		const m = machine();
		m.startInPane('codex', {title: 'shop'});
		const pane = m.startInPane('codex', {folder: m.folderOf('blog')});
		m.codex('old', (id) => [...prompt(ago(0), id), ...answer(ago(0))], {name: 'Tidy'});
		m.codex('exec', codexCalling, {folder: m.folderOf('blog'), source: 'exec'});
		m.place.write('home/codex/thread-writer-locks/new.lock', '');
		await m.daemon({old: idle, new: idle});
		await m.shows({old: 'your_turn', exec: `working ${pane.id}`}, ['--all']);
	});

	test('live, a title’s prompt rings once, and closing the pane ends the session', async () => {
		const m = machine();
		m.codex('s1', codexCalling);
		const pane = m.startInPane('codex', {title: '⠸ shop'});
		const terminal = m.screen();
		await terminal.shows(/working/);
		m.tmux('select-pane', '-t', pane.id, '-T', '[ ! ] Action Required | shop');
		await terminal.shows(/NEEDS YOU.*permission/);
		await expect.poll(() => terminal.bells).toBe(1);
		m.tmux('kill-pane', '-t', pane.id);
		await terminal.hides(/permission|working/);
		expect(terminal.bells).toBe(1);
	});
});

test.each([
	['announces', (daemon, status) => daemon.announce('s1', status)],
	['must be asked for', (daemon, status) => daemon.threads.set('s1', status)],
])('live, a prompt that the daemon %s rings once', async (_, change) => {
	const m = machine();
	m.codex('s1', codexCalling);
	const daemon = await m.daemon({s1: active()});
	const terminal = m.screen();
	await terminal.shows(/working/);
	change(daemon, approval);
	await terminal.shows(/NEEDS YOU.*permission/);
	await expect.poll(() => terminal.bells).toBe(1);
	change(daemon, active());
	await terminal.hides(/permission/);
	expect(terminal.bells).toBe(1);
});

test('live, a session that is resumed under its stale lock is open again', async () => {
	const m = machine();
	m.codex('s1', codexFinished);
	const terminal = m.screen();
	await terminal.shows(/help/);
	m.start('codex');
	m.place.append(rolloutPath('s1'), prompt(ago(0), 'again'));
	await terminal.shows(/working/);
});

test('live, a wait outlasts a lost reply, but not a daemon that stays silent or dies', async () => {
	const m = machine();
	m.codex('s1', codexCalling);
	const daemon = await m.daemon({s1: approval});
	const terminal = m.screen();
	await terminal.shows(/NEEDS YOU.*permission/);
	terminal.type('S');
	daemon.misbehave = () => undefined;
	await terminal.shows(/no answer in 200 ms; going by/);
	expect(terminal.screen()).toMatch(/NEEDS YOU.*permission/);
	daemon.misbehave = undefined;
	await terminal.shows(/1 open thread/);
	expect(terminal.bells).toBe(0);

	terminal.type('S');
	daemon.misbehave = () => undefined;
	await terminal.shows(/working/);
	daemon.stop();
	await terminal.hides(/working/);
});
