// A program in a pseudo-terminal, with the time at which each change of its screen arrived.
import {setTimeout as sleep} from 'node:timers/promises';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';
import {patience} from './measure.js';
import {endings, environment, folder} from './workspace.js';

export const keys = {left: '\u001B[D', down: '\u001B[B', escape: '\u001B', enter: '\r'};

export class Terminal {
	#emulator;
	#child;
	#onChange = () => {};

	constructor([program, ...args], {env, cwd = folder, size: [cols, rows] = [120, 40]} = {}) {
		this.#emulator = new xterm.Terminal({cols, rows, allowProposedApi: true});
		const options = {name: 'xterm-256color', cols, rows, cwd, env: {...environment, ...env}};
		this.#child = pty.spawn(program, args, options);
		this.began = performance.now();
		this.pid = this.#child.pid;
		this.#child.onData((data) => {
			const arrived = performance.now();
			this.#emulator.write(data, () => this.#onChange(arrived));
		});
		// tmux asks the terminal what it is.
		this.#emulator.onData((answer) => this.type(answer));
		const end = () => this.#child.kill('SIGKILL');
		endings.add(end);
		this.exited = new Promise((resolve) => {
			this.#child.onExit(() => {
				endings.delete(end);
				resolve(performance.now());
			});
		});
	}

	line(row) {
		const buffer = this.#emulator.buffer.active;
		return buffer.getLine(buffer.baseY + row).translateToString(true);
	}

	get screen() {
		return Array.from({length: this.#emulator.rows}, (_, row) => this.line(row)).join('\n');
	}

	type(text) {
		this.#child.write(text);
	}

	/** When the bytes arrived that made the screen match a pattern, or pass a test. */
	next(wanted) {
		const test = wanted instanceof RegExp ? () => wanted.test(this.screen) : wanted;
		return new Promise((resolve, reject) => {
			const giveUp = () => reject(new Error(`Waited for ${wanted}, but saw:\n${this.screen}`));
			const timer = setTimeout(giveUp, patience);
			this.#onChange = (arrived) => {
				if (!test()) return;
				this.#onChange = () => {};
				clearTimeout(timer);
				resolve(arrived);
			};
		});
	}

	async shows(pattern) {
		if (!pattern.test(this.screen)) await this.next(pattern);
	}

	/** The time from the start of the process to a screen. */
	async timeToShow(pattern) {
		return (await this.next(pattern)) - this.began;
	}

	/** The time from an action to the screen that it should bring. */
	async timeOf(action, wanted) {
		const shown = this.next(wanted);
		const began = performance.now();
		action();
		return (await shown) - began;
	}

	/** As `timeOf` for keys, after the pause that lies between a person's keys. */
	async press(text, wanted) {
		await sleep(40);
		return this.timeOf(() => this.type(text), wanted);
	}

	/** Presses q. Returns how long the process took to end. */
	async quit() {
		const began = performance.now();
		this.type('q');
		return (await this.exited) - began;
	}
}

/** Part of the dashboard's last line, which is the last to be written. */
export const wholeFrame = /\? help/;

/** The time from the start of a crew-top command to its first whole frame. */
export async function timeToFirstFrame(command, options) {
	const terminal = new Terminal(command, options);
	const time = await terminal.timeToShow(wholeFrame);
	await terminal.quit();
	return time;
}
