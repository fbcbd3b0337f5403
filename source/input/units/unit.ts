// A *unit* is what is tracked by itself: one session with its sub-agents, or one harness in one
// project. Its rows may come from several sources. A row in time order is simply read. A late one is
// read out of turn, which is right but for seconds, and the unit is *tidied* later by tracking all of
// it again. A source that was replaced, or a new one with old rows, calls for that at once.
import type {Reader, RowStore} from '../../parsing/format.ts';
import type {LogRow} from '../../tracking/events.ts';
import type {Source} from '../rows/source.ts';
import type {Reading} from './reading.ts';
import {earliestIn} from './time-order.ts';

/** After being tracked anew, a unit rests this many times as long as that took. */
const restPerTracking = 3;

export abstract class Unit<Tracker extends Reader<LogRow> = Reader<LogRow>> {
	/** Each source's rows. */
	readonly parts = new Map<Source, RowStore<LogRow>>();
	needs: 'nothing' | 'tidying' | 'tracking' = 'tracking';
	/** How long it last took to track, and until when it rests, on the monotonic clock. */
	took = 0;
	restsUntil = 0;
	protected reading: Reading<Tracker> | undefined;

	/** Has nothing more from this source. */
	remove(source: Source): void {
		if (this.parts.delete(source)) this.needs = 'tracking';
	}

	hasNewRows(source: Source): boolean {
		return (this.parts.get(source)?.length ?? 0) > (this.reading?.taken.get(source) ?? 0);
	}

	/** Reads the rows that have come since it was last asked, as far as it can. */
	async readNew(): Promise<void> {
		const {reading} = this;
		if (!reading) {
			this.needs = 'tracking';
			return;
		}
		const readable = reading.pending(this.parts).filter((batch) => {
			const isLate = earliestIn(batch) < reading.frontier;
			// A new file with old rows may be a copy, which only a reading of all can tell.
			if (!batch.source.keepsHistory || (isLate && !reading.knows(batch.source))) {
				this.needs = 'tracking';
				return false;
			}
			if (isLate && this.needs === 'nothing') this.needs = 'tidying';
			return true;
		});
		await reading.read(readable);
		this.noteChange();
	}

	/** Tracks all its rows, from the start. */
	async track(onProgress?: (share: number) => void): Promise<void> {
		const started = performance.now();
		const reading = this.begin();
		this.needs = 'nothing';
		await reading.read(reading.pending(this.parts), onProgress);
		reading.tracker.finish?.();
		this.reading = reading;
		this.noteChange();
		this.took = performance.now() - started;
		this.restsUntil = performance.now() + restPerTracking * this.took;
	}

	protected abstract begin(): Reading<Tracker>;

	/** Its tracker has read more, so what it has given so far is out of date. */
	protected abstract noteChange(): void;
}
