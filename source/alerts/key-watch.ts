// Lets a live screen notice a key in the pane of a finished turn.

import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {ClientWatch} from '../processes/client-watch.ts';
import {farClients, noteKeys, unvisitedTurns} from './attention.ts';
import type {Dismissals} from './dismissals.ts';

export class KeyWatch {
	readonly #dismissals: Dismissals;
	readonly #local = new ClientWatch();
	#checked: Snapshot | undefined;
	#hasTurnsHere = false;

	constructor(dismissals: Dismissals) {
		this.#dismissals = dismissals;
	}

	/** To be called every second. Returns whether a turn has left "needs you". */
	async check(snapshot: Snapshot): Promise<boolean> {
		// A key on a host comes with a new snapshot.
		if (snapshot === this.#checked && !(this.#hasTurnsHere && this.#local.isDue)) return false;
		this.#checked = snapshot;
		const turns = unvisitedTurns(snapshot, this.#dismissals);
		this.#hasTurnsHere = turns.some(({fact}) => !fact.sentBy);
		const asksHere = this.#hasTurnsHere && this.#local.isDue;
		if (asksHere) await this.#local.ask();
		const clients = [...(asksHere ? this.#local.clients : []), ...farClients(snapshot)];
		return noteKeys(turns, clients, this.#dismissals);
	}
}
