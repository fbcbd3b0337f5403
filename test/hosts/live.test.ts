// The live screen with a host.
import fs from 'node:fs';
import {expect, onTestFinished, test} from 'vitest';
import {clockAhead, isRunning, setHosts, streamOf} from '../support/hosts.ts';
import {ago, finished, machine} from '../support/running.ts';
import {keys} from '../support/terminal.ts';

const asking = (s, at = ago(0)) => [
	s.prompt(at),
	s.call(at, `call-${Math.random()}`, 'AskUserQuestion'),
];

/** A screen with a host that is down while the file `down` exists. Each connection notes its pid. */
async function watch(prepare, {args = [], ahead = 0, env, size = [100, 30]} = {}) {
	const [near, far] = [machine(), machine()];
	const read = (name) =>
		fs.existsSync(`${near.cwd}/${name}`)
			? fs.readFileSync(`${near.cwd}/${name}`, 'utf8').match(/.+/g)
			: [];
	const stream = streamOf(far, clockAhead(far, ahead)).slice(1, -1);
	setHosts(near, {gpu: `test -e down && exit 1; echo $$ >> pids; ${stream}`});
	near.claude('here', finished);
	prepare?.(far, near);
	const terminal = near.screen(['--on-alert', 'cat >> alerts', ...args], {size, env: env?.(near)});
	const pid = () => Number(read('pids').at(-1));
	return {
		near,
		far,
		terminal,
		pid,
		alerts: () => (read('alerts') ?? []).map(JSON.parse).map(({agent, host}) => `${agent} ${host}`),
		goDown() {
			fs.writeFileSync(`${near.cwd}/down`, '');
			process.kill(pid(), 'SIGKILL');
		},
		comeBack: () => fs.rmSync(`${near.cwd}/down`),
	};
}

const named = (id, lines) => (s) => [{type: 'ai-title', sessionId: id, aiTitle: id}, ...lines(s)];

test.each([0, 10, -10])(
	'through a dropped link each new need alerts once, with a far clock %i minutes ahead',
	async (ahead) => {
		const ask = (far, id, age = 0) =>
			far.claude(
				id,
				named(id, (s) => asking(s, ago(age) + ahead)),
			);
		const {far, near, terminal, alerts, goDown, comeBack} = await watch(
			(far) => ask(far, 'old', 5),
			{ahead},
		);
		await terminal.shows(/old@gpu.*waiting 5m/);
		ask(far, 'first');
		await expect.poll(alerts).toEqual(['first gpu']);

		goDown();
		await terminal.shows(
			/gpu unreachable since \d\d:\d\d[\s\S]*first@gpu .*question .* at \d\d:\d\d/,
		);
		ask(far, 'meanwhile');
		near.claude('local', asking);
		await expect.poll(alerts).toEqual(['first gpu', 'local null']);
		comeBack();
		await terminal.hides(/unreachable/);
		await expect.poll(alerts).toEqual(['first gpu', 'local null', 'meanwhile gpu']);
		// By the time that this alerts, any repeat would have.
		ask(far, 'last');
		await expect.poll(alerts).toEqual(['first gpu', 'local null', 'meanwhile gpu', 'last gpu']);
	},
);

const working = (s) => [s.prompt(ago(0)), s.call(ago(0), 'c1', 'Read'), s.result(ago(0), 'c1')];

test('a host that hangs raises no stall, and the stall alerts once the host confirms it', async () => {
	const {far, near, terminal, alerts, pid} = await watch((far) => far.claude('idle', finished), {
		args: ['--stall-after', '3s'],
	});
	await terminal.shows(/main@gpu/);
	far.claude('quiet', named('quiet', working));
	await terminal.shows(/quiet@gpu .*working/);
	process.kill(pid(), 'SIGSTOP');
	near.claude('local', working);
	await expect.poll(alerts).toEqual(['local null']);
	process.kill(pid(), 'SIGCONT');
	await expect.poll(alerts).toEqual(['local null', 'quiet gpu']);
});

test('after a sleep of this machine, a far agent that was working is not stalled', async () => {
	const env = ({place}) => {
		const script = `const {now} = Date, fs = require('node:fs');
			Date.now = () => now() + (fs.existsSync(${JSON.stringify(place.at('slept'))}) ? 3600e3 : 0);`;
		return {NODE_OPTIONS: `--require ${place.write('sleep.cjs', script)}`};
	};
	const {near, terminal, alerts, pid, comeBack} = await watch(
		(far) => far.claude('busy', named('busy', working)),
		{env},
	);
	await terminal.shows(/busy@gpu .*working/);
	const hung = pid();
	fs.writeFileSync(`${near.cwd}/down`, '');
	process.kill(hung, 'SIGSTOP');
	near.place.write('slept', '');
	await terminal.shows(/gpu unreachable[\s\S]*busy@gpu .*working/);
	await expect.poll(() => isRunning(hung)).toBe(false);
	comeBack();
	await terminal.hides(/unreachable/);
	expect(terminal.raw).not.toContain('stalled');
	expect(alerts()).toEqual([]);
});

