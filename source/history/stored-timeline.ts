// What the history keeps of a session's timeline. schemas/history.schema.json is the contract: a change
// here needs a new version of the format, and a way to read this one.

import {mapEpisodes} from '../crew/passes/sessions.ts';
import type {AgentHistory} from '../timeline/agent-history.ts';
import type {Episode} from '../timeline/episode.ts';
import {emptySeries} from '../timeline/series.ts';
import type {Kept, SessionTimeline} from '../timeline/session-timeline.ts';
import {restartStall, shortestKeptSilence} from '../timeline/stalls.ts';
import type {TableName} from '../timeline/vocabulary.ts';
import {endOfTime} from '../timeline/vocabulary.ts';
import type {PackedTimeline} from './packed-timeline.ts';
import {packTimeline, unpackTimeline} from './packed-timeline.ts';

export type KeptTimeline = SessionTimeline & {readonly kept: Kept};

export type StoredTimeline = PackedTimeline & {readonly kept: Kept};

export function storeTimeline(timeline: KeptTimeline): StoredTimeline {
	const agents = timeline.agents.map(([id, history]) => [id, keptPartOfAgent(history)] as const);
	return {...packTimeline({...mapEpisodes(timeline, keptPartOf), agents}), kept: timeline.kept};
}

export const restoreTimeline = (stored: StoredTimeline): KeptTimeline => ({
	...unpackTimeline(stored),
	kept: stored.kept,
});

/** No todo's text is kept, and no silence that only a flag has made a stall. */
function keptPartOf(episode: Episode, table: TableName): Episode | undefined {
	if (table === 'work') return {...episode, note: {...episode.note, title: undefined}};
	if (table !== 'stalls') return episode;
	const silence = episode as Episode<'stalls'>;
	return restartStall(silence, silence.note?.quietSince ?? silence.start, shortestKeptSilence);
}

/** Its process is left out, so that nobody jumps to a pane that now shows something else. */
function keptPartOfAgent(history: AgentHistory): AgentHistory {
	const {profile} = history;
	// A sub-agent's title is the description in the call that spawned it.
	const values = profile.values.map((each) => (each?.parent ? {...each, title: undefined} : each));
	return {...history, until: endOfTime, profile: {...profile, values}, process: emptySeries()};
}
