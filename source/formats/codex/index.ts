import type {TrackingEvent} from '../../tracking/events.ts';
import {createTracker} from '../../tracking/tracker.ts';
import type {Format} from '../format.ts';
import {createJournal} from '../shared/event-journal.ts';
import {findRollouts, findSubagents} from './discovery.ts';
import {rollout} from './rollout.ts';
import {sessionIndex} from './session-index.ts';

export const codex: Format<TrackingEvent> = {
	name: 'codex',
	family: 'sessions',
	kinds: [rollout, sessionIndex],
	discover: findRollouts,
	companions: findSubagents,
	createJournal,
	createReader: createTracker,
};
