// The sessions that only the history still has, chosen as a search chooses transcripts.

import {familiesOf} from '../../crew/passes/forks.ts';
import type {HistoryStore} from '../../history/history-store.ts';
import type {KeptSession} from '../../history/kept-session.ts';
import {keptSessionIn} from '../../history/kept-session.ts';
import type {SessionIdentity} from '../../history/session-records.ts';
import {keyOf} from '../../history/session-records.ts';
import {isInProject} from '../../parsing/search.ts';
import {getOrCreate} from '../../store/maps.ts';
import {exists, realPathOf} from '../../system/stat.ts';
import {day} from '../../text/duration.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {startOf} from '../../timeline/session-timeline.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {Discovery, Request} from '../finding/discovery.ts';
import type {Places} from '../finding/places.ts';
import {rootsOf} from '../finding/roots.ts';
import type {TranscriptUnit} from '../units/transcript-unit.ts';
import type {CondensedDays} from './condensed-days.ts';

type Found = {readonly files: string; readonly timeline: SessionTimeline | undefined};

export class KeptSessions {
	readonly #store: HistoryStore;
	readonly #request: Request;
	readonly #places: Places;
	readonly #condensed: CondensedDays | undefined;
	/** By key, with the files that each was read from. One that is not wanted has no timeline. */
	#found = new Map<string, Found>();
	#foundFor: Discovery | undefined;

	/** `condensed` is given where only totals are asked for. */
	constructor(
		store: HistoryStore,
		request: Request,
		places: Places,
		condensed: CondensedDays | undefined,
	) {
		this.#store = store;
		this.#request = request;
		this.#places = places;
		this.#condensed = condensed;
	}

	/** Those that the search would have found, beside the units that it did find. */
	find(discovery: Discovery, units: readonly TranscriptUnit[]): SessionTimeline[] {
		// A command that reads once may search again, but only to add harnesses' logs.
		const isCurrent = this.#request.live
			? discovery === this.#foundFor
			: discovery.since === this.#foundFor?.since;
		if (!isCurrent) this.#search(discovery, units);
		this.#foundFor = discovery;
		return [...this.#found.values()].flatMap(({timeline}) => timeline ?? []);
	}

	/** The time of the newest line in any that the search would find if it had no window. */
	newest(discovery: Discovery): number | undefined {
		const isWanted = this.#filterFor(discovery);
		for (const key of this.#keysSince(discovery, startOfTime)) {
			const timeline = this.#read(key, isWanted);
			if (timeline) return timeline.lastLineAt;
		}
		return undefined;
	}

	#search(discovery: Discovery, units: readonly TranscriptUnit[]): void {
		const {formats, extraRoots} = this.#request;
		const roots = formats.flatMap((format) => rootsOf(format, extraRoots));
		const ids = units.flatMap(({keys}) => [...keys]);
		const ownKeys = new Set(ids.flatMap((id) => roots.map((root) => keyOf({root, id}))));
		const tracked = units.flatMap(({timelines}) => timelines);
		const keys = this.#keysSince(discovery, discovery.since).filter((key) => !ownKeys.has(key));
		const isWanted = this.#filterFor(discovery);
		const condensedByKey = this.#readCondensed(keys, discovery.since, tracked);
		const before = this.#found;
		this.#found = new Map();
		for (const key of keys) {
			const files = (this.#store.files.entries.get(key) ?? []).map(({file}) => file).join();
			const [known, condensed] = [before.get(key), condensedByKey.get(key)];
			if (condensed) {
				const {session, timeline} = condensed;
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
		for (const [key, {session, timeline}] of sessions) {
			// The view may begin up to a day after the search does.
			const isInView = startOf(timeline) > since + day && timeline.lastLineAt < Date.now();
			if (!isInView || forks.has(timeline)) sessions.delete(key);
			// The passes need not search its steps for forks again.
			else sessions.set(key, {session, timeline: {...timeline, steps: {ids: [], times: []}}});
		}
		return sessions;
	}

	#read(key: string, isWanted: SessionFilter): SessionTimeline | undefined {
		const record = this.#store.sessions.read(key, ({session, timeline}) =>
			Boolean(session && timeline && isWanted(session, timeline)),
		);
		return keptSessionIn(record)?.timeline;
	}

	#keysSince({projectsSought}: Discovery, since: number): string[] {
		const {sessions, keptFrom} = this.#store;
		if (projectsSought.length === 0) return [];
		const projects = projectsSought.includes(undefined)
			? undefined
			: this.#places.projectsIn(projectsSought.flatMap((trees) => trees ?? []));
		return sessions.keysSince(Math.max(since, keptFrom), projects);
	}

	#filterFor({projectsSought, files}: Discovery): SessionFilter {
		const {formats, extraRoots} = this.#request;
		const realPaths = new Map<string, string>();
		const real = (root: string): string => getOrCreate(realPaths, root, () => realPathOf(root));
		const roots = new Map(formats.map((each) => [each.name, rootsOf(each, extraRoots).map(real)]));
		const withDatabases = formats.filter(({kinds}) =>
			kinds.every(({shape}) => shape === 'database'),
		);
		return ({program, root}, {folder, file, kept}) => {
			if (!roots.get(program)?.includes(real(root))) return false;
			// The environment may choose among several databases, and one that is passed over is not wanted.
			const isInDatabase = withDatabases.some(({name}) => name === program);
			if (isInDatabase && !files.has(file) && exists(file)) return false;
			const project = kept?.repository?.project ?? '';
			return projectsSought.some(
				(trees) => isInProject({roots: trees}, folder) || trees?.includes(project),
			);
		};
	}
}

/** Whether the search would find a session. */
type SessionFilter = (
	session: SessionIdentity,
	timeline: Pick<SessionTimeline, 'folder' | 'kept'> & {readonly file: string},
) => boolean;
