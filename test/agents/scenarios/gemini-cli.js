import {allowRule} from './allow-rule.js';
import {failedTurn} from './failures.js';
import {twoSessions} from './jumps.js';
import {asksQuestion, commandPermission, editPermission, promptsInARow} from './prompts.js';
import {subagent} from './subagents.js';
import {firstPrompt, interrupt, longTurn, plainTurn, queuedPrompt} from './turns.js';
import {unrecordedEndings} from './unrecorded-endings.js';

export const scenarios = {
	'long-turn': longTurn,
	'first-prompt': firstPrompt,
	'plain-turn': plainTurn,
	'command-permission': commandPermission,
	'edit-permission': editPermission,
	'prompts-in-a-row': promptsInARow,
	'allow-rule': allowRule,
	question: asksQuestion,
	'foreground-subagent': (stage) =>
		subagent(stage, {parentWaits: (screen) => stage.program.screens.working.test(screen)}),
	interrupt,
	'queued-prompt': queuedPrompt,
	'failed-turn': failedTurn,
	'two-sessions': twoSessions,
	...unrecordedEndings,
};
