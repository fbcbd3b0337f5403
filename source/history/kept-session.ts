// A session that is shown from the history alone.

import {mapEpisodes} from '../crew/passes/sessions.ts';
import type {Stretch} from '../processes/stretches.ts';
import {lastSeenIn} from '../processes/stretches.ts';
import {requireHeap} from '../system/heap.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import type {TableName, WaitNote} from '../timeline/vocabulary.ts';
import {endOfTime} from '../timeline/vocabulary.ts';
import {awaitsAnswer} from '../tracking/machine/run-state.ts';
import {endsAfterLastLine} from '../tracking/process-report.ts';
import type {SessionRecord} from './session-records.ts';

export type KeptSession = Pick<SessionRecord, 'session'> & {readonly timeline: SessionTimeline};

export function keptSessionIn(record: SessionRecord | undefined): KeptSession | undefined {
	requireHeap();
	if (!record?.reading) return undefined;
	const {session, stretches, reading} = record;
	const {timeline} = reading;
	return {session, timeline: stretches.length > 0 ? closed(timeline, stretches) : timeline};
}

/** The tables whose episodes end with the process. */
const processTables = new Set<TableName>(['runs', 'pauses', 'calls', 'stalls', 'waits', 'cyber']);

/**
 * Its process may still have been there when it was last read, and nothing can ask that now. So it
 * ends as a session does whose end nobody saw, and a prompt ends where it was last seen.
 */
function closed(timeline: SessionTimeline, stretches: readonly Stretch[]): SessionTimeline {
	const endsAt = Math.max(timeline.lastLineAt + endsAfterLastLine, lastSeenIn(stretches));
	const promptEndsAt = lastSeenIn(stretches.filter(({report}) => awaitsAnswer(report)));
	return mapEpisodes(timeline, (episode, table) => {
		const {start, end, until, note} = episode;
		const isOpen = end > endsAt && until === endOfTime;
		if (!isOpen || !(processTables.has(table) || end === endOfTime)) return episode;
		if (start >= endsAt) return undefined;
		const isPrompt = (note as WaitNote | undefined)?.isReported;
		const outcome = table === 'runs' ? 'end not recorded' : undefined;
		return {...episode, end: isPrompt ? Math.max(start, promptEndsAt) : endsAt, outcome};
	});
}