test('the first frame waits for no host, and S and / know the hosts', async () => {
	const [near, far] = [machine(), machine()];
	near.claude('here', named('here', finished));
	far.claude('there', named('there', finished));
	setHosts(near, {
		slow: 'sleep 600',
		gpu: streamOf(far, clockAhead(far, 10)),
		box: 'echo No such container >&2; exit 1',
	});
	const terminal = near.screen([], {size: [100, 30]});
	await terminal.shows(/box unreachable.*its command failed[\s\S]*there@gpu[\s\S]*here /);
	terminal.type('/gpu', keys.enter);
	await terminal.hides(/ here +claude/);
	expect(terminal.screen()).toMatch(/there@gpu +claude/);
	terminal.type(keys.escape);
	await terminal.shows(/ here +claude/);
	terminal.type('S');
	await terminal.shows(
		/slow.*\n.*connecting since.*\n.*gpu.*\n.*connected since.*clock is 10m ahead[\s\S]*box.*\n.*unreachable since.*No such container/,
	);
});

test('a wider window brings older sessions from the host', async () => {
	const {terminal} = await watch((far) => {
		const file = far.claude(
			'older',
			named('older', (s) => [s.prompt(ago(3000)), s.answer(ago(2999))]),
		);
		fs.utimesSync(file, new Date(Date.now() - 2999 * 60_000), new Date(Date.now() - 2999 * 60_000));
		far.claude('recent', named('recent', finished));
	});
	await terminal.shows(/recent@gpu/);
	expect(terminal.screen()).not.toContain('older');
	terminal.type('w7d', keys.enter);
	await terminal.shows(/older@gpu/);
});

test('a flood of valid messages holds up no local alert', async () => {
	const near = machine();
	const beat = '{"type":"beat","at":1,"changes":0,"id":1}';
	setHosts(near, {gpu: `echo '{"type":"hello","protocol":1,"version":"1"}'; yes '${beat}'`});
	near.claude('here', finished);
	const terminal = near.screen();
	await terminal.shows(/1 Agents 1/);
	await terminal.hides(/Connecting/);
	near.claude('asks', asking);
	await expect.poll(() => terminal.bells).toBe(1);
	terminal.type('q');
	expect(await terminal.exited()).toMatchObject({exitCode: 0});
});

test.each(['q', 'SIGKILL'])('%s leaves no process, even of a host that hangs', async (how) => {
	const {terminal, pid} = await watch((far) => far.claude('there', finished));
	await terminal.shows(/main@gpu/);
	const far = pid();
	onTestFinished(() => void (isRunning(far) && process.kill(far, 'SIGKILL')));
	process.kill(far, 'SIGSTOP');
	if (how === 'q') terminal.type('q');
	else terminal.child.kill(how);
	await expect.poll(() => isRunning(far)).toBe(false);
});

test('--agent with a host keeps the sessions that begin there later, and no local one of a like name', async () => {
	const prepare = (_far, near) => near.claude('gpu-driver', named('gpu-driver', finished));
	const {far, terminal} = await watch(prepare, {args: ['--agent', 'gpu']});
	await terminal.shows(/gpu \(no match yet\)/);
	for (const id of ['one', 'two']) {
		far.claude(id, named(id, finished));
		await terminal.shows(new RegExp(`${id}@gpu +claude`));
	}
	expect(terminal.screen()).not.toContain('driver');
});

test("a day's limit that was passed before the launch, with a host's money, is no news", async () => {
	const spend = (s) => [
		s.prompt(ago(0.3)),
		s.answer(ago(0.2), {model: 'house', usage: [15e6, 0, 0, 0]}),
	];
	const prepare = (far, near) => {
		far.claude('far', spend);
		near.claude('near', spend);
		const file = near.place.at('home/.config/crew-top/config.json');
		const more = {prices: {house: {input: 1, output: 1}}, rules: {spend_limit: {day: 20}}};
		fs.writeFileSync(file, JSON.stringify({...JSON.parse(fs.readFileSync(file)), ...more}));
	};
	const {near, terminal, alerts} = await watch(prepare);
	await terminal.shows(/spend_limit/);
	near.claude('asks', asking);
	await expect.poll(alerts).toEqual(['asks null']);
});

test('in a narrow pane a long name gives way to its host, and then the host to the name', async () => {
	const [near, far] = [machine(), machine()];
	far.claude('s1', (s) => [
		{type: 'ai-title', sessionId: 's1', aiTitle: 'Upgrade the billing client, and its tests'},
		...asking(s),
	]);
	setHosts(near, {'build-7': streamOf(far)});
	const terminal = near.screen([], {size: [60, 25]});
	await terminal.shows(/> Upgrade the bill[a-z ,]*…@build-7 +claude/);
	terminal.resize(40, 10);
	await terminal.shows(/> Upgrade[a-z ]*…@… +claude/);
});
