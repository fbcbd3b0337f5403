// Matches a host's clock to this machine's. Any message limits the offset from above, since it was sent
// before it came. An answer also limits it from below, since it was sent after it was asked for.

import {clamp} from '../store/numbers.ts';
import {second} from '../text/duration.ts';

/** Clocks this close are taken to agree, so that most hosts' times stay exactly as they were logged. */
const tolerance = 200;

export class FarClock {
	/** This machine's clock minus the host's. */
	offset = 0;
	/** How long the last message seems to have been on its way. The offset may be too low by as much. */
	#lag = 0;

	get isInDoubt(): boolean {
		return this.#lag > 2 * tolerance;
	}

	/** No link is this slow, so a clock has been set. */
	get hasJumped(): boolean {
		return this.#lag > 10 * second;
	}

	/** Moves the offset no further than it has to. */
	note(farTime: number, askedAt: number | undefined): void {
		const highest = Date.now() - farTime;
		const lowest = askedAt === undefined ? -Infinity : askedAt - farTime;
		const nearest = Math.round(clamp(this.offset, lowest, highest));
		if (Math.abs(nearest - this.offset) > tolerance) this.offset = nearest;
		this.#lag = highest - this.offset;
	}
}
