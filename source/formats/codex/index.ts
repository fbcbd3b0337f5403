import type {Format} from '../format.ts';
import {createJournal} from '../sessions/journal.ts';
import {createReader} from '../sessions/reader.ts';
import type {Step} from '../sessions/steps.ts';
import {findRollouts, findSubagents} from './discovery.ts';
import {rollout} from './rollout.ts';

export const codex: Format<Step> = {
	name: 'codex',
	family: 'sessions',
	kinds: [rollout],
	discover: findRollouts,
	companions: findSubagents,
	createJournal,
	createReader,
};
