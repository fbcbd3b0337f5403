// The sessions that only the history still has, chosen as a search chooses transcripts.

import {mapEpisodes, withoutAgents} from '../../crew/passes/sessions.ts';
import type {History} from '../../history/history.ts';
import type {SessionFile, SessionRecord} from '../../history/session-records.ts';
import {keyOf} from '../../history/session-records.ts';
import {isInProject} from '../../parsing/search.ts';
import {lastSeenIn} from '../../processes/stretches.ts';
import {getOrCreate, groupBy} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import {compareText} from '../../store/order.ts';
import {exists, realPathOf} from '../../system/stat.ts';
import {latestProfile} from '../../timeline/agent-history.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import type {Discovery, Request} from '../finding/discovery.ts';
import {rootsOf} from '../finding/roots.ts';
import type {TranscriptUnit} from '../units/transcript-unit.ts';

export class KeptSessions {
	readonly #history: History;
	readonly #request: Request;
	/** By key, with the files that each was read from. One that is not wanted has no timeline. */
	#read = new Map<string, {files: string; timeline: SessionTimeline | undefined}>();
	#readFor: Discovery | undefined;

	constructor(history: History, request: Request) {
		this.#history = history;
		this.#request = request;
	}

	/** Those that the search would have found. `tracked` are the timelines of the units that it did find. */
	find(
		discovery: Discovery,
		units: readonly TranscriptUnit[],
		tracked: readonly SessionTimeline[],
	): SessionTimeline[] {
		if (discovery !== this.#readFor) this.#readAll(discovery, units);
		const kept = [...this.#read.values()].flatMap(({timeline}) => timeline ?? []);
		return kept.length > 0 ? withoutRepeatedAgents(kept, tracked) : [];
	}

	#readAll(discovery: Discovery, units: readonly TranscriptUnit[]): void {
		const before = this.#read;
		const beingRead = units.flatMap(({keys}) => [...keys]);
		this.#read = new Map();
		this.#readFor = discovery;
		for (const [key, isWanted] of this.#candidates(discovery, discovery.since, beingRead)) {
			const files = (this.#history.folder.entries.get(key) ?? []).map(({file}) => file).join();
			const known = before.get(key);
			const read = (): SessionTimeline | undefined =>
				timelineIn(this.#history.sessions.read(key, isWanted));
			this.#read.set(key, known?.files === files ? known : {files, timeline: read()});
		}
	}

	/** The time of the newest line in any of those that a search for all times would find. */
	newest(discovery: Discovery): number | undefined {
		for (const [key, isWanted] of this.#candidates(discovery, startOfTime, [])) {
			const timeline = this.#history.sessions.read(key, isWanted)?.reading?.timeline;
			if (timeline) return timeline.lastLineAt;
		}
		return undefined;
	}

	/** Newest first, each with a test of its files. */
	#candidates(
		{projectsSought, files}: Discovery,
		since: number,
		exceptIds: readonly string[],
	): [key: string, isWanted: (file: SessionFile) => boolean][] {
		if (projectsSought.length === 0) return [];
		const {formats, extraRoots} = this.#request;
		const roots = new Map(
			formats.map((format) => [format.name, rootsOf(format, extraRoots).map(realPathOf)]),
		);
		const allRoots = [...roots.values()].flat();
		const except = new Set(exceptIds.flatMap((id) => allRoots.map((root) => keyOf({root, id}))));
		const isWanted = ({session, timeline}: SessionFile): boolean => {
			if (!session || !timeline || !roots.get(session.program)?.includes(session.root))
				return false;
			const {folder, file, kept} = timeline;
			// A file that is there and was passed over lies where the search was not to look.
			if (projectsSought.some((trees) => isInProject({roots: trees}, folder)))
				return files.has(file) || !exists(file);
			return projectsSought.some((trees) => trees?.includes(kept.repository?.project ?? ''));
		};
		return this.#history.sessions
			.keysSince(Math.max(since, this.#history.keptFrom))
			.filter((key) => !except.has(key))
			.map((key) => [key, isWanted]);
	}
}

/** Nobody is watching its process any more, so what only that kept open ends where it was last seen. */
function timelineIn(record: SessionRecord | undefined): SessionTimeline | undefined {
	const timeline = record?.reading?.timeline;
	if (!timeline) return undefined;
	const end = Math.max(timeline.lastLineAt, lastSeenIn(record.stretches));
	const isEndless = (episode: Episode): boolean =>
		episode.end === endOfTime && episode.until === endOfTime;
	if (!Object.values(timeline.episodes).some((list) => list.some(isEndless))) return timeline;
	return mapEpisodes(timeline, (episode, table) => {
		const outcome = table === 'runs' ? 'end not recorded' : undefined;
		return isEndless(episode) ? {...episode, end: Math.max(episode.start, end), outcome} : episode;
	});
}

/**
 * A teammate or a sub-agent that is read without its session is kept under its own id, and so is a
 * session that has moved to another. An agent that is in two readings counts in the later one.
 */
function withoutRepeatedAgents(
	kept: readonly SessionTimeline[],
	tracked: readonly SessionTimeline[],
): SessionTimeline[] {
	const all = [...tracked, ...kept];
	const byId = groupBy(all, ({id}) => id);
	const readAt = (session: SessionTimeline): number => session.kept?.readAt ?? endOfTime;
	const repeated = new Map<SessionTimeline, string[]>();
	for (const session of all) {
		for (const other of session.ids.flatMap((id) => byId.get(id) ?? [])) {
			if (other === session) continue;
			const isFirst =
				(readAt(other) - readAt(session) || compareText(other.file.path, session.file.path)) < 0;
			const [earlier, later] = isFirst ? [other, session] : [session, other];
			getOrCreate(repeated, earlier, () => []).push(...agentsInCommon(earlier, later));
		}
	}
	return kept.flatMap((session) => {
		const ids = repeated.get(session);
		if (!ids?.length) return session;
		const rest = without(session, ...ids);
		return rest.agents.length > 0 ? rest : [];
	});
}

function agentsInCommon(earlier: SessionTimeline, later: SessionTimeline): string[] {
	const idsOf = ([id, history]: SessionTimeline['agents'][number]): string[] => [
		id,
		latestProfile(history).session?.id ?? id,
	];
	const known = new Set(later.agents.flatMap(idsOf));
	return earlier.agents
		.filter((agent) => idsOf(agent).some((id) => known.has(id)))
		.map(([id]) => id);
}

const without = memoized((session: SessionTimeline, ...ids: string[]) =>
	withoutAgents(session, ids),
);
