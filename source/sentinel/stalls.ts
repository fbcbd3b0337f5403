// A stall is written down in advance, to start when the limit is reached. Progress cuts it short,
// most often before it has begun.
import {givenUpAfter} from '../crew/alarms.ts';
import type {RowId} from '../crew/episodes.ts';
import type {Origin, Subject} from '../crew/facts.ts';
import type {Timeline} from '../crew/timeline.ts';

export type Silence = {
	readonly subject: Subject;
	/** The row that was the last sign of progress. */
	readonly origin: Origin;
	readonly since: number;
	readonly limit: number;
	/** What has not come, if something more exact than progress. */
	readonly awaited?: string | undefined;
	readonly evidence?: string | undefined;
};

export type StallEnding = 'resumed' | 'ended';

/** Returns nothing if the work would be lost before the limit is reached. */
export function expectStall(timeline: Timeline, silence: Silence): RowId | undefined {
	const {subject, origin, since, limit, awaited, evidence} = silence;
	if (limit >= givenUpAfter) return undefined;
	return timeline.tables.stalls.add({
		subject,
		origin,
		start: since + limit,
		end: since + givenUpAfter,
		outcome: 'lost',
		note: {provenance: 'derived', quietSince: since, limit, awaited, evidence},
	});
}

/** Watches one worker that reports its progress. */
export class StallWatch {
	readonly #timeline: Timeline;
	#stall: RowId | undefined;

	constructor(timeline: Timeline) {
		this.#timeline = timeline;
	}

	/** Notes a sign of progress: any stall ends, and the silence starts anew. */
	restart(silence: Silence): void {
		this.stop(silence.since, 'resumed');
		this.#stall = expectStall(this.#timeline, silence);
	}

	stop(at: number, ending: StallEnding): void {
		if (this.#stall !== undefined) this.#timeline.tables.stalls.cutShort(this.#stall, at, ending);
		this.#stall = undefined;
	}

	isStalled(at: number): boolean {
		const {stalls} = this.#timeline.tables;
		return (
			this.#stall !== undefined &&
			stalls.start.get(this.#stall) <= at &&
			stalls.isOpen(this.#stall, at)
		);
	}
}
