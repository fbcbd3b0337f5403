// The history through the real binary.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {historyPath, keptPaths} from '../support/kept-files.ts';
import {ago, calling, machine} from '../support/running.ts';
import {transcriptPath} from '../support/transcripts.js';

const day = 24 * 60;
const turn = (days, title) => (s) => [
	s.prompt(ago(days * day + 5)),
	s.answer(ago(days * day), {model: 'claude-sonnet-4-5', usage: [0, 1e5, 0, 0]}),
	s.line(ago(days * day), 'ai-title', {aiTitle: title}),
];

function withSessions() {
	const m = machine();
	const blog = m.folderOf('blog');
	m.claude('old', turn(60, 'Old cart'));
	m.claude('new', turn(2, 'New cart'));
	m.claude('post', turn(3, 'A post'), {folder: blog});
	const names = async (...args) => {
		const {stdout} = await m.run(['stats', '--json', '--by', 'agent', '--since', 'all', ...args]);
		return stdout
			? JSON.parse(stdout)
					.rows.map(({label}) => label)
					.sort()
			: [];
	};
	const deleteLogs = () => fs.rmSync(m.place.at('home/claude/projects'), {recursive: true});
	const configure = (settings) =>
		m.place.write('home/.config/crew-top/config.json', JSON.stringify(settings));
	return {m, names, deleteLogs, configure};
}

async function keptSessions() {
	const self = withSessions();
	await self.names('--all');
	self.deleteLogs();
	return self;
}

test('every command works with the transcripts gone', async () => {
	const {m, names} = await keptSessions();
	expect(await names()).toEqual(['New cart', 'Old cart']);
	const run = async (...args) => (await m.run(args)).stdout;
	expect(await run('stats', '--by', 'week', '--since', 'all')).toMatch(/^total +10m .*\$3\.00$/m);
	expect(await run('report', '--since', '90d')).toMatch(/Old cart[\s\S]*\| history /);
	expect(await run('export', '--since', '90d')).toContain('Old cart');
	expect(await run('check', '--since', '90d')).toMatch(/history: history, 2 good rows/);
	expect((await m.run(['snapshot'])).stderr).toMatch(/No transcript is that recent: the newest/);
	const terminal = m.screen(['replay', '--since', '90d', '--at', '60d ago']);
	await terminal.shows(/Old cart .*your turn/);
});

test('--all takes the harness log of a project whose sessions are only kept', async () => {
	const {m, names} = await keptSessions();
	const at = new Date(Date.now() - 60_000);
	m.place.write('blog/.crew/events.jsonl', [{at, type: 'commissioned', work: 'W', to: 'ada'}]);
	expect(await names('--all')).toContain('ada');
});

test('a live screen finds kept sessions when its window is widened', async () => {
	const {m} = await keptSessions();
	const terminal = m.screen();
	await terminal.shows(/LIVE/);
	terminal.type('wall\r');
	await terminal.shows(/Old cart/);
});

test.each([
	['quit', (terminal) => terminal.type('q')],
	['hung up on', (terminal) => process.kill(terminal.pid, 'SIGHUP')],
])('a prompt that a screen showed until it was %s stays a wait', async (_, end) => {
	const m = machine();
	m.claude('s1', calling);
	const asked = Date.now() - 20_000;
	const pidFile = m.pidFile(m.start('claude'), 's1', 'waiting', {statusUpdatedAt: asked});
	const terminal = m.screen();
	await terminal.shows(/NEEDS YOU/);
	await new Promise((resolve) => setTimeout(resolve, 1500));
	const quitAt = Date.now();
	end(terminal);
	await terminal.exited();
	fs.rmSync(pidFile);
	const {total} = JSON.parse((await m.run(['stats', '--json'])).stdout);
	expect(total.waiting_s).toBeGreaterThanOrEqual((quitAt - asked) / 1000);
	expect(total.waiting_s).toBeLessThanOrEqual((Date.now() - asked) / 1000);
});

describe('nothing is kept or read', () => {
	test.each([
		['with --no-history', ['--no-history'], {}],
		['with the setting off', [], {history: false}],
	])('%s', async (_, flags, settings) => {
		const {m, names, deleteLogs, configure} = withSessions();
		configure(settings);
		await names(...flags);
		expect(fs.existsSync(m.place.at(historyPath))).toBe(false);
		await names('--history');
		deleteLogs();
		expect(await names(...flags)).toEqual([]);
		expect(await names('--history')).toHaveLength(2);
	});

	test('of a file or a folder that is named, nor of a harness', async () => {
		const {m, names} = withSessions();
		m.place.write('api/.crew/events.jsonl', [
			{at: new Date(), type: 'commissioned', work: 'W', to: 'ada'},
		]);
		expect(await names(m.place.at('home/claude/projects'))).toHaveLength(3);
		expect(await names(m.place.at('api'))).toEqual(['ada']);
		expect(fs.existsSync(m.place.at(historyPath))).toBe(false);
	});
});

test('history.keep is a length of a day or more', async () => {
	const {m, names, configure} = await keptSessions();
	configure({history: {keep: '6m'}});
	expect(await m.run(['stats'])).toMatchObject({
		status: 2,
		stderr: expect.stringContaining('history.keep'),
	});
	configure({history: {keep: '30d'}});
	expect(await names()).toEqual(['New cart']);
	expect((await m.run(['history'])).stdout).toMatch(
		/Sessions +2 claude-code\n.*\nKept for +30 days/,
	);
});

