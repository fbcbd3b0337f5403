import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {installSsh, pair, setHosts, streamOf} from '../support/hosts.ts';
import {attach, inPane, outsideTmux} from '../support/panes.ts';
import {ago, machine} from '../support/running.ts';
import {hasTmux} from '../support/stand-ins.js';

function overSsh() {
	const [near, far] = [machine(), machine()];
	const calls = installSsh(near, far);
	setHosts(near, {gpu: undefined});
	return {near, far, attachments: () => calls().filter((call) => call.includes('attach'))};
}

test('for a session that has ended on a host, it gives the command to run there', async () => {
	const {near, far} = pair();
	far.claude('s1', (s) => [s.prompt(ago(200)), s.answer(ago(199))], {root: 'home/.claude'});
	setHosts(near, {gpu: streamOf(far, {CLAUDE_CONFIG_DIR: ''})});
	expect((await near.run(['jump', '--agent', 's1'])).stderr).toContain(
		`To resume it on gpu: cd ${far.cwd} && claude --resume s1\n`,
	);
});

test('with a host that is down, it does not claim that nobody needs you', async () => {
	const near = machine();
	near.claude('s1', (s) => [s.prompt(ago(200)), s.answer(ago(199))]);
	setHosts(near, {gpu: 'exit 1'});
	for (const command of ['jump', 'peek'])
		expect((await near.run([command])).stdout).toBe(
			'Nobody needs you here, but gpu cannot be reached.\n',
		);
});

test('a far session in no pane says where it runs', async () => {
	const {near, far} = pair();
	const {pid} = outsideTmux(far, 's1');
	expect((await near.run(['jump'])).stderr).toContain(
		`cannot go to s1@gpu: it is running on gpu, but in no pane of its tmux server (process ${pid})`,
	);
});

describe.runIf(hasTmux)('in tmux', () => {
	test('jumps go round local and far panes of the same id, through one window for the host', async () => {
		const {near, far, attachments} = overSsh();
		const first = inPane(far, 'first', 'waiting', {shows: 'First question?\n'});
		const local = inPane(near, 'local', 'waiting', {shows: 'Local question?\n'});
		inPane(far, 'second', 'waiting', {shows: 'Second question?\n'});
		inPane(far, 'third', 'waiting', {session: 'other', shows: 'Third question?\n'});
		expect(first.id).toBe(local.id);
		const client = await attach(near);
		const windows = () => near.tmux('list-windows', '-F', '#{window_name}').split('\n');
		for (const name of ['First', 'Local', 'Second', 'Third', 'First']) {
			expect(await near.run(['jump'])).toEqual({status: 0, stdout: '', stderr: ''});
			await client.shows(`${name} question?`);
			expect(windows().filter((each) => each === 'gpu')).toHaveLength(1);
		}
		// Only another tmux session there calls for attaching again.
		expect(attachments()).toHaveLength(3);
	});

	test('p and o work from the screen', async () => {
		const {near, far} = overSsh();
		const done = inPane(far, 'done', 'idle', {shows: 'All done.\n'});
		const terminal = near.screen([], {size: [60, 25], env: {TMUX_PANE: near.tmux.home}});
		await terminal.shows(/done@gpu .*your turn/);
		terminal.type('p');
		await terminal.shows(/Peek done@gpu.*\n All done\./);
		terminal.type('o');
		await terminal.shows(`Went to done@gpu in gpu:${done.id}`);
		await expect.poll(() => far.tmux('list-clients', '-F', '#{pane_id}')).toBe(done.id);
		await terminal.shows(/Nobody needs you/);
	});

	test('a key in the far pane, from any terminal, ends a finished turn', async () => {
		const {near, far} = pair();
		const done = inPane(far, 'done', 'idle');
		const client = await attach(far);
		far.tmux('select-window', '-t', done.id, ';', 'select-pane', '-t', done.id);
		expect((await near.json()).needs_you).toHaveLength(1);
		await expect
			.poll(async () => {
				client.type('x');
				return (await near.json()).needs_you;
			})
			.toEqual([]);
	});

	test('with no tmux here it gives the ssh command', async () => {
		const {near, far} = overSsh();
		const {id} = inPane(far, 'asks', 'waiting');
		const {status, stderr} = await near.run(['jump']);
		expect([status, stderr.split('\n')[1]]).toEqual([
			1,
			`To go there: ssh -t gpu tmux attach -t ${id}`,
		]);
	});

	test('for a host with a command it says where the agent runs, or calls jump.command', async () => {
		const {near, far} = pair();
		const {id, pid} = inPane(far, 'asks', 'waiting');
		inPane(near, 'same-id', 'busy');
		expect((await near.run(['jump'])).stderr).toContain(`it runs on gpu, in tmux pane ${id}.`);
		setHosts(near, {gpu: streamOf(far)}, {jump: {command: 'cat > told'}});
		expect((await near.run(['jump'])).status).toBe(0);
		const told = JSON.parse(fs.readFileSync(`${near.cwd}/told`, 'utf8'));
		expect(told).toMatchObject({agent: 'asks', host: 'gpu', pane: id, pid, folder: far.cwd});
		expect(near.tmux.selected()).toBe(near.tmux.home);
	});
});
