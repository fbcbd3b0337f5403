// Each session's files in the history.
//
// A session that may go on has two: a large one with its timeline, and a small one with what its
// processes did, which every command needs and which changes at every look. Once it has come
// to rest they are made one, since a small file takes a whole block of the disk.

import type {Stretch} from '../processes/stretches.ts';
import {lastSeenIn, mergeStretches} from '../processes/stretches.ts';
import {digest} from '../store/digest.ts';
import {greatest} from '../store/numbers.ts';
import {day, minute} from '../text/duration.ts';
import type {Label} from './file-names.ts';
import type {HistoryFolder} from './history-folder.ts';
import {withLostParts} from './lost-parts.ts';
import type {KeptTimeline, StoredTimeline} from './stored-timeline.ts';
import {restoreTimeline, storeTimeline} from './stored-timeline.ts';

/** `root` is the agent's folder. The same id in another folder is another session. */
export type SessionIdentity = {
	readonly id: string;
	readonly program: string;
	readonly root: string;
};

export type SessionFile = {
	readonly session?: SessionIdentity | undefined;
	readonly stretches?: readonly Stretch[] | undefined;
	readonly timeline?: StoredTimeline | undefined;
	/** The timeline has parts that its transcript had lost when it was read. */
	readonly hasLostParts?: boolean | undefined;
};

export type SessionRecord = {
	readonly session: SessionIdentity;
	readonly stretches: readonly Stretch[];
	readonly reading?: KeptReading | undefined;
};

export type KeptReading = {
	readonly timeline: KeptTimeline;
	/** As in a file's label. */
	readonly stamp: string;
	readonly hasLostParts?: boolean | undefined;
};

const restsAfter = 2 * day;

export const keyOf = ({root, id}: Omit<SessionIdentity, 'program'>): string =>
	digest(`${root}\n${id}`).toString(36);

export class SessionRecords {
	readonly #folder: HistoryFolder<SessionFile>;

	constructor(folder: HistoryFolder<SessionFile>) {
		this.#folder = folder;
	}

