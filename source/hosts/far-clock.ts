// Matches a host's clock to this machine's. Any message limits the offset from above, since it was sent
// before it came. An answer also limits it from below, since it was sent after it was asked for.
import {clamp} from '../store/numbers.ts';
import {startOfTime} from '../timeline/vocabulary.ts';

/** Clocks this close are taken to agree, so that most hosts' times stay exactly as they were logged. */
const tolerance = 200;

export class FarClock {
	/** This machine's clock minus the host's. */
	offset = 0;
	/** The last message seems to have been long on its way, so the offset may be too low. */
	isInDoubt = false;

	/** Moves the offset no further than it has to. */
	note(farTime: number, askedAt = startOfTime): void {
		const highest = Date.now() - farTime;
		const nearest = Math.round(clamp(this.offset, askedAt - farTime, highest));
		if (Math.abs(nearest - this.offset) > tolerance) this.offset = nearest;
		this.isInDoubt = highest - this.offset > 2 * tolerance;
	}
}
