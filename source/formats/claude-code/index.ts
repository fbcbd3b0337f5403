import type {TrackingEvent} from '../../tracking/events.ts';
import {type Format, readSessions} from '../format.ts';
import {createJournal} from '../shared/event-journal.ts';
import {findCompanions, program} from './discovery.ts';
import {pidFile} from './pid-file.ts';
import {transcript} from './transcript.ts';

export const claudeCode: Format<TrackingEvent> = {
	name: 'claude-code',
	family: 'sessions',
	kinds: [transcript, pidFile],
	program,
	companions: findCompanions,
	createJournal,
	createReader: readSessions,
};