	/**
	 * The keys of those whose timelines have a line from that time on, newest first. With `projects`,
	 * it leaves out those of other repositories.
	 */
	keysSince(time: number, projects?: readonly string[]): string[] {
		this.#folder.reachBack(time);
		const wanted = projects && new Set([undefined, ...projects.map(codeOfProject)]);
		const files = [...this.#folder.entries.values()]
			.flat()
			.filter(
				({stamp, lastAt, project}) => stamp && lastAt >= time && wanted?.has(project) !== false,
			);
		return [...new Set(files.sort((a, b) => b.lastAt - a.lastAt).map(({key}) => key))];
	}

	stampsOf(key: string): string[] {
		const {entries, unread} = this.#folder;
		return (
			entries.get(key)?.flatMap(({stamp, file}) => (stamp && !unread.has(file) ? stamp : [])) ?? []
		);
	}

	stretchesOf(key: string): Stretch[] {
		const files = this.#folder.read(key, ({hasStretches}) => hasStretches);
		return mergeStretches([...files.values()].flatMap(({stretches = []}) => stretches));
	}

	/** `isWanted` sees each file that has a timeline before that is unpacked, which is most of the work. */
	read(
		key: string,
		isWanted: (file: SessionFile, label: Label) => boolean = () => true,
	): SessionRecord | undefined {
		const files = [...this.#folder.read(key)];
		return merge(
			recordsIn(files.filter(([label, file]) => !file.timeline || isWanted(file, label))),
		);
	}

	/** Adds the news to what is kept, and returns the whole. `lastLineAt` is the session's. */
	write(news: SessionRecord, lastLineAt: number): SessionRecord {
		const isReplaced = ({stamp}: Label): boolean => !stamp || news.reading !== undefined;
		const before = this.#folder.read(keyOf(news.session), isReplaced);
		const record = merge([...recordsIn(before), news]) as SessionRecord;
		this.#add(record, lastLineAt);
		this.#folder.remove(before.keys());
		return record;
	}

	/** Removes the sessions that ended before that time, and joins the files of those at rest. */
	tidy(keptFrom: number): void {
		for (const [key, entries] of [...this.#folder.entries]) {
			const lastAt = greatest(entries.map((entry) => entry.lastAt));
			if (lastAt < keptFrom) this.forget(key);
			else if (entries.length > 1 && entries.some(({stamp}) => stamp) && isAtRest(lastAt))
				this.#join(key, lastAt);
		}
	}

	/** Removes those of its files that can be read. */
	forget(key: string): void {
		this.#folder.remove(this.#folder.read(key).keys());
	}

	#join(key: string, lastAt: number): void {
		const files = this.#folder.read(key);
		if (files.size < 2) return;
		this.#add(merge(recordsIn(files)) as SessionRecord, lastAt);
		this.#folder.remove(files.keys());
	}

	#add({session, stretches, reading}: SessionRecord, lastLineAt: number): void {
		const key = keyOf(session);
		const lastAt = Math.max(lastLineAt, lastSeenIn(stretches));
		const areApart = stretches.length > 0 && !(reading && isAtRest(lastAt));
		if (areApart)
			this.#folder.add({key, lastAt, stamp: undefined, hasStretches: true}, {session, stretches});
		if (!reading) return;
		const {timeline, stamp, hasLostParts} = reading;
		const {repository} = timeline.kept;
		const own = areApart || stretches.length === 0 ? undefined : stretches;
		this.#folder.add(
			{
				key,
				lastAt: timeline.lastLineAt,
				project: repository && codeOfProject(repository.project),
				stamp,
				hasStretches: own !== undefined,
			},
			{session, stretches: own, timeline: storeTimeline(timeline), hasLostParts},
		);
	}
}

/** It is short, so two projects may share one. That costs only the opening of a few more files. */
const codeOfProject = (project: string): string => digest(project).toString(36).slice(-5);

const isAtRest = (lastAt: number): boolean => lastAt < Date.now() - restsAfter;

function recordsIn(files: Iterable<[Label, SessionFile]>): SessionRecord[] {
	return [...files].flatMap(([{stamp = ''}, {session, stretches = [], timeline, hasLostParts}]) => {
		const reading = timeline && {timeline: restoreTimeline(timeline), stamp, hasLostParts};
		return session ? {session, stretches, reading} : [];
	});
}

function merge(records: readonly SessionRecord[]): SessionRecord | undefined {
	const [first] = records;
	if (!first || records.length === 1) return first;
	const readings = records
		.flatMap(({reading}) => reading ?? [])
		.sort((a, b) => a.timeline.kept.readAt - b.timeline.kept.readAt);
	return {
		session: first.session,
		stretches: mergeStretches(records.flatMap(({stretches}) => stretches)),
		reading: readings.length > 0 ? readings.reduce(mergeReadings) : undefined,
	};
}

/** `second` began to read after `first` did. */
function mergeReadings(first: KeptReading, second: KeptReading): KeptReading {
	const [a, b] = [first.timeline, second.timeline];
	// Reading takes time, so of two that began together, the later is the one that got further.
	const hasSameFiles = a.kept.files.every((file) => b.kept.files.includes(file));
	const isOvertaken =
		hasSameFiles && b.kept.readAt - a.kept.readAt < minute && a.lastLineAt > b.lastLineAt;
	const [{timeline: earlier}, later] = isOvertaken ? [second, first] : [first, second];
	const {kept} = later.timeline;
	const timeline = withLostParts(later.timeline, kept.files, earlier);
	if (timeline === later.timeline) return later;
	const files = [...new Set([...earlier.kept.files, ...kept.files])];
	return {...later, timeline: {...timeline, kept: {...kept, files}}, hasLostParts: true};
}
