import {createJournal} from '../../parsing/event-journal.ts';
import {type Format, readSessions} from '../../parsing/format.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import {findSubagents, program} from './discovery.ts';
import {session} from './session.ts';

export const pi: Format<TrackingEvent> = {
	name: 'pi',
	group: 'sessions',
	kinds: [session],
	program,
	companions: findSubagents,
	createRowStore: createJournal,
	createReader: readSessions,
};
