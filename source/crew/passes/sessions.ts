// What the passes share.

import {getOrCreate} from '../../store/maps.ts';
import type {Profile} from '../../timeline/agent-history.ts';
import type {Episode, EpisodeLists} from '../../timeline/episode.ts';
import {byTable} from '../../timeline/episode.ts';
import {Episodes} from '../../timeline/episodes.ts';
import type {TimelineHost} from '../../timeline/host.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {Tables} from '../../timeline/timeline-writer.ts';
import type {Checkout, Sleep, TableName} from '../../timeline/vocabulary.ts';

/** Where a session ran. */
export type Place = {
	/** Its repository's main folder. */
	readonly project: string;
	/** The name of the linked worktree that it lies in, if any. */
	readonly worktree?: string | undefined;
	readonly checkout: () => Checkout;
};

/** All that was tracked on one machine. */
export type MachineTimelines = {
	/** Missing for this machine. */
	readonly host: TimelineHost | undefined;
	/** As `distinctSessions` gives them. */
	readonly sessions: readonly SessionTimeline[];
	readonly harnesses: readonly Timeline[];
	/** Oldest first. */
	readonly sleeps: readonly Sleep[];
	/** It is the same object each time for one session. */
	placeOf(session: SessionTimeline): Place;
	/** Whether the project's logs were written on that machine, as far as can be told. */
	isLocal(project: string): boolean;
};

export type PlacedSession = SessionTimeline & {readonly place: Place};

/** What a pass over several sessions has found, by project. */
export class Additions extends Map<string, Tables> {
	tablesOf({place}: PlacedSession): Tables {
		return getOrCreate(this, place.project, () => byTable<Tables>(() => new Episodes()));
	}
}

/** `change` returns nothing for an episode that is to go. */
export function mapEpisodes<Session extends SessionTimeline>(
	session: Session,
	change: (episode: Episode, table: TableName) => Episode | undefined,
): Session {
	const episodes = byTable<EpisodeLists>((table) =>
		session.episodes[table].flatMap((episode) => change(episode, table) ?? []),
	);
	return {...session, episodes};
}

/** The session without some of its sub-agents. Those below them then belong to the session itself. */
export function withoutAgents<Session extends SessionTimeline>(
	session: Session,
	ids: readonly (string | undefined)[],
): Session {
	const adopt = (profile: Profile | undefined): Profile | undefined =>
		profile?.parent && ids.includes(profile.parent) ? {...profile, parent: session.id} : profile;
	return {
		...mapEpisodes(session, (episode) =>
			ids.includes(episode.subject.agent) ? undefined : episode,
		),
		spawns: session.spawns.filter(({id}) => !ids.includes(id)),
		agents: session.agents
			.filter(([id]) => !ids.includes(id))
			.map(([id, {profile, ...history}]) => [
				id,
				{...history, profile: {...profile, values: profile.values.map(adopt)}},
			]),
	};
}

/** The items of each list in one order of time, each with its list's owner. */
export function inTimeOrder<Owner, Item>(
	owners: readonly Owner[],
	itemsOf: (owner: Owner) => Iterable<Item>,
	timeOf: (item: Item) => number,
): [Item, Owner][] {
	return owners
		.flatMap((owner) => Array.from(itemsOf(owner), (item): [Item, Owner] => [item, owner]))
		.sort(([a], [b]) => timeOf(a) - timeOf(b));
}
