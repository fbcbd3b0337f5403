// Keeps up with what tmux's clients show, and when they last had a key. Asking tmux every second would
// cost more than all else that an idle crew-top does. So it is asked that often only while one of its
// clients' terminals has lately been read from.

import {statOf} from '../system/stat.ts';
import {second} from '../text/duration.ts';
import type {Client} from './tmux.ts';
import {listClients} from './tmux.ts';

/** Linux updates a terminal's access time at most every eight seconds, so this must be longer. */
const typingLasts = 10 * second;
/** A client may have attached meanwhile. */
const askAnywayEvery = 15 * second;

export class ClientWatch {
	clients: readonly Client[] = [];
	#askedAt = -Infinity;
	#isAsking = false;

	/** Whether it is time to ask. To be checked every second. */
	get isDue(): boolean {
		const isTyping = ({terminal}: Client): boolean =>
			Date.now() - (statOf(terminal)?.atimeMs ?? 0) < typingLasts;
		const isStale = performance.now() - this.#askedAt > askAnywayEvery;
		return !this.#isAsking && (isStale || this.clients.some(isTyping));
	}

	async ask(): Promise<void> {
		this.#isAsking = true;
		this.clients = await listClients();
		this.#isAsking = false;
		this.#askedAt = performance.now();
	}
}
