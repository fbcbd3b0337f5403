import {createJournal} from '../../parsing/event-journal.ts';
import {type Format, readSessions} from '../../parsing/format.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import {findTodos, program} from './discovery.ts';
import {eventLog} from './event-log.ts';
import {todoDatabase} from './todos.ts';

export const copilotCli: Format<TrackingEvent> = {
	name: 'copilot-cli',
	group: 'sessions',
	kinds: [eventLog, todoDatabase],
	program,
	companions: findTodos,
	createRowStore: createJournal,
	createReader: readSessions,
};
