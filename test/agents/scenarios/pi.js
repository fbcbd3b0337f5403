import {clear, exitAndResume, killed, paneClosed} from './endings.js';
import {failedTurn, retries} from './failures.js';
import {twoSessions} from './jumps.js';
import {asksQuestion} from './prompts.js';
import {headless, interrupt, longTurn, plainTurn, queuedPrompt} from './turns.js';

export const scenarios = {
	'long-turn': longTurn,
	'plain-turn': plainTurn,
	question: asksQuestion,
	interrupt,
	'queued-prompt': queuedPrompt,
	retries,
	'failed-turn': failedTurn,
	headless,
	'two-sessions': twoSessions,
	clear,
	'exit-and-resume': exitAndResume,
	'pane-closed': paneClosed,
	killed,
};
