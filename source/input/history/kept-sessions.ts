// The sessions that only the history still has, chosen as a search chooses transcripts.

import {familiesOf} from '../../crew/passes/forks.ts';
import type {History} from '../../history/history.ts';
import type {KeptSession} from '../../history/kept-session.ts';
import {keptSessionIn} from '../../history/kept-session.ts';
import type {SessionName} from '../../history/session-records.ts';
import {keyOf} from '../../history/session-records.ts';
import {isInProject} from '../../parsing/search.ts';
import {exists, realPathOf} from '../../system/stat.ts';
import {day} from '../../text/duration.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {Discovery, Request} from '../finding/discovery.ts';
import {startOf} from '../finding/places.ts';
import {rootsOf} from '../finding/roots.ts';
import type {TranscriptUnit} from '../units/transcript-unit.ts';
import type {CondensedDays} from './condensed-days.ts';

type Found = {readonly files: string; readonly timeline: SessionTimeline | undefined};

export class KeptSessions {
	readonly #history: History;
	readonly #request: Request;
	readonly #condensed: CondensedDays | undefined;
	/** By key, with the files that each was read from. One that is not wanted has no timeline. */
	#found = new Map<string, Found>();
	#foundFor: Discovery | undefined;

	/** `condensed` is given where only totals are asked for. */
	constructor(history: History, request: Request, condensed: CondensedDays | undefined) {
		this.#history = history;
		this.#request = request;
		this.#condensed = condensed;
	}

	/** Those that the search would have found. `tracked` are the timelines of the units that it did find. */
	find(
		discovery: Discovery,
		units: readonly TranscriptUnit[],
		tracked: readonly SessionTimeline[],
	): SessionTimeline[] {
		if (discovery !== this.#foundFor) {
			const beingRead = units.flatMap(({keys}) => [...keys]);
			this.#search(discovery, beingRead, tracked);
			this.#foundFor = discovery;
		}
		return [...this.#found.values()].flatMap(({timeline}) => timeline ?? []);
	}

	/** The time of the newest line in any that the search would find if it had no window. */
	newest(discovery: Discovery): number | undefined {
		const isWanted = this.#testFor(discovery);
		for (const key of this.#keysSince(discovery, startOfTime)) {
			const timeline = this.#read(key, isWanted);
			if (timeline) return timeline.lastLineAt;
		}
		return undefined;
	}

	#search(discovery: Discovery, beingRead: string[], tracked: readonly SessionTimeline[]): void {
		const roots = [...this.#roots().values()].flat();
		const ownKeys = new Set(beingRead.flatMap((id) => roots.map((root) => keyOf({root, id}))));
		const keys = this.#keysSince(discovery, discovery.since).filter((key) => !ownKeys.has(key));
		const isWanted = this.#testFor(discovery);
		const brief = this.#readCondensed(keys, discovery.since, tracked);
		const before = this.#found;
		this.#found = new Map();
		for (const key of keys) {
			const files = (this.#history.folder.entries.get(key) ?? []).map(({file}) => file).join();
			const [known, short] = [before.get(key), brief.get(key)];
			if (short) {
				const {session, timeline} = short;
				if (isWanted(session, {...timeline, file: timeline.file.path}))
					this.#found.set(key, {files, timeline});
			} else if (known?.files === files) this.#found.set(key, known);
			else this.#found.set(key, {files, timeline: this.#read(key, isWanted)});
		}
	}

	/** Those of the sessions whose totals are the same when they are condensed. */
	#readCondensed(
		keys: readonly string[],
		since: number,
		tracked: readonly SessionTimeline[],
	): Map<string, KeptSession> {
		const sessions = this.#condensed?.read(keys) ?? new Map<string, KeptSession>();
		if (sessions.size === 0) return sessions;
		const timelines = [...sessions.values()].map(({timeline}) => timeline);
		const forks = new Set([...familiesOf([...tracked, ...timelines])].flat());
		for (const [key, {timeline}] of sessions) {
			// The view may begin up to a day after the search does.
			const isInView = startOf(timeline) > since + day && timeline.lastLineAt < Date.now();
			if (!isInView || forks.has(timeline)) sessions.delete(key);
		}
		return sessions;
	}

	#read(key: string, isWanted: Test): SessionTimeline | undefined {
		const record = this.#history.sessions.read(key, ({session, timeline}) =>
			Boolean(session && timeline && isWanted(session, timeline)),
		);
		return keptSessionIn(record)?.timeline;
	}

	#keysSince({projectsSought}: Discovery, since: number): string[] {
		const {sessions, keptFrom} = this.#history;
		return projectsSought.length === 0 ? [] : sessions.keysSince(Math.max(since, keptFrom));
	}

	/** The real paths of the folders that are searched, by program. */
	#roots(): Map<string, string[]> {
		const {formats, extraRoots} = this.#request;
		return new Map(formats.map((each) => [each.name, rootsOf(each, extraRoots).map(realPathOf)]));
	}

	#testFor({projectsSought, files}: Discovery): Test {
		const roots = this.#roots();
		return ({program, root}, {folder, file, kept}) => {
			if (!roots.get(program)?.includes(root)) return false;
			// A file that is there and was passed over lies where the search was not to look.
			if (projectsSought.some((trees) => isInProject({roots: trees}, folder)))
				return files.has(file) || !exists(file);
			return projectsSought.some((trees) => trees?.includes(kept?.repository?.project ?? ''));
		};
	}
}

/** Whether the search would find a session. */
type Test = (
	session: SessionName,
	timeline: Pick<SessionTimeline, 'folder' | 'kept'> & {readonly file: string},
) => boolean;
