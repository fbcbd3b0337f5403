// A session for `status` and `jump`, which need only its present: see timeline/present.ts. While its
// files have not changed, that comes straight from the cache, and no tracker is loaded.

import type {Digest} from '../../store/digest.ts';
import {digest} from '../../store/digest.ts';
import {presentOf} from '../../timeline/present.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import {endsAfterLastLine} from '../../tracking/process-report.ts';
import type {Source} from '../rows/source.ts';
import {TranscriptUnit} from './transcript-unit.ts';

export class PresentUnit extends TranscriptUnit {
	override get timelines(): readonly SessionTimeline[] {
		return this.#cachedPresent ?? this.#presentOfTracker();
	}

	override loadCheckpoint(): Source[] {
		this.compareWithCheckpoint();
		return this.#cachedPresent ? [] : super.loadCheckpoint();
	}

	override async track(onProgress?: (share: number) => void): Promise<void> {
		if (this.#cachedPresent) {
			this.needs = 'nothing';
			if (this.isUntracked) this.saveCheckpoint();
		} else await super.track(onProgress);
	}

	/** It is cached for the next run, where that is possible. */
	#presentOfTracker(): readonly SessionTimeline[] {
		// Rows that are dated in the future would take the place of those that tell of the present.
		if ((this.reading?.frontier ?? 0) > Date.now()) return super.timelines;
		const present = super.timelines.map(presentOf);
		const key = this.#cacheKey;
		if (key !== undefined) this.checkpoint?.savePresent(key, present);
		return present;
	}

	get #cachedPresent(): readonly SessionTimeline[] | undefined {
		const key = this.#cacheKey;
		return key === undefined ? undefined : this.checkpoint?.entry.presents.get(key);
	}

	/**
	 * Stands for what its processes said. One that is long gone ends a session in the same way whenever
	 * that is noticed. Any other report, or a row that the checkpoint lacks, calls for tracking.
	 */
	get #cacheKey(): Digest | undefined {
		if (!this.isAllInCheckpoint) return undefined;
		const {reports, checkpoint} = this;
		const endedBy = (checkpoint?.entry.tracked.frontier ?? endOfTime) + endsAfterLastLine;
		if (!reports.every(({status, at}) => status === 'gone' && at > endedBy)) return undefined;
		return digest(JSON.stringify(reports.map((report) => ({...report, at: undefined}))));
	}
}
