// Takes over the terminal, writes the lines that change, and gives it back however the process ends.
import {EventEmitter} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import tty from 'node:tty';
import {plainText} from '../text/plain.ts';
import {UserError} from '../text/user-error.ts';
import {Keyboard} from './keyboard.ts';

export type Size = {readonly width: number; readonly height: number};

const csi = '\u001B[';
// The alternate screen, no cursor, no wrapping, bracketed paste and the title saved; then the reverse.
const enterCodes = `${csi}?1049h${csi}?25l${csi}?7l${csi}?2004h${csi}22;2t`;
const leaveCodes = `${csi}0m${csi}23;2t${csi}?2004l${csi}?7h${csi}?25h${csi}?1049l`;
// Reports of buttons and of the wheel, in the form that works at any size.
const mouseCodes = {on: `${csi}?1000h${csi}?1006h`, off: `${csi}?1006l${csi}?1000l`};

/** Emits `stale` when its size has changed, or the terminal has been someone else's. */
export class Screen extends EventEmitter {
	readonly keyboard: Keyboard;
	readonly #terminal = openTerminal();
	readonly #usesMouse: boolean;
	#isOurs = false;
	#shown: readonly string[] = [];
	#title = '';

	constructor(usesMouse: boolean) {
		super();
		this.#usesMouse = usesMouse;
		this.keyboard = new Keyboard(this.#terminal);
		process.prependListener('exit', () => this.leave());
		for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const) {
			process.on(signal, () => exitAs(signal));
		}
		// A terminal that is closed under a process does not always send it a signal. The exit is put
		// off because `leave` can cause such an error too, and a second exit would cut the first short.
		const onClosed = (): void => void setImmediate(exitAs, 'SIGHUP');
		this.#terminal.on('end', onClosed).on('error', onClosed);
		process.stdout.on('error', onClosed);
		// Not "resize", which is left out if the size has changed and changed back.
		process.on('SIGWINCH', () => this.#invalidate());
		process.on('SIGTSTP', this.#onStopSignal).on('SIGCONT', () => this.#enter());
		this.#enter();
	}

	get size(): Size {
		return {width: process.stdout.columns || 80, height: process.stdout.rows || 24};
	}

	/** Writes only the lines that differ from the last frame's. */
	draw(frame: string): void {
		const lines = frame.split('\n');
		const rows = Array.from({length: this.size.height}, (_, row) => lines[row] ?? '');
		const updates = rows.flatMap((text, row) =>
			text === this.#shown[row] ? [] : `${csi}${row + 1};1H${csi}2K${text}`,
		);
		if (updates.length === 0 || !this.#isOurs) return;
		this.#shown = rows;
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
		this.write((this.#usesMouse ? mouseCodes.off : '') + leaveCodes);
		if (this.#isOurs) this.#terminal.setRawMode(false);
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
			this.#terminal.setRawMode(true);
			this.#isOurs = true;
			this.write(enterCodes + (this.#usesMouse ? mouseCodes.on : ''));
		}
		this.#invalidate();
	}

	#invalidate(): void {
		this.#shown = [];
		this.#title = '';
		this.emit('stale');
	}
}

function exitAs(signal: NodeJS.Signals): never {
	process.exit(128 + os.constants.signals[signal]);
}

/** Standard input may be the log. */
function openTerminal(): NodeJS.ReadStream {
	if (process.stdin.isTTY) return process.stdin;
	try {
		return new tty.ReadStream(fs.openSync('/dev/tty', 'r'));
	} catch {
		throw new UserError(
			'there is no terminal to read keys from; crew-top snapshot prints one frame',
		);
	}
}