describe('a worktree', () => {
	function withWorktrees() {
		const {m} = withSessions();
		const git = (folder, ...args) =>
			execFileSync(
				'git',
				['-c', 'user.name=synthetic', '-c', 'user.email=s@example.invalid', ...args],
				{
					cwd: m.place.at(folder),
					env: m.place.env,
					stdio: 'pipe',
				},
			);
		for (const name of ['shop', 'blog']) {
			git(name, 'init', '-q');
			git(name, 'commit', '-qm', 'Start', '--allow-empty');
		}
		const folder = m.place.at('trees/1');
		git('shop', 'worktree', 'add', '-q', folder);
		m.claude('tree', turn(1, 'In the tree'), {folder});
		const costs = async (...args) => {
			const {stdout} = await m.run(['stats', '--json', '--by', 'project', ...args]);
			return Object.fromEntries(JSON.parse(stdout).rows.map((row) => [row.key, row.cost_usd]));
		};
		return {m, git, folder, costs};
	}

	test('that is removed leaves its sessions in their repository', async () => {
		const {m, git, folder, costs} = withWorktrees();
		await m.run(['status', '--all', '--since', '2d']);
		git('shop', 'worktree', 'remove', folder);
		m.claude('unread', turn(0.5, 'Never read'), {folder});
		expect([await costs(), await costs('--all')]).toEqual([{shop: 4.5}, {shop: 4.5, blog: 1.5}]);
	});

	test('that is removed before its sessions are first read does so too', async () => {
		const {m, git, folder, costs} = withWorktrees();
		const old = m.place.at(transcriptPath('tree', undefined, folder));
		fs.utimesSync(old, 0, Date.now() / 1000 - 2 * 86_400);
		await m.run(['status']);
		git('shop', 'worktree', 'remove', folder);
		expect(await costs()).toEqual({shop: 3});
	});

	test('that is made again for another repository takes none along', async () => {
		const {m, git, folder, costs} = withWorktrees();
		await costs();
		git('shop', 'worktree', 'remove', folder);
		git('blog', 'worktree', 'add', '-q', folder);
		m.claude('next', turn(0.5, 'Next'), {folder});
		for (const _ of [1, 2])
			expect([await costs(), await costs('--all')]).toEqual([{shop: 3}, {shop: 3, blog: 3}]);
	});
});

describe('crew-top history', () => {
	test('says where it is, its size and its dates', async () => {
		const {m} = await keptSessions();
		expect((await m.run(['history'])).stdout).toMatch(
			/^Folder +\/.*crew-top\/history\nSize +\d kB\nSessions +3 claude-code\nDates +\d+ \w+ \d{4} \S+ to \d+ \w+ \d{4} \S+\nKept for +400 days\n$/,
		);
		const json = JSON.parse((await m.run(['history', '--json'])).stdout);
		expect(json).toMatchObject({folder: m.place.at(historyPath), sessions: 3, unread: []});
		expect(Date.parse(json.last_at) - Date.parse(json.first_at)).toBeCloseTo(
			(58 * day + 5) * 60_000,
			-4,
		);
	});

	test.each([
		[
			['--before', '30d'],
			['A post', 'New cart'],
		],
		[
			['--before', '60h', '--project', 'shop'],
			['A post', 'New cart'],
		],
		[['--agent', 'new cart', '--agent', 'post'], ['Old cart']],
		[
			['--project', 'blog'],
			['New cart', 'Old cart'],
		],
		[['--project', '.'], ['A post']],
		[['--everything'], []],
	])('forget %j', async (flags, left) => {
		const {m, names} = await keptSessions();
		const {stdout} = await m.run(['history', 'forget', ...flags]);
		expect(stdout).toMatch(new RegExp(`^Forgot ${3 - left.length} session.*\\n.*none of these`));
		expect(await names('--all')).toEqual(left);
	});

	test('forget takes the path of a project that shares its name', async () => {
		const {m, names, deleteLogs} = withSessions();
		const folder = m.folderOf('client/blog');
		m.claude('other', turn(4, 'Their post'), {folder});
		await names('--all');
		deleteLogs();
		expect(await m.run(['history', 'forget', '--project', 'blog'])).toMatchObject({
			status: 2,
			stderr: expect.stringMatching(/several projects are called "blog".*client\/blog/),
		});
		await m.run(['history', 'forget', '--project', folder]);
		expect(await names('--all')).toEqual(['A post', 'New cart', 'Old cart']);
	});

	test('forget leaves no word of a project, and says what will return', async () => {
		const {m, names} = withSessions();
		await names('--all');
		const {stdout} = await m.run(['history', 'forget', '--project', 'blog']);
		expect(stdout).toMatch(
			/returns if crew-top reads its transcript again, and 1 of these still has one/,
		);
		expect(fs.readdirSync(m.place.at('home/.cache/crew-top'))).toEqual([]);
		const text = execFileSync('gzip', ['-cd', ...keptPaths(m.place)]);
		expect(`${text}`.match(/blog|shop/g)).toSatisfy((all) => all.every((name) => name === 'shop'));
	});

	test.each([
		[['forget'], /say what to forget/],
		[['forgot'], /only the word forget/],
		[['--everything'], /goes with crew-top history forget/],
		[['forget', '--everything', '--before', '3d'], /does not go with --before/],
		[['forget', '--before', 'soon'], /not a time/],
		[['forget', '--project', 'nowhere'], /no project "nowhere" in the history; .*blog/],
		[['forget', '--project', 'blo'], /no project "blo"/],
		[['forget', '--before', '6m'], /under a day/],
	])('%j is wrong usage, and forgets nothing', async (args, cause) => {
		const {m, names} = await keptSessions();
		expect(await m.run(['history', ...args])).toMatchObject({
			status: 2,
			stderr: expect.stringMatching(cause),
		});
		expect(await names('--all')).toHaveLength(3);
	});
});
