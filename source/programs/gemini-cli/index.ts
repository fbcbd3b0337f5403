import {createJournal} from '../../parsing/event-journal.ts';
import {type Format, readSessions} from '../../parsing/format.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import {chatDocument, chatLog} from './chat.ts';
import {findSubagents, program} from './discovery.ts';

export const geminiCli: Format<TrackingEvent> = {
	name: 'gemini-cli',
	group: 'sessions',
	kinds: [chatLog, chatDocument],
	program,
	companions: findSubagents,
	createRowStore: createJournal,
	createReader: readSessions,
};
