import type {Format} from '../format.ts';
import {createJournal} from '../sessions/journal.ts';
import {createReader} from '../sessions/reader.ts';
import type {Step} from '../sessions/steps.ts';
import {findCompanions, findTranscripts} from './discovery.ts';
import {pidFile} from './pid-file.ts';
import {transcript} from './transcript.ts';

export const claudeCode: Format<Step> = {
	name: 'claude-code',
	family: 'sessions',
	kinds: [transcript, pidFile],
	discover: findTranscripts,
	companions: findCompanions,
	createJournal,
	createReader,
};
