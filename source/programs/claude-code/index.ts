import {createJournal} from '../../parsing/event-journal.ts';
import {type Format, readSessions} from '../../parsing/format.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import {findCompanions, program} from './discovery.ts';
import {pidFile} from './pid-file.ts';
import {transcript} from './transcript.ts';

export const claudeCode: Format<TrackingEvent> = {
	name: 'claude-code',
	group: 'sessions',
	kinds: [transcript, pidFile],
	program,
	companions: findCompanions,
	createRowStore: createJournal,
	createReader: readSessions,
};
