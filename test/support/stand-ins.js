// Processes that only sleep, under the names of coding agents, and a private tmux server for them.
import {execFileSync, spawn, spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const hasTmux = spawnSync('tmux', ['-V']).status === 0;

export const hasFlock = spawnSync('flock', ['--version']).status === 0;

/** The command of a process with that name. One with arguments is a Node, which takes any. */
export function standIn(folder, name, args) {
	const link = path.join(folder, args ? 'with-arguments' : '', name);
	const sleep = execFileSync('sh', ['-c', 'command -v sleep'], {encoding: 'utf8'}).trim();
	fs.mkdirSync(path.dirname(link), {recursive: true});
	if (!fs.existsSync(link)) fs.symlinkSync(args ? process.execPath : sleep, link);
	if (!args) return [link, '600'];
	const script = path.join(folder, 'stand-in.cjs');
	// The script blocks, so Node never comes to look for the one that its first argument names.
	const blocks = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600_000);';
	// Writing it again would empty it for a moment, while an earlier stand-in may be loading it.
	if (!fs.existsSync(script)) fs.writeFileSync(script, blocks);
	return [link, '--require', script, ...args];
}

/** Starts one with no terminal. */
export const startDetached = ([program, ...args], cwd) =>
	spawn(program, args, {cwd, detached: true, stdio: 'ignore'});

/** `procStart` as Claude Code writes it on Linux. */
export function startTicksOf(pid) {
	if (process.platform !== 'linux') return undefined;
	return fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')[19];
}

/** The default server of an environment whose TMUX_TMPDIR is a scratch folder. */
export function startTmux(env) {
	if (!env.TMUX_TMPDIR || env.TMUX) throw new Error('This would reach a real tmux server.');
	const tmux = (...args) => execFileSync('tmux', ['-u', ...args], {env, encoding: 'utf8'}).trim();
	const create = (...args) => {
		const [command, ...rest] = args;
		const [id, pid] = tmux(command, '-d', '-P', '-F', '#{pane_id} #{pane_pid}', ...rest).split(' ');
		return {id, pid: Number(pid)};
	};
	tmux('-f', '/dev/null', 'new-session', '-d', '-s', 'home', '-x', '120', '-y', '40', 'cat');
	return Object.assign(tmux, {
		home: '%0',
		/** Runs a command in a pane that is neither its window's nor its session's current one. */
		open(command, cwd, session = 'home') {
			const exists = tmux('list-sessions', '-F', '#{session_name}').split('\n').includes(session);
			if (!exists) create('new-session', '-s', session, 'cat');
			const window = create('new-window', '-t', `${session}:`, 'cat');
			return create('split-window', '-t', window.id, '-c', cwd, ...command);
		},
		selected: (session = 'home') =>
			tmux('display-message', '-p', '-t', `${session}:`, '#{pane_id}'),
		stop: () => spawnSync('tmux', ['kill-server'], {env}),
	});
}
