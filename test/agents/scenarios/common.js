// The scenarios that are the same in every program. The slowest comes first, to overlap with the rest.
import {allowRule} from './allow-rule.js';
import {slashCommands} from './commands.js';
import {failedTurn, retries, usageLimit} from './failures.js';
import {twoSessions} from './jumps.js';
import {commandPermission, editPermission, promptsInARow, repeatedEdits} from './prompts.js';
import {firstPrompt, headless, interrupt, longTurn, plainTurn, queuedPrompt} from './turns.js';

export const common = {
	'long-turn': longTurn,
	'first-prompt': firstPrompt,
	'plain-turn': plainTurn,
	'command-permission': commandPermission,
	'edit-permission': editPermission,
	'repeated-edits': repeatedEdits,
	'prompts-in-a-row': promptsInARow,
	'allow-rule': allowRule,
	interrupt,
	'queued-prompt': queuedPrompt,
	'slash-commands': slashCommands,
	retries,
	'failed-turn': failedTurn,
	'usage-limit': usageLimit,
	headless,
	'two-sessions': twoSessions,
};
