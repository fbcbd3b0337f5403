// All that is known of one session's processes: what the history has, and what this crew-top sees.

import {getOrCreate, groupBy} from '../store/maps.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import type {TrackingEvent} from '../tracking/events.ts';
import {processEvent} from '../tracking/events.ts';
import {isAlive} from '../tracking/machine/run-state.ts';
import type {ProcessReport} from '../tracking/process-report.ts';
import {endsAfterLastLine} from '../tracking/process-report.ts';
import type {Sighting} from './monitor.ts';
import {unknown} from './observer.ts';
import type {Stretch} from './stretches.ts';
import {goesOn, lastSeenIn, longestGap} from './stretches.ts';

export class ProcessLog {
	/** Those that have begun or grown since they were last kept. */
	readonly unsaved = new Set<Stretch>();
	/** A report has changed since then. */
	hasNews = false;
	/** Each agent's, oldest first. */
	readonly #stretches = new Map<string, Stretch[]>();
	/** Those that are taken to hold still. */
	readonly #open = new Set<Stretch>();
	readonly #lookedAt = new Map<string, number>();

	/** Each stretch as a report, and as an `unknown` one where it lapses. */
	get events(): TrackingEvent[] {
		const events = [...this.#stretches.values()].flatMap((own) =>
			own.flatMap((stretch, index) => {
				const {agent, from, to, path, report} = stretch;
				const event = (at: number, said: ProcessReport): TrackingEvent =>
					processEvent({at, file: {path}, line: 0}, agent, said);
				const next = own[index + 1];
				// The process was there all along, out of sight of the crew-top that missed it.
				if (!isAlive(report) && (next?.report.startedAt ?? endOfTime) < from) return [];
				const lapses = isAlive(report) && !this.#isReplaced(stretch, next);
				return lapses ? [event(from, report), event(to + 1, unknown)] : event(from, report);
			}),
		);
		return events.sort((a, b) => a.at - b.at);
	}

	/** Adds what earlier crew-tops saw. Those seen from `openSince` on hold until the next look. */
	recall(stretches: readonly Stretch[], openSince: number): void {
		for (const [agent, own] of groupBy(stretches, (each) => each.agent)) {
			if (this.#stretches.has(agent)) continue;
			this.#stretches.set(agent, own);
			const last = own.at(-1) as Stretch;
			if (last.to > openSince && isAlive(last.report)) this.#open.add(last);
		}
	}

	/** The two sessions have turned out to be one. */
	absorb(other: ProcessLog): void {
		for (const [agent, own] of other.#stretches) this.#stretches.set(agent, own);
		for (const [agent, time] of other.#lookedAt) this.#lookedAt.set(agent, time);
		for (const stretch of other.#open) this.#open.add(stretch);
		for (const stretch of other.unsaved) this.unsaved.add(stretch);
	}

	/** Returns whether the sighting changes `events`. */
	see({session: {agent, lastSign}, report, path}: Sighting, now: number): boolean {
		const own = getOrCreate(this.#stretches, agent, () => []);
		const last = own.at(-1);
		const wasWatched = this.#isWatched(agent, now);
		const wasOpen = last !== undefined && this.#open.has(last);
		const isFirstLook = !this.#lookedAt.has(agent);
		this.#lookedAt.set(agent, now);
		// An earlier crew-top never saw its process, and this one cannot tell. Unknown is not gone.
		if (isFirstLook && report.status === 'unknown' && last && lastSeenIn(own) === startOfTime) {
			own.length = 0;
			return true;
		}
		if (last && goesOn(last, report, now) && isAlive(report)) {
			this.#extend(last, now);
			this.#open.add(last);
			return !wasOpen;
		}
		if (last?.report.status === 'gone' && report.status === 'gone') {
			// One that goes on writing after its end is out of sight, until it falls silent.
			const isOutOfSight = wasWatched && !report.isPresumed && now < lastSign + endsAfterLastLine;
			if (lastSign <= last.to || isOutOfSight) return false;
		}
		if (last && wasOpen && wasWatched) this.#extend(last, now);
		if (last) this.#open.delete(last);
		if (report.status === 'unknown') return wasOpen;
		const stretch = {agent, from: now, to: now, path, report};
		own.push(stretch);
		this.unsaved.add(stretch);
		if (isAlive(report)) this.#open.add(stretch);
		return true;
	}

	/** A screen hears of each change at once, so what it last saw has held until it quits. */
	holdUntil(now: number): void {
		for (const each of this.#open) if (this.#isWatched(each.agent, now)) this.#extend(each, now);
	}

	#isWatched(agent: string, now: number): boolean {
		return now - (this.#lookedAt.get(agent) ?? startOfTime) < longestGap;
	}

	#extend(stretch: Stretch, to: number): void {
		stretch.to = Math.max(stretch.to, to);
		this.unsaved.add(stretch);
	}

	/** It still holds, or the next stretch takes over with no gap that matters. */
	#isReplaced(stretch: Stretch, next: Stretch | undefined): boolean {
		if (!next) return this.#open.has(stretch);
		const gap = next.from - stretch.to;
		return gap <= 1 || (gap < longestGap && next.report.status === stretch.report.status);
	}
}
