// Ink 6 knows neither bracketed paste nor mouse reports, and takes keys that arrive together for
// one. This stream stands between it and the terminal, and hands it one key at a time.
import {Readable} from 'node:stream';

export type MouseEvent =
	| {readonly type: 'click'; readonly x: number; readonly y: number}
	| {readonly type: 'wheel'; readonly x: number; readonly y: number; readonly direction: 1 | -1};

export type PasteEvent = {readonly type: 'paste'; readonly text: string};

const esc = '\u001B';
const pasteStart = `${esc}[200~`;
const pasteEnd = `${esc}[201~`;
/** Ink would join a plain Esc to the key after it. It reads this form, kitty's, by itself. */
const escapeKey = `${esc}[27u`;

/** A mouse report in the old form, any other control sequence, or one character. */
const nextKey = new RegExp(
	`^(?:${esc}\\[M...|${esc}\\[\\[?[0-?]*[ -/]*[@-~]|${esc}O[@-~]|.)`,
	'su',
);
const unfinishedSequence = new RegExp(`^${esc}(?:O|\\[M.?.?|\\[\\[?[0-?]*[ -/]*)?$`, 'su');
const mouseReport = /^.\[<(\d+);(\d+);(\d+)M$/;

/** How long the rest of something is waited for, in milliseconds. A lone Esc is a key. */
const timeouts = {escape: 20, sequence: 200, paste: 2000};
/** More than any text field takes. */
const longestPaste = 1000;

/** Emits `event` with each MouseEvent and PasteEvent, in its place among the keys. */
export class Keyboard extends Readable {
	readonly isTTY = true;
	readonly #terminal: NodeJS.ReadStream;
	#unread = '';
	#pasted: string | undefined;
	#timer: NodeJS.Timeout | undefined;

	constructor(terminal: NodeJS.ReadStream) {
		super({encoding: 'utf8', read() {}});
		this.#terminal = terminal;
	}

	/** Until this is called, what is typed waits in the terminal. */
	listen(): void {
		this.#terminal.setEncoding('utf8').on('data', (text: string) => this.receive(text));
	}

	receive(text: string): void {
		clearTimeout(this.#timer);
		this.#unread += text;
		while (this.#unread && this.#takeNext());
		const wait = this.#pasted === undefined ? this.#timeout() : timeouts.paste;
		if (wait) this.#timer = setTimeout(() => this.#giveUpWaiting(), wait);
	}

	// Ink calls these three. The screen owns the terminal's modes, and keeps the process running.
	setRawMode(): void {}
	ref(): void {}
	unref(): void {}

	/** Returns false if what is left is the start of something longer. */
	#takeNext(): boolean {
		if (this.#pasted !== undefined) return this.#takePaste(this.#pasted);
		if (unfinishedSequence.test(this.#unread)) return false;
		const [key = ''] = nextKey.exec(this.#unread) ?? [];
		this.#unread = this.#unread.slice(key.length);
		if (key === pasteStart) this.#pasted = '';
		else if (/^.\[[<M]/.test(key)) this.#emitMouse(key);
		else this.#press(key);
		return true;
	}

	#takePaste(before: string): boolean {
		const end = this.#unread.indexOf(pasteEnd);
		// The last few characters may be the first of the end mark.
		const length = end >= 0 ? end : Math.max(0, this.#unread.length - pasteEnd.length);
		this.#pasted = (before + this.#unread.slice(0, length)).slice(0, longestPaste);
		this.#unread = this.#unread.slice(end >= 0 ? end + pasteEnd.length : length);
		if (end >= 0) this.#emitPaste(this.#pasted);
		return end >= 0;
	}

	#timeout(): number | undefined {
		if (!this.#unread) return undefined;
		return this.#unread === esc ? timeouts.escape : timeouts.sequence;
	}

	#giveUpWaiting(): void {
		const rest = this.#unread;
		this.#unread = '';
		if (this.#pasted !== undefined) this.#emitPaste(this.#pasted + rest);
		else if (rest === esc) this.#press(esc);
		else if (rest.length === 2) for (const key of rest) this.#press(key);
	}

	#press(key: string): void {
		this.push(key === esc ? escapeKey : key);
		// Node would announce it later, by when it would have run together with the next key.
		this.emit('readable');
	}

	#emitPaste(text: string): void {
		this.#pasted = undefined;
		this.emit('event', {type: 'paste', text} satisfies PasteEvent);
	}

	#emitMouse(report: string): void {
		const [, code, column, row] = mouseReport.exec(report) ?? [];
		const [x, y] = [Number(column) - 1, Number(row) - 1];
		// These bits are Shift, Alt and Ctrl.
		const button = code === undefined ? undefined : Number(code) & ~0b11100;
		if (button === 0) this.emit('event', {type: 'click', x, y} satisfies MouseEvent);
		if (button !== 64 && button !== 65) return;
		const direction = button === 64 ? -1 : 1;
		this.emit('event', {type: 'wheel', x, y, direction} satisfies MouseEvent);
	}
}
