// Runs the built binary in a pseudo-terminal, and reads its screen through a terminal emulator.
import pty from '@lydell/node-pty';
import unicode from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import {expect, onTestFinished} from 'vitest';
import {bin, scratch} from './scratch.ts';

export const keys = {
	up: '\u001B[A',
	down: '\u001B[B',
	right: '\u001B[C',
	left: '\u001B[D',
	shiftRight: '\u001B[1;2C',
	shiftLeft: '\u001B[1;2D',
	home: '\u001B[H',
	end: '\u001B[F',
	pageDown: '\u001B[6~',
	shiftTab: '\u001B[Z',
	escape: '\u001B',
	enter: '\r',
	backspace: '\u007F',
	ctrlC: '\u0003',
	ctrlZ: '\u001A',
};

/** `args` are crew-top's own, or with `program` those of that program. */
export function openTerminal(args, {place = scratch(), size = [120, 40], env, cwd, program} = {}) {
	const [cols, rows] = size;
	const emulator = new xterm.Terminal({cols, rows, allowProposedApi: true});
	emulator.loadAddon(new unicode.Unicode11Addon());
	emulator.unicode.activeVersion = '11';
	const child = pty.spawn(program ?? process.execPath, program ? args : [bin, ...args], {
		name: env?.TERM ?? 'xterm-256color',
		cols,
		rows,
		cwd: cwd ?? place.folder,
		env: {...place.env, ...env},
	});
	const terminal = {
		child,
		emulator,
		/** Every byte written so far. */
		raw: '',
		bells: 0,
		title: '',
		exit: undefined,
		type: (...texts) => child.write(texts.join('')),
		resize(width, height) {
			emulator.resize(width, height);
			child.resize(width, height);
		},
		screen() {
			const buffer = emulator.buffer.active;
			const lineAt = (_, row) =>
				buffer
					.getLine(buffer.baseY + row)
					.translateToString(true, 0, emulator.cols)
					.trimEnd();
			return Array.from({length: emulator.rows}, lineAt).join('\n');
		},
		pid: child.pid,
		isAlternate: () => emulator.buffer.active.type === 'alternate',
		shows: (pattern) => expect.poll(terminal.screen).toMatch(pattern),
		hides: (pattern) => expect.poll(terminal.screen).not.toMatch(pattern),
		async exited() {
			await expect.poll(() => terminal.exit).toBeDefined();
			await new Promise((resolve) => emulator.write('', resolve));
			return terminal.exit;
		},
	};
	// As a terminal does, it holds back a frame until its end has come.
	let held = '';
	child.onData((data) => {
		terminal.raw += data;
		held += data;
		if (held.lastIndexOf('[?2026h') > held.lastIndexOf('[?2026l')) return;
		emulator.write(held);
		held = '';
	});
	child.onExit((exit) => {
		terminal.exit = exit;
	});
	emulator.onBell(() => terminal.bells++);
	emulator.onTitleChange((title) => {
		terminal.title = title;
	});
	onTestFinished(() => {
		if (!terminal.exit) child.kill('SIGKILL');
	});
	return terminal;
}
