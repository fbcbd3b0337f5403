// The scenario's private tmux server. Its socket lies in the scratch TMUX_TMPDIR.
import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {poll} from './waiting.js';

export async function tmux(...args) {
	const {stdout} = await promisify(execFile)('tmux', ['-f', '/dev/null', ...args]);
	return stdout.trimEnd();
}

const shell = ['env', 'PS1=shell> ', 'bash', '--norc', '--noprofile'];
const printPane = ['-d', '-P', '-F', '#{pane_id}'];

export const shellPrompt = /^shell>$(?![\s\S])/m;

export class Pane {
	/** Opens a shell in a new tmux session. `server` runs a command of another tmux server. */
	static async inSession(session, folder, server = tmux) {
		const size = ['-x', '160', '-y', '50'];
		return new Pane(
			await server('new-session', ...printPane, ...size, '-s', session, '-c', folder, ...shell),
			server,
		);
	}

	/** Opens a shell in a new window, beside a spare pane, so that a jump has both to select. */
	static async inWindow(session, folder, server = tmux) {
		const spare = await server('new-window', ...printPane, '-t', `${session}:`, 'cat');
		const place = ['-t', spare, '-l', '45', '-c', folder];
		return new Pane(await server('split-window', ...printPane, ...place, ...shell), server);
	}

	constructor(id, server = tmux) {
		this.id = id;
		this.tmux = server;
	}

	screen() {
		return this.tmux('capture-pane', '-p', '-t', this.id);
	}

	/** Expands a tmux format, such as `#{pane_title}`. */
	format(text) {
		return this.tmux('display-message', '-p', '-t', this.id, text);
	}

	press(...keys) {
		return this.tmux('send-keys', '-t', this.id, ...keys);
	}

	type(text) {
		return this.press('-l', '--', text);
	}

	async run(words) {
		await this.shows(shellPrompt);
		const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
		await this.type(`clear; ${quoted.join(' ')}\n`);
	}

	/** Waits for a pattern, or for a test of the screen to pass. */
	async shows(wanted, timeout = 20_000) {
		const passes = (screen) => (wanted instanceof RegExp ? wanted.test(screen) : wanted(screen));
		if (await poll(async () => passes(await this.screen()), timeout)) return;
		const screen = (await this.screen()).replaceAll(/\n+/g, '\n');
		throw new Error(`Pane ${this.id} never showed ${wanted}. It shows:\n${screen}`);
	}

	resizeWindow(width, height) {
		return this.tmux('resize-window', '-t', this.id, '-x', width, '-y', height);
	}

	close() {
		return this.tmux('kill-pane', '-t', this.id);
	}
}
