import {createJournal} from '../../parsing/event-journal.ts';
import {type Format, readSessions} from '../../parsing/format.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import {program} from './discovery.ts';
import {eventLog} from './event-log.ts';

export const copilotCli: Format<TrackingEvent> = {
	name: 'copilot-cli',
	group: 'sessions',
	kinds: [eventLog],
	program,
	createRowStore: createJournal,
	createReader: readSessions,
};
