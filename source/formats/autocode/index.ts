import type {Format} from '../format.ts';
import {activityLog} from './activity.ts';
import {eventsLog} from './events.ts';
import {AutocodeReader} from './reader.ts';
import type {AutocodeRow} from './rows.ts';
import {stateFile} from './state.ts';

export const autocode: Format<AutocodeRow> = {
	name: 'autocode',
	kinds: [eventsLog, activityLog, stateFile],
	// A worktree is a whole checkout, of which only the way to its runs is entered.
	home: {
		folder: '.autocode',
		files: /(^|\/)runs\/[^/]+\/(state\.json|activity\.jsonl(\.\d+)?)$/,
		folders:
			/^(worktrees(\/[^/]+(\/\.autocode)?)?|(worktrees\/[^/]+\/(\.autocode\/)?)?runs(\/[^/]+)?)$/,
	},
	createReader: (context) => new AutocodeReader(context),
};
