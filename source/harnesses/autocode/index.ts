import type {Format} from '../../parsing/format.ts';
import {untitledIfAsked} from '../untitled.ts';
import {activityLog} from './activity.ts';
import {eventsLog} from './events.ts';
import {slugOf} from './names.ts';
import {AutocodeReader} from './reader.ts';
import type {AutocodeRow} from './rows.ts';
import {stateFile} from './state.ts';

export {slugOf} from './names.ts';

// A worktree or a Builder's folder is a whole checkout, of which only the way to its runs is entered.
const runs = 'runs(/[^/]+)?';
const worktrees = 'worktrees(/[^/]+(/\\.autocode)?)?';
const builders = `builders(/[^/]+(/[^/]+(/\\.autocode(/${runs})?)?)?)?`;

export const autocode: Format<AutocodeRow> = {
	name: 'autocode',
	kinds: [eventsLog, activityLog, stateFile],
	home: {
		folder: '.autocode',
		files: /(^|\/)runs\/[^/]+\/(state\.json|activity\.jsonl(\.\d+)?)$/,
		folders: new RegExp(`^(${worktrees}|(worktrees/[^/]+/(\\.autocode/)?)?(${runs}|${builders}))$`),
	},
	// Printed events name no run, and may lie anywhere.
	spansProjects: true,
	createReader: untitledIfAsked(
		(_, context) => new AutocodeReader(context),
		(row) => slugOf(row.run),
	),
};
