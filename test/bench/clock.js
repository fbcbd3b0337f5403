import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {at, probe} from './workspace.js';

/** Longer than the probe goes without reading the offset. */
const noticedWithin = 15;

/** The time as a process sees it that was started with these `flags` for Node, and this `env`. */
export class Clock {
	flags = ['--require', probe('clock.cjs')];
	env = {CLOCK_OFFSET: at('clock-offset')};
	#offset = 0;

	constructor(time) {
		this.#set(time);
	}

	now() {
		return Date.now() + this.#offset;
	}

	/** Never goes back. */
	async skipTo(time) {
		this.#set(Math.max(time, this.now()));
		await sleep(noticedWithin);
	}

	#set(time) {
		const file = this.env.CLOCK_OFFSET;
		this.#offset = time - Date.now();
		// By a rename, so that the probe never reads half a number.
		fs.writeFileSync(`${file}.new`, String(this.#offset));
		fs.renameSync(`${file}.new`, file);
	}
}
