import {createJournal} from '../../parsing/event-journal.ts';
import {type Format, readSessions} from '../../parsing/format.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import {sessionDatabase} from './database.ts';
import {program} from './discovery.ts';

export const opencode: Format<TrackingEvent> = {
	name: 'opencode',
	group: 'sessions',
	kinds: [sessionDatabase],
	program,
	createRowStore: createJournal,
	createReader: readSessions,
};
