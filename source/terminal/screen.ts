// Takes over the terminal, writes the lines that change, and gives it back however the process ends.
import fs from 'node:fs';
import os from 'node:os';
import tty from 'node:tty';
import {plainText} from '../text/plain.ts';
import {UserError} from '../text/user-error.ts';
import type {InkLines} from './ink-lines.tsx';

const csi = '\u001B[';
// The alternate screen, no cursor, no wrapping, and the title saved; then the reverse.
const enterCodes = `${csi}?1049h${csi}?25l${csi}?7l${csi}22;2t`;
const leaveCodes = `${csi}0m${csi}23;2t${csi}?7h${csi}?25h${csi}?1049l`;
/** Late enough to be out of the way of keys that were typed ahead. */
const warmUpAfter = 300;

export type Listeners = {
	onKey(key: string): void;
	/** The size has changed, or the terminal has been someone else's. */
	onStale(): void;
};

export class Screen {
	listeners: Listeners = {onKey() {}, onStale() {}};
	readonly #keyboard = openKeyboard();
	/** Keys are heard from then on. Those typed earlier wait in the terminal. */
	readonly ready: Promise<void>;
	#ink: InkLines | undefined;
	#isOurs = false;
	#shown: readonly string[] = [];
	#title = '';

	constructor() {
		process.on('exit', () => this.leave());
		for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const) {
			process.on(signal, () => exitAs(signal));
		}
		// A terminal that is closed under a process does not always send it a signal.
		this.#keyboard.on('end', () => exitAs('SIGHUP')).on('error', () => exitAs('SIGHUP'));
		process.stdout.on('error', () => exitAs('SIGHUP'));
		// Not "resize", which is left out if the size has changed and changed back.
		process.on('SIGWINCH', () => this.#forget());
		process.on('SIGTSTP', this.#onStopSignal).on('SIGCONT', () => this.#enter());
		this.#enter();
		// Ink takes longer to load than all else, so the first frame does not wait for it.
		this.ready = import('./ink-lines.tsx').then(({InkLines}) => {
			this.#ink = new InkLines(this.#keyboard, (key) => this.listeners.onKey(key));
			// Its first rendering takes some 80 ms, which the first key or prompt should not wait for.
			setTimeout(() => this.#ink?.render(this.#shown.slice(0, 3)), warmUpAfter).unref();
		});
	}

	get size(): {width: number; height: number} {
		return {width: process.stdout.columns || 80, height: process.stdout.rows || 24};
	}

	draw(lines: readonly string[]): void {
		const rows = Array.from({length: this.size.height}, (_, row) => lines[row] ?? '');
		const changed = [...rows.keys()].filter((row) => rows[row] !== this.#shown[row]);
		if (changed.length === 0 || !this.#isOurs) return;
		const texts = changed.map((row) => rows[row] as string);
		const rendered = this.#ink?.render(texts) ?? texts;
		this.#shown = rows;
		const updates = changed.map(
			(row, index) => `${csi}${row + 1};1H${csi}2K${rendered[index] ?? ''}`,
		);
		// Between these marks a terminal holds its picture, so that no frame is seen half drawn.
		this.write(`${csi}?2026h${updates.join('')}${csi}?2026l`);
	}

	setTitle(title: string): void {
		if (title === this.#title || !this.#isOurs) return;
		this.#title = title;
		this.write(`\u001B]2;${plainText(title)}\u001B\\`);
	}

	write(codes: string): void {
		if (this.#isOurs) process.stdout.write(codes);
	}

	leave(): void {
		this.write(leaveCodes);
		if (this.#isOurs) this.#keyboard.setRawMode(false);
		this.#isOurs = false;
	}

	/** Stops as Ctrl-Z would outside raw mode: with the rest of the pipeline, unless a pid is given. */
	suspend(pid = 0): void {
		this.leave();
		process.off('SIGTSTP', this.#onStopSignal);
		process.kill(pid, 'SIGTSTP');
		// This runs once the process is continued, or at once where there is no job control.
		setTimeout(() => {
			process.on('SIGTSTP', this.#onStopSignal);
			this.#enter();
			// A stopped process is not told of a resize.
			process.kill(process.pid, 'SIGWINCH');
		}, 50);
	}

	readonly #onStopSignal = (): void => this.suspend(process.pid);

	#enter(): void {
		if (!this.#isOurs) {
			this.#keyboard.setRawMode(true);
			this.#isOurs = true;
			this.write(enterCodes);
		}
		this.#forget();
	}

	#forget(): void {
		this.#shown = [];
		this.#title = '';
		this.listeners.onStale();
	}
}

function exitAs(signal: NodeJS.Signals): never {
	process.exit(128 + os.constants.signals[signal]);
}

/** Standard input may be the log. */
function openKeyboard(): NodeJS.ReadStream {
	if (process.stdin.isTTY) return process.stdin;
	try {
		return new tty.ReadStream(fs.openSync('/dev/tty', 'r'));
	} catch {
		throw new UserError(
			'there is no terminal to read keys from; crew-top snapshot prints one frame',
		);
	}
}
