import {second} from '../text/duration.ts';

/** A daemon or a pane's title follows a change on disk by up to this long. */
const settlesWithin = 2 * second;

/** Tells whether some state on disk has changed in the last moments. */
export class RecentChange {
	#state: string | undefined;
	#until = 0;

	hasJustChanged(state: string): boolean {
		if (state !== this.#state) this.#until = performance.now() + settlesWithin;
		this.#state = state;
		return performance.now() < this.#until;
	}
}
