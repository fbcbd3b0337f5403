import {second} from '../text/duration.ts';

const leastGap = 120;
/** After a frame, it rests for this many times as long as the frame took. */
const restPerFrame = 30;
/** It waits only once it owes more rest than this, so that the first rows after a lull show at once. */
const credit = 3 * second;

/** Spaces out the frames for new rows, which Ink's debug mode does not do. */
export class Throttle {
	#timer: NodeJS.Timeout | undefined;
	#began: number | undefined;
	#nextAt = 0;
	/** When all the rest that is owed would be over. */
	#restedAt = 0;

	/** Calls `draw` when the next frame is due, unless one begins before then. */
	request(draw: () => void): void {
		this.#timer ??= setTimeout(draw, Math.max(0, this.#nextAt - performance.now()));
	}

	begin(): void {
		clearTimeout(this.#timer);
		this.#timer = undefined;
		this.#began = performance.now();
		this.#nextAt = this.#began + leastGap;
	}

	end(): void {
		const began = this.#began;
		if (began === undefined) return;
		const rest = restPerFrame * (performance.now() - began);
		this.#restedAt = Math.min(Math.max(this.#restedAt, began) + rest, began + credit + second);
		this.#nextAt = Math.max(this.#nextAt, this.#restedAt - credit);
		this.#began = undefined;
	}
}
