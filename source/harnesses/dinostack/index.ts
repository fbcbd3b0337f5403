import type {Format} from '../../parsing/format.ts';
import {untitledIfAsked} from '../untitled.ts';
import {eventsLog, sessionLog} from './events.ts';
import {PackedJournal} from './journal.ts';
import {DinoStackReader} from './reader.ts';
import type {DinoStackRow} from './rows.ts';
import {tasksLog} from './tasks.ts';

export const dinostack: Format<DinoStackRow> = {
	name: 'dinostack',
	kinds: [sessionLog, eventsLog, tasksLog],
	home: {
		folder: '.agentic',
		files: /^(events[^/]*\.jsonl(\.\d+)?|tasks\.jsonl|session-log\/[^/]+\.jsonl)$/,
		folders: /^session-log$/,
		spansWorktrees: true,
	},
	createRowStore: (file) => new PackedJournal(file),
	createReader: untitledIfAsked((harness, context) => new DinoStackReader(harness, context)),
};
