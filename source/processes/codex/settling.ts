import {second} from '../../text/duration.ts';

/** The daemon and the pane's title follow a change on disk by up to this long. */
const settlesWithin = 2 * second;

/** Tells whether some state on disk has changed in the last moments. */
export class Settling {
	#state: string | undefined;
	#until = 0;

	isFresh(state: string): boolean {
		if (state !== this.#state) this.#until = performance.now() + settlesWithin;
		this.#state = state;
		return performance.now() < this.#until;
	}
}
