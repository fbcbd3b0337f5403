// A session that is shown from the history alone.

import {mapEpisodes} from '../crew/passes/sessions.ts';
import {lastSeenIn} from '../processes/stretches.ts';
import {requireHeap} from '../system/heap.ts';
import type {Episode} from '../timeline/episode.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import {endOfTime} from '../timeline/vocabulary.ts';
import {awaitsAnswer} from '../tracking/machine/run-state.ts';
import type {SessionRecord} from './session-records.ts';

export type KeptSession = Pick<SessionRecord, 'session'> & {readonly timeline: SessionTimeline};

/** Nobody is watching its process any more, so what only that kept open ends where it was last seen. */
export function keptSessionIn(record: SessionRecord | undefined): KeptSession | undefined {
	requireHeap();
	if (!record?.reading) return undefined;
	const {
		session,
		stretches,
		reading: {timeline},
	} = record;
	const isEndless = ({end, until}: Episode): boolean => end === endOfTime && until === endOfTime;
	if (!Object.values(timeline.episodes).some((list) => list.some(isEndless)))
		return {session, timeline};
	const atPrompt = stretches.filter(({report}) => awaitsAnswer(report));
	const ended = mapEpisodes(timeline, (episode, table) => {
		const isPrompt = table === 'waits' && (episode as Episode<'waits'>).note?.isReported;
		const end = Math.max(timeline.lastLineAt, lastSeenIn(isPrompt ? atPrompt : stretches));
		const outcome = table === 'runs' ? 'end not recorded' : undefined;
		return isEndless(episode) ? {...episode, end: Math.max(episode.start, end), outcome} : episode;
	});
	return {session, timeline: ended};
}
