import fs from 'node:fs';
import {expect, test} from 'vitest';
import {output, run} from '../support/command.ts';
import {night} from '../support/crews.ts';
import {root, scratch} from '../support/scratch.ts';
import {openTerminal} from '../support/terminal.ts';

test('--version and --help', () => {
	const {version} = JSON.parse(fs.readFileSync(`${root}/package.json`, 'utf8'));
	expect(output(['--version'])).toBe(`${version}\n`);
	expect(output(['--help'])).toMatch(/Usage[\s\S]*crew-top replay[\s\S]*Examples/);
});

test.each([
	[['--colour'], /unknown flag --colour/],
	[['snapshot', night, '--no-agent'], /unknown flag --no-agent/],
	[['snapshot', night, '--at', '--json'], /--at needs a value/],
	[['snapshot', night, '--agent'], /--agent needs a value/],
	[['snapshot', night, '--at', '1h', '--at', '2h'], /--at can only be set once/],
	[['status', '--html'], /--html does not go with status/],
	[['snapshot', night, '--at', 'teatime'], /--at "teatime" is not a time/],
	[['snapshot', night, '--since', 'ages'], /--since "ages" is not a time/],
	[['snapshot', night, '--stall-after', '10'], /--stall-after must be a length of time/],
	[['snapshot', night, '--format', 'csv'], /unknown format "csv"; the formats are autocode, /],
	[['snapshot', night, '--agent', 'nobody'], /no agent "nobody"; the agents are api, /],
	[['snapshot', night, '--agent', 'd'], /agent "d" could be data, docs/],
	[['snapshot', night, '--config', 'missing.json'], /missing\.json: no such file/],
	[['replay', night, '--speed', '0'], /--speed must be a number above 0/],
	[['status', night, '--stall-after', '1d'], /--stall-after must be under 24h/],
	[['demo', '--all'], /--all does not go with demo/],
	[['demo', night], /demo takes no path/],
	[['completion'], /completion takes one shell; the shells are bash, zsh, fish/],
	[['completion', 'bash', 'zsh'], /completion takes one shell/],
	[['completion', 'powershell'], /unknown shell "powershell"; the shells are bash, zsh, fish/],
	[['help', 'me'], /unknown command "me"; the commands are replay, /],
	[['help', 'status', 'jump'], /help takes one command/],
	// --json is close, but status would refuse it too.
	[['status', '--jsno'], /unknown flag --jsno/],
])('wrong usage is one line and status 2: %j', (args, cause) => {
	const {status, stdout, stderr} = run(args);
	expect([status, stdout]).toEqual([2, '']);
	expect(stderr).toMatch(/^crew-top: .*\n$/);
	expect(stderr).toMatch(cause);
});

test.each([
	[['stauts'], 1, 'stauts: no such file or folder', 'crew-top status'],
	[['snap', '--json'], 1, 'snap: no such file or folder', 'crew-top snapshot'],
	[['stauts', '--tmux'], 2, '--tmux does not go with the live screen', 'crew-top status'],
	[['snapshot', '--jsno'], 2, 'unknown flag --jsno', '--json'],
	[['snapshot', '-json'], 2, 'unknown flag -j', '--json'],
	[['--no-mose'], 2, 'unknown flag --no-mose', '--no-mouse'],
	[['--stall-afer=5m'], 2, 'unknown flag --stall-afer', '--stall-after'],
	[['status', '--format', 'claude'], 2, 'unknown format "claude"', 'claude-code'],
	[['status', '--format', 'Codex'], 2, 'unknown format "Codex"', 'codex'],
	[['completion', 'zhs'], 2, 'unknown shell "zhs"', 'zsh'],
	[['help', 'rpeort'], 2, 'unknown command "rpeort"', 'report'],
])('a slip gets the nearest name on a second line: %j', (args, exitStatus, cause, meant) => {
	const {status, stdout, stderr} = run(args);
	expect([status, stdout]).toEqual([exitStatus, '']);
	expect(stderr.trimEnd().split('\n')).toEqual([
		expect.stringContaining(`crew-top: ${cause}`),
		expect.stringContaining(`Did you mean ${meant}?`),
	]);
});

test('on a terminal, a mistyped command is not awaited as a file', async () => {
	const terminal = openTerminal(['stauts']);
	expect((await terminal.exited()).exitCode).toBe(1);
	expect(terminal.screen()).toContain('Did you mean crew-top status? For a path, write ./stauts');
});

test.each(['./stauts', 'status.1', 'temp', 'logs'])('%s is taken for a path', (name) => {
	const {status, stderr} = run([name]);
	expect(status).toBe(1);
	expect(stderr).toMatch(/^crew-top: .*: no such file or folder\n$/);
});

test.each(['stauts', 'help', 'live', './completion', './jump'])('a file opens as %s', (name) => {
	const place = scratch();
	place.write(name, fs.readFileSync(night));
	expect(JSON.parse(output([name, '--json'], {place})).sources[0].format).toBe('crew-record');
});

test('neither a folder of the same name nor bad settings get in the way of completion', () => {
	const place = scratch();
	place.write('completion/notes.txt', '');
	place.write('home/.config/crew-top/config.json', '{');
	expect(run(['status', night], {place}).status).toBe(2);
	expect(output(['completion', 'bash'], {place})).toContain('complete ');
	expect(output(['help', 'status'], {place})).toContain('--tmux');
});

test('times show in the local zone unless --utc', () => {
	const topLine = (...flags) =>
		output(['snapshot', night, ...flags], {env: {TZ: 'Asia/Tokyo'}}).split('\n')[0];
	expect(topLine()).toContain('Tue 10 Mar 12:30');
	expect(topLine('--utc')).toContain('Tue 10 Mar 03:30');
});
