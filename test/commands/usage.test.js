import fs from 'node:fs';
import {expect, test} from 'vitest';
import {output, run} from '../support/command.js';
import {demo} from '../support/crews.js';
import {root} from '../support/scratch.js';

test('--version and --help', () => {
	const {version} = JSON.parse(fs.readFileSync(`${root}/package.json`, 'utf8'));
	expect(output(['--version'])).toBe(`${version}\n`);
	expect(output(['--help'])).toMatch(/Usage[\s\S]*crew-top replay[\s\S]*Examples/);
});

test.each([
	[['--colour'], /unknown flag --colour/],
	[['snapshot', demo, '--no-agent'], /unknown flag --no-agent/],
	[['snapshot', demo, '--at', '--json'], /--at needs a value/],
	[['snapshot', demo, '--agent'], /--agent needs a value/],
	[['snapshot', demo, '--at', '1h', '--at', '2h'], /--at can only be set once/],
	[['status', '--html'], /--html does not go with status/],
	[['snapshot', demo, '--at', 'teatime'], /--at "teatime" is not a time/],
	[['snapshot', demo, '--since', 'ages'], /--since "ages" is not a time/],
	[['snapshot', demo, '--stall-after', '10'], /--stall-after must be a length of time/],
	[['snapshot', demo, '--format', 'csv'], /unknown format "csv"; the formats are autocode, /],
	[['snapshot', demo, '--agent', 'nobody'], /no agent "nobody"; the agents are api, /],
	[['snapshot', demo, '--agent', 'd'], /agent "d" could be data, docs/],
	[['snapshot', demo, '--config', 'missing.json'], /missing\.json: no such file/],
	[['replay', demo, '--speed', '0'], /--speed must be a number above 0/],
	[['status', demo, '--stall-after', '1d'], /--stall-after must be under 24h/],
	[['demo', '--all'], /--all does not go with demo/],
	[['demo', demo], /demo takes no path/],
])('wrong usage is one line and status 2: %j', (args, cause) => {
	const {status, stdout, stderr} = run(args);
	expect([status, stdout]).toEqual([2, '']);
	expect(stderr).toMatch(/^crew-top: .*\n$/);
	expect(stderr).toMatch(cause);
});

test('times show in the local zone unless --utc', () => {
	const topLine = (...flags) =>
		output(['snapshot', demo, ...flags], {env: {TZ: 'Asia/Tokyo'}}).split('\n')[0];
	expect(topLine()).toContain('Tue 10 Mar 12:30');
	expect(topLine('--utc')).toContain('Tue 10 Mar 03:30');
});
