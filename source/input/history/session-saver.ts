// Writes the sessions that are being read to the history.

import type {HistoryStore} from '../../history/history-store.ts';
import type {KnownFolder} from '../../history/machine-record.ts';
import type {KeptReading, SessionIdentity, SessionRecord} from '../../history/session-records.ts';
import {keyOf} from '../../history/session-records.ts';
import {createdAt} from '../../system/stat.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {startOf} from '../../timeline/session-timeline.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import {endsAfterLastLine} from '../../tracking/process-report.ts';
import type {Files} from '../files/files.ts';
import type {Places} from '../finding/places.ts';
import type {TranscriptUnit} from '../units/transcript-unit.ts';
import {agentFolderOf} from './agent-folder.ts';
import type {Recollection} from './recollection.ts';

export class SessionSaver {
	/** When the latest look at the files began. */
	readAt = Date.now();
	readonly #store: HistoryStore;
	readonly #files: Files;
	readonly #places: Places;
	readonly #recollection: Recollection;
	/** The timelines that need no more saving. */
	readonly #saved = new WeakSet<SessionTimeline>();

	constructor(store: HistoryStore, files: Files, places: Places, recollection: Recollection) {
		this.#store = store;
		this.#files = files;
		this.#places = places;
		this.#recollection = recollection;
	}

	/** Whether the next crew-top will know what this one sees of the unit's processes. */
	isRecording(unit: TranscriptUnit): boolean {
		return unit.timelines.every((timeline) => this.#identityIfKept(unit, timeline));
	}

	needsSaving(unit: TranscriptUnit, timeline: SessionTimeline): boolean {
		const session = this.#saved.has(timeline) ? undefined : this.#identityIfKept(unit, timeline);
		if (!session) return false;
		const key = keyOf(session);
		// This opens the session's files. One that turns out to be damaged is left out below.
		if (this.#store.sessions.stampsOf(key).length > 0) this.#recollection.complete(unit, timeline);
		// A timeline that has the session's end is as good as one from before that was known.
		const enough = [stampOf(unit, timeline), unit.stamp + endedMark];
		return !this.#store.sessions.stampsOf(key).some((each) => enough.includes(each));
	}

	/**
	 * Writes what the unit's processes were seen to do and, if asked, its timelines. Returns the
	 * repositories of those timelines.
	 */
	save(unit: TranscriptUnit, withTimelines: boolean): KnownFolder[] {
		const {processes, tracked} = unit;
		processes.hasNews = false;
		// With no tracker it has only a present from the cache, and the history has the whole already.
		const hasTracker = tracked.length > 0;
		return (hasTracker ? tracked : unit.timelines).flatMap((timeline) => {
			const stretches = [...processes.unsaved].filter(({agent}) => timeline.ids.includes(agent));
			const isNew = withTimelines && hasTracker && this.needsSaving(unit, timeline);
			const reading = isNew ? this.#readingOf(unit, timeline) : undefined;
			const hasNews = reading !== undefined || stretches.length > 0;
			if (hasNews && !this.#write(unit, timeline, {stretches, reading})) return [];
			for (const stretch of stretches) processes.unsaved.delete(stretch);
			if (withTimelines) this.#saved.add(timeline);
			const [{folder}, repository] = [timeline, reading?.timeline.kept.repository];
			return folder && repository ? {...repository, folder, lastStart: startOf(timeline)} : [];
		});
	}

	/** Returns false if the write fails. A session that is not to be kept needs none. */
	#write(
		unit: TranscriptUnit,
		timeline: SessionTimeline,
		news: Omit<SessionRecord, 'session'>,
	): boolean {
		const session = this.#identityIfKept(unit, timeline);
		if (!session) return true;
		return this.#store.attempt(() => {
			const {reading} = this.#store.sessions.write({...news, session}, timeline.lastLineAt);
			const isSame = reading === news.reading;
			if (reading) this.#recollection.update(unit, timeline.id, isSame ? null : reading.timeline);
		});
	}

	#readingOf(unit: TranscriptUnit, timeline: SessionTimeline): KeptReading {
		const kept = {
			readAt: this.readAt,
			files: unit.files,
			repository: this.#places.repositoryOf(timeline),
			fileCreatedAt: createdAt(timeline.file),
		};
		return {timeline: {...timeline, kept}, stamp: stampOf(unit, timeline)};
	}

	#identityIfKept(
		unit: TranscriptUnit,
		{id, lastLineAt}: SessionTimeline,
	): SessionIdentity | undefined {
		const folder = agentFolderOf(unit, this.#files);
		const isKept =
			folder?.isFound && lastLineAt >= this.#store.keptFrom && this.#store.isWritable();
		return isKept ? {id, program: folder.program, root: folder.root} : undefined;
	}
}

const endedMark = 'end';

/** Adds the mark once the process has been gone for long enough that the session's end is final. */
function stampOf({stamp, processes}: TranscriptUnit, {id, lastLineAt}: SessionTimeline): string {
	const noticedAt = processes.unseenEnds.get(id)?.from ?? startOfTime;
	return noticedAt >= lastLineAt + endsAfterLastLine ? stamp + endedMark : stamp;
}
