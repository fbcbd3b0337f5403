import type {Format} from '../format.ts';
import {perProject} from '../shared/per-project.ts';
import {eventsLog, sessionLog} from './events.ts';
import {PackedJournal} from './journal.ts';
import {DinoStackReader} from './reader.ts';
import type {DinoStackRow} from './rows.ts';
import {tasksLog} from './tasks.ts';

export const dinostack: Format<DinoStackRow> = {
	name: 'dinostack',
	// DinoStack runs inside Claude Code, whose transcripts tell of the same spawns.
	family: 'sessions',
	kinds: [sessionLog, eventsLog, tasksLog],
	home: {
		folder: '.agentic',
		files: /^(events[^/]*\.jsonl(\.\d+)?|tasks\.jsonl|session-log\/[^/]+\.jsonl)$/,
		folders: /^session-log$/,
		spansWorktrees: true,
	},
	createJournal: (file) => new PackedJournal(file),
	createReader: perProject(
		'dinostack',
		(harness, context) => new DinoStackReader(harness, context),
	),
};
