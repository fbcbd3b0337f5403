// All that is known of one session's processes: what the history has, and what this crew-top sees.
//
// A process that was alive under a minute ago and is now gone was *seen* to end, and that is kept. An
// *unseen* end says only that the session's last line so far was its last. It is never kept.

import {getOrCreate, groupBy} from '../store/maps.ts';
import {clamp} from '../store/numbers.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import type {TrackingEvent} from '../tracking/events.ts';
import {processEvent} from '../tracking/events.ts';
import {awaitsAnswer, isAlive} from '../tracking/machine/run-state.ts';
import type {ProcessReport} from '../tracking/process-report.ts';
import type {Sighting} from './monitor.ts';
import {unknown} from './observer.ts';
import type {Stretch} from './stretches.ts';
import {goesOn, longestGap} from './stretches.ts';

export class ProcessLog {
	/** Those that have begun or grown since they were last kept. */
	readonly unsaved = new Set<Stretch>();
	/** A report has changed since then. */
	hasNews = false;
	/** By agent. */
	readonly unseenEnds = new Map<string, Stretch>();
	/** Each agent's, oldest first. */
	readonly #stretches = new Map<string, Stretch[]>();
	/** The stretches that have not ended. */
	readonly #open = new Set<Stretch>();
	readonly #lookedAt = new Map<string, number>();

	/** The reports, as the tracker takes them. */
	get events(): TrackingEvent[] {
		const ends = [...this.unseenEnds.values()].map((end) => eventOf(end, end.from, end.report));
		return [...this.keptEvents, ...ends].sort((a, b) => a.at - b.at);
	}

	/** Each stretch as its report, and as an `unknown` one where it lapses. */
	get keptEvents(): TrackingEvent[] {
		return [...this.#stretches.values()].flatMap((own) =>
			own.flatMap((stretch, index) => {
				const {from, report} = stretch;
				const next = own[index + 1];
				// The process was there all along, out of sight of the crew-top that missed it.
				if (!isAlive(report) && (next?.report.startedAt ?? endOfTime) < from) return [];
				const lapse = this.#open.has(stretch) ? undefined : lapseOf(stretch, next);
				const seen = eventOf(stretch, from, report);
				return lapse === undefined ? seen : [seen, eventOf(stretch, lapse, unknown)];
			}),
		);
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
		for (const [agent, end] of other.unseenEnds) this.unseenEnds.set(agent, end);
		for (const [agent, time] of other.#lookedAt) this.#lookedAt.set(agent, time);
		for (const stretch of other.#open) this.#open.add(stretch);
		for (const stretch of other.unsaved) this.unsaved.add(stretch);
	}

	isUnseenEnd({session: {agent}, report}: Sighting): boolean {
		const last = this.#stretches.get(agent)?.at(-1);
		return report.status === 'gone' && !(last && this.#open.has(last));
	}

	/** Returns whether the sighting changes `events`. */
	see(sighting: Sighting, now: number): boolean {
		const {session, report, path} = sighting;
		const {agent, lastSign} = session;
		const stretch = {agent, from: now, to: now, path, report};
		const last = this.#stretches.get(agent)?.at(-1);
		const hasLapsed = this.#closeIfStale(last, now);
		const hasGoneOn = this.#dropDisprovedEnd(agent, lastSign);
		const isNews = this.isUnseenEnd(sighting)
			? this.#noteUnseenEnd(stretch, last, lastSign)
			: this.#note(stretch, last);
		this.#lookedAt.set(agent, now);
		this.hasNews ||= isNews;
		return isNews || hasGoneOn || hasLapsed;
	}

	/** A screen hears of each change at once, so what it last saw has held until now. */
	holdUntil(now: number): void {
		for (const each of this.#open) if (this.#isWatched(each.agent, now)) this.#extend(each, now);
	}

	/** This crew-top has been stopped, or its machine has slept. Returns whether the stretch was open. */
	#closeIfStale(last: Stretch | undefined, now: number): boolean {
		if (!last || now - last.to < longestGap) return false;
		return this.#open.delete(last);
	}

	/** Returns whether the agent had an unseen end, and has written since. */
	#dropDisprovedEnd(agent: string, lastSign: number): boolean {
		const isDisproved = lastSign > (this.unseenEnds.get(agent)?.to ?? endOfTime);
		if (isDisproved) this.unseenEnds.delete(agent);
		return isDisproved;
	}

	#note(stretch: Stretch, last: Stretch | undefined): boolean {
		const {agent, from: now, report} = stretch;
		const wasOpen = last !== undefined && this.#open.has(last);
		if (last && goesOn(last, report, now)) {
			this.#extend(last, now);
			this.#open.add(last);
			return !wasOpen;
		}
		if (wasOpen && this.#isWatched(agent, now)) this.#extend(last, now);
		if (wasOpen) this.#open.delete(last);
		if (report.status === 'unknown') return wasOpen;
		getOrCreate(this.#stretches, agent, () => []).push(stretch);
		this.unsaved.add(stretch);
		if (isAlive(report)) this.#open.add(stretch);
		return true;
	}

	#noteUnseenEnd(end: Stretch, last: Stretch | undefined, lastSign: number): boolean {
		const unseen = this.unseenEnds.get(end.agent);
		const latest = unseen && unseen.from >= (last?.from ?? startOfTime) ? unseen : last;
		if (latest?.report.status === 'gone' && lastSign <= latest.to) return false;
		this.unseenEnds.set(end.agent, end);
		return true;
	}

	#isWatched(agent: string, now: number): boolean {
		return now - (this.#lookedAt.get(agent) ?? startOfTime) < longestGap;
	}

	#extend(stretch: Stretch, to: number): void {
		stretch.to = Math.max(stretch.to, to);
		this.unsaved.add(stretch);
	}
}

const eventOf = ({agent, path}: Stretch, at: number, report: ProcessReport): TrackingEvent =>
	processEvent({at, file: {path}, line: 0}, agent, report);

/** When the transcript takes over from a stretch, unless the next stretch does. */
function lapseOf({to, report}: Stretch, next: Stretch | undefined): number | undefined {
	// Any later line overrules such an end by itself.
	if (report.isPresumed) return undefined;
	if (!next || next.from - to >= longestGap) return to + 1;
	const {status, since} = next.report;
	const isSameStatus = status === report.status && since === report.since;
	if (next.from - to <= 1 || isSameStatus) return undefined;
	// A program that is at work again has said when its prompt was answered.
	const wasAnswered = status === 'busy' && awaitsAnswer(report);
	return wasAnswered ? clamp(since ?? to, to + 1, next.from) : to + 1;
}
