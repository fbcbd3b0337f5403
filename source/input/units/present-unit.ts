// A session for `status` and `jump`, which need only its present: see timeline/present.ts. While its
// files have not changed, that comes straight from the cache, and no tracker is loaded.

import type {Digest} from '../../store/digest.ts';
import {digest} from '../../store/digest.ts';
import {presentOf} from '../../timeline/present.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import {endsAfterLastLine} from '../../tracking/process-report.ts';
import {TranscriptUnit} from './transcript-unit.ts';

export class PresentUnit extends TranscriptUnit {
	#cachedPresent: readonly SessionTimeline[] | undefined;

	override get timelines(): readonly SessionTimeline[] {
		return this.#cachedPresent ?? this.#presentOfTracker();
	}

	override async track(onProgress?: (share: number) => void): Promise<void> {
		if (!this.#cachedPresent) return super.track(onProgress);
		this.needs = 'nothing';
		// The checkpoint may note that its files have settled.
		this.isCheckpointDue = true;
	}

	override saveCheckpoint(): void {
		super.saveCheckpoint();
		// The next run asks for this before it has looked at any process.
		if (!this.#cachedPresent) this.#presentOfTracker();
	}

	protected override needsTracker(): boolean {
		const key = this.reading ? undefined : this.#cacheKey();
		const present = key === undefined ? undefined : this.checkpoint?.entry.presents.get(key);
		const needsSaving = present?.some((timeline) => this.history?.needsSaving(this, timeline));
		this.#cachedPresent = needsSaving ? undefined : present;
		return !this.#cachedPresent;
	}

	/** It is cached for the next run, where that is possible. */
	#presentOfTracker(): readonly SessionTimeline[] {
		// Rows that are dated in the future would take the place of those that tell of the present.
		if ((this.reading?.frontier ?? 0) > Date.now()) return this.tracked;
		const present = this.tracked.map(presentOf);
		const key = this.reading && this.#cacheKey();
		const {checkpoint} = this;
		if (key && !checkpoint?.entry.presents.has(key)) checkpoint?.savePresent(key, present);
		return present;
	}

	/**
	 * Stands for what its processes have said since its checkpoint. One that is long gone ends a session
	 * in the same way whenever that is noticed. Any other news calls for tracking.
	 */
	#cacheKey(): Digest | undefined {
		if (!this.isAllInCheckpoint) return undefined;
		const {laterReports, checkpoint} = this;
		const endedBy = (checkpoint?.entry.tracked.frontier ?? endOfTime) + endsAfterLastLine;
		if (!laterReports.every(({status, at}) => status === 'gone' && at > endedBy)) return undefined;
		return digest(JSON.stringify(laterReports.map((report) => ({...report, at: undefined}))));
	}
}
