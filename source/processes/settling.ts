import {second} from '../text/duration.ts';

/** A daemon or a pane's title follows a change on disk by up to this long. */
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
