// Writes the sessions that are being read to the history, and gives them what it has of them.

import path from 'node:path';
import type {History} from '../../history/history.ts';
import {withLostParts} from '../../history/lost-parts.ts';
import type {KnownFolder} from '../../history/machine-record.ts';
import type {KeptReading, SessionName} from '../../history/session-records.ts';
import {keyOf} from '../../history/session-records.ts';
import type {Stretch} from '../../processes/stretches.ts';
import {longestGap, mergeStretches} from '../../processes/stretches.ts';
import {getOrCreate} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import {compareText} from '../../store/order.ts';
import {createdAt, realPathOf} from '../../system/stat.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import {endsAfterLastLine} from '../../tracking/process-report.ts';
import type {Files} from '../files/files.ts';
import type {Request} from '../finding/discovery.ts';
import {type Places, startOf} from '../finding/places.ts';
import type {TranscriptUnit, UnitHistory} from '../units/transcript-unit.ts';

/** Where a unit's files lie. Only one that a search has found there is kept. */
type Home = Omit<SessionName, 'id'> & {readonly isFound: boolean};

export class Keeper implements UnitHistory {
	readonly history: History;
	/** When the latest look at the files began. */
	readAt = Date.now();
	readonly #files: Files;
	readonly #places: Places;
	readonly #request: Request;
	readonly #realPaths = new Map<string, string>();
	/** The timelines that the history is known to have. */
	readonly #kept = new WeakSet<SessionTimeline>();
	/** For each unit's sessions, by id: an earlier reading that has parts which it lacks, if any does. */
	readonly #earlier = new WeakMap<TranscriptUnit, Map<string, SessionTimeline | null>>();

	constructor(history: History, files: Files, places: Places, request: Request) {
		this.history = history;
		this.#files = files;
		this.#places = places;
		this.#request = request;
	}

