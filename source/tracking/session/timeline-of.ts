import {getOrCreate} from '../../store/maps.ts';
import type {Episode, EpisodeLists} from '../../timeline/episode.ts';
import {byTable} from '../../timeline/episode.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import type {TableName} from '../../timeline/vocabulary.ts';
import {branchOf, type Session} from './session.ts';
import type {Subagent} from './subagent.ts';

/** What has been written of a session, together with what each of its agents has due. */
export function timelineOf(
	session: Session,
	subagents: readonly Subagent[],
	ids: readonly string[],
): SessionTimeline {
	const {writer, first} = session;
	const {folder, remote, telemetry, isSynthetic = false, mayLackTokens = false} = first.thread;
	const due = new Map<TableName, Episode[]>();
	for (const agent of [session, ...subagents]) {
		agent.listDue((table, episode) => getOrCreate(due, table, () => []).push(episode));
	}
	return {
		id: session.id,
		ids,
		file: first.file,
		lastLineAt: Math.max(first.at, writer.lastLineAt),
		folder,
		remote,
		isInCheckout: Boolean(folder && (remote ?? branchOf(first.thread))),
		telemetry,
		isSynthetic,
		mayLackTokens,
		recordedFrom: writer.recordedFrom,
		agents: [...writer.agents],
		sprints: [...writer.sprints].map(([id, {start}]) => [id, start]),
		episodes: byTable<EpisodeLists>((name) => {
			const [written, more] = [writer.tables[name].list(), due.get(name)];
			return more ? [...written, ...more].sort((a, b) => a.start - b.start) : written;
		}),
		spawns: subagents.flatMap((subagent) => (subagent.history ? subagent.spawned : [])),
		edits: writer.edits,
		bills: writer.bills,
		plansLeft: writer.plansLeft,
		plansTakenOver: writer.plansTakenOver,
	};
}
