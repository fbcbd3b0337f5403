// Hosts that cannot be reached, or that send what they should not.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {install, installSsh, isRunning, pair, setHosts} from '../support/hosts.ts';
import {calling, finished, machine} from '../support/running.ts';

const hello = (protocol = 1) => `echo '{"type":"hello","protocol":${protocol},"version":"9.1.0"}'`;

function withHost(command) {
	const near = machine();
	near.claude('here', finished);
	setHosts(near, {gpu: command});
	return near;
}

test.each([
	['bash: line 1: crew-top: command not found', 127, /crew-top is not on its PATH.*nvm.*"command"/],
	['zsh:1: command not found: crew-top', 127, /crew-top is not on its PATH/],
	['/usr/bin/env: ‘node’: No such file or directory', 127, /node is not on its PATH.*nvm/],
	['crew-top: stream: no such file or folder', 1, /too old.*upgrade crew-top there/],
	['ada@gpu: Permission denied (publickey).', 255, /Permission denied.*passphrase.*ssh-add/],
	['Host key verification failed.', 255, /host key is unknown.*run ssh gpu once/],
	[
		'REMOTE HOST IDENTIFICATION HAS CHANGED!\nHost key verification failed.',
		255,
		/key has changed/,
	],
	[
		'ssh: connect to host gpu port 22: No route to host',
		255,
		/No route to host.*check that it is up/,
	],
	['\u001B]0;owned\u0007#(date)', 3, /did not start there.*try ssh gpu crew-top --version/],
])('ssh says %j: one line has the cause and the way out', async (said, status, line) => {
	const near = withHost(undefined);
	install(near, 'ssh', `cat >&2 <<'END'\nAuthorised use only\n${said}\nEND\nexit ${status}`);
	const result = await near.run(['status']);
	expect(result.status).toBe(0);
	expect(result.stdout).toMatch(/^1 your turn · gpu unreachable since \d\d:\d\d \([\w -]+\)\n$/);
	expect(result.stderr).toMatch(/^crew-top: gpu: unreachable since \d\d:\d\d: [ -~‘’�]+\n$/);
	expect(result.stderr).toMatch(line);
});

