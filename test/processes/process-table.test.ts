import {spawnSync} from 'node:child_process';
import {expect, onTestFinished, test} from 'vitest';
import {parseStat, procFiles} from '../../source/processes/proc-files.ts';
import {parseLsof, parsePs, ps} from '../../source/processes/ps.ts';
import {exists} from '../../source/system/stat.ts';
import {machine} from '../support/running.ts';
import {scratch} from '../support/scratch.ts';
import {startDetached} from '../support/stand-ins.js';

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
	expect([...parseLsof(output)]).toEqual([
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

test.each(
	[
		['/proc', procFiles, exists('/proc/self/stat')],
		['ps', ps, !spawnSync('ps').error],
	].filter(([, , isThere]) => isThere),
)('%s finds a Node by its script, and keeps no other argument', async (_, system) => {
	const script = scratch().write('some-agent', 'setTimeout(() => {}, 60_000);');
	const child = startDetached([process.execPath, '--no-warnings', script, 'SECRET']);
	onTestFinished(() => void child.kill('SIGKILL'));
	const find = async () => (await system.readTable()).runningScript(/^some-agent$/);
	await expect.poll(find).toMatchObject([{pid: child.pid}]);
	expect(JSON.stringify(await find())).not.toContain('SECRET');
});
