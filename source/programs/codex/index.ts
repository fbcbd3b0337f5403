import {createJournal} from '../../parsing/event-journal.ts';
import {type Format, readSessions} from '../../parsing/format.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import {findCompanions, program} from './discovery.ts';
import {rollout} from './rollout.ts';
import {sessionIndex} from './session-index.ts';

export const codex: Format<TrackingEvent> = {
	name: 'codex',
	group: 'sessions',
	kinds: [rollout, sessionIndex],
	program,
	companions: findCompanions,
	createRowStore: createJournal,
	createReader: readSessions,
};