test.each([
	[hello(0), /too old \(it has 9\.1\.0.*upgrade crew-top there/],
	[hello(2), /newer \(it has 9\.1\.0.*upgrade crew-top here/],
	[hello(), /input was closed.*-i/],
	['echo No such container >&2; exit 1', /its command failed \(No such container\)/],
	[`${hello()}; exec >&-; sleep 60`, /connection was lost/],
	[
		`echo 'exec: "crew-top": executable file not found in $PATH'; exit 126`,
		/crew-top is not on its PATH/,
	],
	['yes', /floods or garbles/],
	['yes >&2', /floods or garbles/],
	['cat /dev/zero', /floods or garbles/],
	[`${hello()}; cat /dev/urandom`, /floods or garbles/],
	[`${hello()}; echo '{"type":"beat","at":1,"changes":1,"id":1}'; sleep 60`, /floods or garbles/],
	[
		`${hello()}; seq 9999 | sed 's/.*/{"type":"whole","key":"&","kind":"session","value":{}}/'; sleep 60`,
		/more than 64 MB/,
	],
])('a host that does `%s` is unread, and the local crew is whole', async (command, cause) => {
	const {agents, unread, hosts} = await withHost(command).json();
	expect(agents).toMatchObject([{id: 'here', state: 'your_turn'}]);
	expect(unread).toEqual([{path: 'gpu', cause: expect.stringMatching(cause)}]);
	expect(hosts).toMatchObject([{state: 'unreachable'}]);
});

test('a greeting changes nothing, even with no last newline or in another encoding', async () => {
	const greeting = String.raw`printf 'Welcome\n{"type":"motd"}\n\377\376\r\nLast login: '`;
	const {near, far} = pair((command) => `${greeting}; ${command}`);
	far.claude('s1', finished);
	expect(await near.json()).toMatchObject({agents: [{id: 's1'}], unread: []});
});

test('a session that is not valid is named as unread, and the others are kept', async () => {
	const spoil = `sed -u '/"key":"bad"/s/"lastLineAt":[0-9]*/"lastLineAt":"now"/'`;
	const {near, far} = pair((command) => `${command} | ${spoil}`);
	far.claude('good', finished);
	far.claude('bad', calling);
	expect(await near.json()).toMatchObject({
		agents: [{id: 'good'}],
		unread: [{path: 'gpu:bad', cause: expect.stringContaining('lastLineAt')}],
	});
});

test('status does not wait for a host that hangs, remembers since when, and leaves nothing', async () => {
	const near = withHost('echo $$ > pid; exec sleep 600');
	const {stdout, stderr} = await near.run(['status', '--tmux']);
	expect(stdout).toMatch(/1 your turn.*gpu unreachable since \d\d:\d\d \(no answer in \ds\)/);
	expect(stderr).toBe('');
	const pid = Number(fs.readFileSync(`${near.cwd}/pid`, 'utf8'));
	await expect.poll(() => isRunning(pid)).toBe(false);

	setHosts(near, {gpu: 'exit 1'});
	const {hosts, at} = await near.json();
	const since = Date.parse(hosts[0].since);
	expect(since).toBeLessThan(Date.parse(at));
	expect((await near.json()).hosts[0].since).toBe(hosts[0].since);
});

test('with only an unreachable host, status and snapshot say so, and a sum is refused', async () => {
	const near = machine();
	setHosts(near, {gpu: 'exit 1'});
	expect(await near.run(['status', '--tmux'])).toMatchObject({
		status: 0,
		stdout: expect.stringMatching(/gpu unreachable/),
	});
	expect((await near.json()).hosts).toMatchObject([{state: 'unreachable'}]);
	for (const command of ['stats', 'export', 'jump'])
		expect(await near.run([command])).toMatchObject({
			status: 1,
			stdout: '',
			stderr: expect.stringMatching(/^crew-top: gpu: unreachable.*\n$/),
		});
});

test('an unreachable host makes sums lower bounds, and --fail-on inconclusive', async () => {
	const near = withHost('exit 1');
	expect(JSON.parse((await near.run(['stats', '--json'])).stdout).total.lower_bound).toBe(true);
	expect(await near.run(['status', '--agent', 'gpu'])).toMatchObject({
		status: 0,
		stdout: expect.stringMatching(/^gpu unreachable/),
	});
	expect((await near.run(['incidents', '--fail-on', 'hold'])).status).toBe(1);
	expect((await near.run(['report'])).stdout).toMatch(/Not read:.*gpu.*its command failed/);
});

test('ssh is run unattended, and only where hosts are wanted', async () => {
	const [near, far] = [withHost(undefined), machine()];
	const calls = installSsh(near, far);
	far.claude('there', calling);
	const log = near.place.write('log.jsonl', '');
	for (const args of [
		['snapshot', log],
		['status', '--no-hosts'],
		['check'],
		['demo'],
		['history'],
	])
		expect((await near.run(args)).status).toBe(0);
	expect(calls).toThrow(/ENOENT/);
	expect(Object.keys(await near.states([log, '--host', 'ada@build-7']))).toEqual(['there']);
	expect(calls()).toEqual([
		expect.stringMatching(
			/BatchMode=yes.*ConnectTimeout.*ServerAlive.* ada@build-7 crew-top stream$/,
		),
	]);
});

test.each(['--host=-oProxyCommand=x', '--host=a b', '--host=#(date)'])(
	'%s is refused',
	async (flag) => {
		expect(await machine().run(['status', flag])).toMatchObject({
			status: 2,
			stderr: expect.stringContaining('--host takes a name'),
		});
	},
);

test.each([
	[['-F'], '"hosts" takes a name'],
	[['gpu', {name: 'gpu'}], 'lists gpu twice'],
	[[{command: 'x'}], '"hosts.0.name" is missing'],
])('the setting %j is refused', async (hosts, cause) => {
	const near = machine();
	setHosts(near, {}, {hosts});
	expect(await near.run(['status'])).toMatchObject({
		status: 2,
		stderr: expect.stringContaining(cause),
	});
});
