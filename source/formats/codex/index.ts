import {createJournal} from '../../parsing/event-journal.ts';
import {type Format, readSessions} from '../../parsing/format.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import {findSubagents, program} from './discovery.ts';
import {rollout} from './rollout.ts';
import {sessionIndex} from './session-index.ts';

export const codex: Format<TrackingEvent> = {
	name: 'codex',
	group: 'sessions',
	kinds: [rollout, sessionIndex],
	program,
	companions: findSubagents,
	createRowStore: createJournal,
	createReader: readSessions,
};
