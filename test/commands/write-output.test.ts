import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {output, run} from '../support/command.ts';
import {library} from '../support/records.ts';
import {commissioned} from '../support/rows.js';
import {bin, jsonLines, scratch} from '../support/scratch.ts';

const rows = [commissioned(0, 'W-1')];
const manyRows = Array.from({length: 2000}, (_, index) => commissioned(index, `W-${index}`));

describe.each(['export', 'report'])('%s', (command) => {
	test('-o writes what it would print, and leaves no other file', () => {
		const place = scratch();
		expect(output([command, library, '-o', 'out'], {place})).toBe('');
		expect(fs.readFileSync(place.at('out'), 'utf8')).toBe(output([command, library, '-o', '-']));
		expect(fs.readdirSync(place.folder)).toEqual(['out']);
	});

	test('an input is never overwritten', () => {
		const place = scratch();
		const log = place.write('logs/log.jsonl', rows);
		const {status, stderr} = run([command, 'logs', '-o', log], {place});
		expect({status, stderr}).toEqual({
			status: 2,
			stderr: `crew-top: ${log} is one of the inputs; write to another file\n`,
		});
		expect(fs.readFileSync(log, 'utf8')).toBe(jsonLines(rows));
	});

	test('a closed pipe ends it quietly', async () => {
		const place = scratch();
		const args = [bin, command, place.write('log.jsonl', manyRows)];
		const child = spawn(process.execPath, args, {env: place.env});
		child.stdout.destroy();
		const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
		expect({status, stderr: stderr.join('')}).toEqual({status: 0, stderr: ''});
	});
});

test('nor is an input overwritten through a link, a redirection or standard input', () => {
	const place = scratch();
	const log = place.write('log.jsonl', rows);
	fs.symlinkSync(log, place.at('soft'));
	fs.linkSync(log, place.at('hard'));
	const [reading, appending] = [fs.openSync(log), fs.openSync(log, 'a')];
	const statuses = [
		run(['export', log, '-o', 'soft'], {place}),
		run(['export', log, '-o', 'hard'], {place}),
		run(['export', 'soft', '-o', log], {place}),
		run(['export', '-', '-o', log], {place, stdio: [reading, 'pipe', 'pipe']}),
		run(['export', log], {place, stdio: ['ignore', appending, 'pipe']}),
	].map(({status}) => status);
	for (const descriptor of [reading, appending]) fs.closeSync(descriptor);
	expect(statuses).toEqual([2, 2, 2, 2, 2]);
	expect(fs.readFileSync(log, 'utf8')).toBe(jsonLines(rows));
});

test('a file is replaced whole, through its link and with its permissions', () => {
	const place = scratch();
	const target = place.write('target.md', 'old');
	fs.chmodSync(target, 0o600);
	fs.symlinkSync(target, place.at('link.md'));
	fs.linkSync(target, place.at('held-by-a-reader'));
	output(['report', library, '-o', 'link.md'], {place});
	expect(fs.readFileSync(target, 'utf8')).toMatch(/^# Crew report/);
	expect(fs.statSync(target).mode & 0o777).toBe(0o600);
	expect(fs.readFileSync(place.at('held-by-a-reader'), 'utf8')).toBe('old');
});

test('a write that fails half-way leaves the old file, and no other', () => {
	const place = scratch();
	place.write('log.jsonl', manyRows);
	place.write('out.json', 'old');
	const limited = ['-c', 'trap "" XFSZ; ulimit -f 100; exec "$@"', 'sh', process.execPath, bin];
	const {status, stderr} = spawnSync('sh', [...limited, 'export', 'log.jsonl', '-o', 'out.json'], {
		cwd: place.folder,
		env: place.env,
		encoding: 'utf8',
	});
	expect({status, stderr}).toEqual({
		status: 1,
		stderr: expect.stringMatching(/cannot write out.json/),
	});
	expect(fs.readFileSync(place.at('out.json'), 'utf8')).toBe('old');
	expect(fs.readdirSync(place.folder).sort()).toEqual(['log.jsonl', 'out.json']);
});

test.each([
	['missing/out.md', 'no such file or folder'],
	['.', 'it is a folder'],
])('-o %s names its cause', (file, cause) => {
	expect(run(['report', library, '-o', file])).toMatchObject({
		status: 1,
		stderr: `crew-top: cannot write ${file}: ${cause}\n`,
	});
});

test('an export says when it has left bad rows out', () => {
	const log = scratch().write('log.jsonl', `${jsonLines(rows)}{"at":"never","type":"progress"}\n`);
	expect(run(['export', log])).toMatchObject({
		status: 0,
		stderr: 'crew-top: left out 1 bad row; crew-top check says why\n',
	});
});
