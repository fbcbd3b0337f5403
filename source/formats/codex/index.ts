import type {TrackingEvent} from '../../tracking/events.ts';
import {type Format, readSessions} from '../format.ts';
import {createJournal} from '../shared/event-journal.ts';
import {findSubagents, program} from './discovery.ts';
import {rollout} from './rollout.ts';
import {sessionIndex} from './session-index.ts';

export const codex: Format<TrackingEvent> = {
	name: 'codex',
	family: 'sessions',
	kinds: [rollout, sessionIndex],
	program,
	companions: findSubagents,
	createJournal,
	createReader: readSessions,
};
