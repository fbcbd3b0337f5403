import {common} from './common.js';
import {clear, exitAndResume, killed, paneClosed} from './endings.js';
import {yourTurn} from './expectations.js';
import {answered, asksQuestion} from './prompts.js';
import {subagent} from './subagents.js';

async function plan(stage) {
	await answered(stage, await stage.start({args: ['--permission-mode', 'plan']}), {
		label: 'a plan',
		call: {tool: 'ExitPlanMode', input: {}},
		screen: stage.program.screens.plan,
		reason: 'plan',
		keys: ['Enter'],
	});
}

const foregroundSubagent = (stage) =>
	subagent(stage, {
		options: {env: ['CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1']},
		parentWaits: (screen) => stage.program.screens.working.test(screen),
	});

const backgroundSubagent = (stage) =>
	subagent(stage, {parentWaits: (screen, parent) => screen.includes(parent.closing)});

async function backgroundCommand({program: {calls}, check, start}) {
	const session = await start();
	const {tool, input} = calls.slowCommand();
	const script = await session.ask({tool, input: {...input, run_in_background: true}});
	const runsShell = (screen) => screen.includes(script.closing) && /1 shell/.test(screen);
	await check.moment('only a background command runs', session, runsShell, yourTurn);
}

export const scenarios = {
	...common,
	question: asksQuestion,
	plan,
	'foreground-subagent': foregroundSubagent,
	'background-subagent': backgroundSubagent,
	'background-command': backgroundCommand,
	clear,
	'exit-and-resume': exitAndResume,
	'pane-closed': paneClosed,
	killed,
};
