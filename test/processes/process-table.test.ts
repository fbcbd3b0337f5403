import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {parseStat, procFiles} from '../../source/processes/proc-files.ts';
import {findProgram} from '../../source/processes/process-table.ts';
import {parseLsof, parsePs, ps} from '../../source/processes/ps.ts';
import {listPanes} from '../../source/processes/tmux.ts';
import {exists} from '../../source/system/stat.ts';
import {codexFinished, machine} from '../support/running.ts';
import {scratch, useEnv} from '../support/scratch.ts';
import {hasFlock, startDetached} from '../support/stand-ins.js';

const stat = (name, state, device) =>
	`51 (${name}) ${state} 45 51 45 ${device} 51 0 0 0 0 0 0 0 0 0 20 0 1 0 7100 0 0\n`;

test('a stat file gives the parent, the terminal and the start, whatever the name holds', () => {
	expect(parseStat(stat('a) Z (b', 'S', 34_820), 1000)).toEqual({
		pid: 51,
		parent: 45,
		name: 'a) Z (b',
		terminal: '/dev/pts/4',
		startedAt: 72_000,
		startTicks: '7100',
	});
	expect(parseStat(stat('a', 'T', 1_083_436), 0).terminal).toBe('/dev/pts/300');
	expect(parseStat(stat('a', 'S', 0), 0).terminal).toBeUndefined();
	expect(parseStat(stat('a', 'Z', 0), 0)).toBeUndefined();
	expect(parseStat('', 0)).toBeUndefined();
});

test('the output of ps, as macOS writes it', () => {
	const output = [
		'    1     0 Ss   ??       Mon Mar  2 08:00:01 2026     launchd         ',
		'  812   790 S+   ttys004  Thu Mar 12 11:59:30 2026     codex           ',
		'  813   812 Z    ??       Thu Mar 12 11:59:31 2026     codex',
		'  900     1 S    ??       Thu Mar 12 12:00:00 2026     Google Chrome He',
		'nonsense',
	].join('\n');
	expect(parsePs(output)).toMatchObject([
		{pid: 1, name: 'launchd', terminal: undefined, startedAt: Date.parse('2026-03-02T08:00:01Z')},
		{pid: 812, parent: 790, name: 'codex', terminal: '/dev/ttys004'},
		{pid: 900, name: 'Google Chrome He'},
	]);
});

test('the output of lsof, as macOS writes it', () => {
	const output =
		'p812\nfcwd\nn/Users/ada/my shop\np815\nfcwd\nn/Users/ada/cafe\\xcc\\x81\np9\nfcwd\nn\n';
	expect(parseLsof(output)).toEqual([
		[812, '/Users/ada/my shop'],
		[815, '/Users/ada/cafe\u0301'],
	]);
});

test.skipIf(spawnSync('ps').error)('this system’s ps takes the same arguments', async () => {
	const child = machine().start('codex');
	const found = (await ps.readTable()).get(child.pid);
	expect(found).toMatchObject({parent: process.pid, terminal: undefined});
	expect(ps.isAlive(found)).toBe(true);
	child.kill();
	await expect.poll(() => ps.isAlive(found)).toBe(false);
});

const has = (program) => !spawnSync(program, ['-v']).error;
const onLinux = test.runIf(process.platform === 'linux');

describe.each(
	[
		['/proc', procFiles, exists('/proc/self/stat')],
		['ps and lsof', ps, has('ps') && has('lsof')],
	].filter(([, , isThere]) => isThere),
)('%s', (_, system) => {
	const finder = (names) => async () => findProgram(await system.readTable(), names);

	test('finds a Node by its script, wherever that lies, and keeps no other argument', async () => {
		const place = scratch();
		const script = place.write('Application Support/some-agent', 'setTimeout(() => {}, 60_000);');
		const child = startDetached(
			[process.execPath, '--no-warnings', script, 'SECRET'],
			place.folder,
		);
		onTestFinished(() => void child.kill('SIGKILL'));
		const find = finder({name: /^some-agent$/, script: /^some-agent$/});
		await expect.poll(find).toMatchObject([{pid: child.pid, folder: place.folder}]);
		expect(JSON.stringify(await find())).not.toContain('SECRET');
	});

	test('keeps a known subcommand and the id after attach, but no prompt or name', async () => {
		const m = machine();
		for (const args of [['attach', '7d8a492d'], ['attach', 'SECRET'], ['SECRET']])
			m.start('with-commands', m.cwd, {args});
		const find = finder({name: /^with-commands$/, subcommands: ['attach']});
		const kept = async () =>
			(await find()).map(({subcommand, attachedTo}) => `${subcommand} ${attachedTo}`).sort();
		await expect.poll(kept).toEqual(['attach 7d8a492d', 'attach undefined', 'undefined undefined']);
	});

	test.runIf(hasFlock)('tells who holds a lock', async () => {
		const m = machine();
		for (const id of ['held', 'stale']) m.codex(id, codexFinished);
		const {pid} = m.start('codex', '/', {holds: 'held'});
		const folder = m.place.at('home/codex/thread-writer-locks');
		const holders = async () =>
			(await system.readTable()).lockHolders(folder, ['held.lock', 'stale.lock']);
		await expect.poll(holders).toEqual({pids: new Map([['held.lock', pid]]), isComplete: true});
	});
});

onLinux('under WSL, a boot time that has drifted makes no process younger than it is', async () => {
	onTestFinished(() => void vi.restoreAllMocks());
	const startOf = async (pid) => (await procFiles.readTable()).get(pid).startedAt;
	const [own, first, uptime] = [await startOf(process.pid), await startOf(1), os.uptime()];
	vi.spyOn(os, 'release').mockReturnValue('6.6.87.2-microsoft-standard-WSL2');
	vi.spyOn(os, 'uptime').mockReturnValue(uptime - 3600);
	vi.spyOn(fs, 'statSync').mockReturnValue({ctimeMs: first});
	expect(Math.abs((await startOf(process.pid)) - own)).toBeLessThan(1000);
});

onLinux('a process is not taken for dead because crew-top has run out of descriptors', async () => {
	onTestFinished(() => void vi.restoreAllMocks());
	const table = await procFiles.readTable();
	const own = table.get(process.pid);
	vi.spyOn(fs, 'openSync').mockImplementation(() => {
		throw Object.assign(new Error(), {code: 'EMFILE'});
	});
	expect(procFiles.isAlive(own)).toBe(true);
	expect(() => table.get(process.pid)).toThrow(/EMFILE/);
});

test('a pane is listed whatever its session is called', async () => {
	const place = scratch();
	// From 3.7a tmux allows a colon in a session's name. This stand-in fills in the format as it would.
	const fields = {
		pane_id: '%4',
		pane_tty: '/dev/pts/4',
		session_name: 'shop:1.2 main',
		window_index: 3,
		pane_index: 0,
		pane_title: 'a:1.1 b',
	};
	const script = `console.log(process.argv.at(-1).replace(/#{(\\w+)}/g, (_, name) => (${JSON.stringify(fields)})[name]))`;
	fs.chmodSync(place.write('bin/tmux', `#!${process.execPath}\n${script}`), 0o755);
	useEnv({PATH: place.at('bin')});
	expect((await listPanes(10_000)).panes).toEqual([
		{id: '%4', terminal: '/dev/pts/4', address: 'shop:1.2 main:3.0', title: 'a:1.1 b'},
	]);
});