	recall(unit: TranscriptUnit): [Stretch[], number] {
		const root = this.#homeOf(unit)?.root;
		const keys = root ? [...unit.keys].map((id) => keyOf({root, id})) : [];
		const stretches = mergeStretches(keys.flatMap((key) => this.history.sessions.stretchesOf(key)));
		// Only a look can end a stretch that is left open.
		return [stretches, this.#request.withProcesses ? Date.now() - longestGap : endOfTime];
	}

	lacks(unit: TranscriptUnit, timeline: SessionTimeline): boolean {
		const session = this.#kept.has(timeline) ? undefined : this.#nameToKeep(unit, timeline);
		if (!session) return false;
		// A timeline that has the session's end is as good as one from before that was known.
		const enough = [stampOf(unit, timeline), unit.stamp + endedMark];
		const isListed = (): boolean =>
			this.history.sessions.stampsOf(keyOf(session)).some((each) => enough.includes(each));
		if (!isListed()) return true;
		// Opening the file shows whether it is damaged.
		if (this.#request.needs !== 'present') this.#earlierReading(unit, timeline);
		return !isListed();
	}

	/** Whether the next crew-top will know what this one sees of the unit's processes. */
	keeps(unit: TranscriptUnit): boolean {
		return unit.timelines.every((timeline) => this.#nameToKeep(unit, timeline));
	}

	/** The unit's timelines, with what their logs have lost. */
	timelinesOf(unit: TranscriptUnit): SessionTimeline[] {
		return unit.timelines.map((timeline) => {
			// Lost money and old sub-agents need nobody now.
			if (this.#request.needs === 'present') return timeline;
			const earlier = this.#earlierReading(unit, timeline);
			return earlier ? completed(timeline, earlier) : timeline;
		});
	}

	/**
	 * Writes what the unit's processes were seen to do and, if asked, its timelines. Returns the
	 * repositories of those timelines.
	 */
	keep(unit: TranscriptUnit, withTimelines: boolean): KnownFolder[] {
		const {processes, tracked} = unit;
		processes.hasNews = false;
		// With no tracker it has only a present from the cache, and the history has the whole already.
		const hasTracker = tracked.length > 0;
		return (hasTracker ? tracked : unit.timelines).flatMap((timeline) => {
			const stretches = [...processes.unsaved].filter(({agent}) => timeline.ids.includes(agent));
			const isNew = withTimelines && hasTracker && this.lacks(unit, timeline);
			const reading = isNew ? this.#readingOf(unit, timeline) : undefined;
			const isWritten =
				(!reading && stretches.length === 0) || this.#write(unit, timeline, stretches, reading);
			if (!isWritten) return [];
			for (const stretch of stretches) processes.unsaved.delete(stretch);
			if (withTimelines) this.#kept.add(timeline);
			const [{folder}, repository] = [timeline, reading?.timeline.kept.repository];
			return folder && repository ? {...repository, folder, lastStart: startOf(timeline)} : [];
		});
	}

	/** Returns false if the write fails. A session that is not to be kept needs none. */
	#write(
		unit: TranscriptUnit,
		timeline: SessionTimeline,
		stretches: readonly Stretch[],
		reading: KeptReading | undefined,
	): boolean {
		const session = this.#nameToKeep(unit, timeline);
		if (!session) return true;
		return this.history.attempt(() => {
			const whole = this.history.sessions.write({session, stretches, reading}, timeline.lastLineAt);
			const kept = whole.reading?.timeline;
			if (kept) this.#earlierOf(unit).set(timeline.id, kept === reading?.timeline ? null : kept);
		});
	}

	#readingOf(unit: TranscriptUnit, timeline: SessionTimeline): KeptReading {
		const kept = {
			readAt: this.readAt,
			repository: this.#places.repositoryOf(timeline),
			fileCreatedAt: createdAt(timeline.file),
		};
		return {timeline: {...timeline, kept}, stamp: stampOf(unit, timeline)};
	}

	#earlierReading(unit: TranscriptUnit, timeline: SessionTimeline): SessionTimeline | null {
		return getOrCreate(
			this.#earlierOf(unit),
			timeline.id,
			() => this.#readEarlier(unit, timeline) ?? null,
		);
	}

	#readEarlier(unit: TranscriptUnit, timeline: SessionTimeline): SessionTimeline | undefined {
		const home = this.#homeOf(unit);
		if (!home?.isFound) return undefined;
		const {stamp} = unit;
		const earlier = this.history.sessions.read(
			keyOf({...home, id: timeline.id}),
			(file, label) => !label.stamp?.startsWith(stamp) || Boolean(file.hasLostParts),
		)?.reading?.timeline;
		return earlier && completed(timeline, earlier) !== timeline ? earlier : undefined;
	}

	#earlierOf(unit: TranscriptUnit): Map<string, SessionTimeline | null> {
		if (!this.#earlier.has(unit)) this.#earlier.set(unit, new Map());
		return this.#earlier.get(unit) as Map<string, SessionTimeline | null>;
	}

	#nameToKeep(unit: TranscriptUnit, {id, lastLineAt}: SessionTimeline): SessionName | undefined {
		const home = this.#homeOf(unit);
		const isKept =
			home?.isFound && lastLineAt >= this.history.keptFrom && this.history.isWritable();
		return isKept ? {id, program: home.program, root: home.root} : undefined;
	}

	/** A session that is in two agents' folders belongs to the first by name. */
	#homeOf({logs}: TranscriptUnit): Home | undefined {
		const homes = [...logs].map(({file: {path: name}, format}) => {
			const found = this.#files.find(path.resolve(name))?.root;
			const root = found ?? format?.program?.rootOf(path.resolve(name));
			if (!root || !format) return undefined;
			const real = getOrCreate(this.#realPaths, root, () => realPathOf(root));
			return {root: real, program: format.name, isFound: found !== undefined};
		});
		const [first] = homes.filter((home) => !!home).sort((a, b) => compareText(a.root, b.root));
		return first && {...first, isFound: homes.every((home) => home?.isFound)};
	}
}

const endedMark = 'end';

/** It also tells whether the timeline has an unseen end, once the time of that can no longer change. */
function stampOf({stamp, processes}: TranscriptUnit, {id, lastLineAt}: SessionTimeline): string {
	const noticedAt = processes.unseenEnds.get(id)?.from ?? startOfTime;
	return noticedAt >= lastLineAt + endsAfterLastLine ? stamp + endedMark : stamp;
}

const completed = memoized(withLostParts<SessionTimeline>);
