import {price, usage} from '../model/anthropic.js';
import {held} from '../model/steps.js';
import {useSettings} from '../programs/qwen-code.js';
import {allowRule} from './allow-rule.js';
import {afterOneTurn, clear, exitAndResume, killed, paneClosed} from './endings.js';
import {idle, working, yourTurn} from './expectations.js';
import {failedTurn} from './failures.js';
import {twoSessions} from './jumps.js';
import {answered, asksQuestion, commandPermission} from './prompts.js';
import {subagent} from './subagents.js';
import {firstPrompt, headless, interrupt} from './turns.js';

const listPrice = (usage.input_tokens * price.input + usage.output_tokens * price.output) / 1e6;

async function plan(stage) {
	await answered(stage, await stage.start({args: ['--approval-mode', 'plan']}), {
		label: 'a plan',
		call: {tool: 'exit_plan_mode', input: {plan: 'Tidy the top shelf'}},
		screen: stage.program.screens.plan,
		reason: 'plan',
		keys: ['Enter'],
	});
}

/** A sub-agent in the background cannot ask for permission. Its report starts a turn. */
async function backgroundSubagent({program: {calls, screens}, model, check, start}) {
	const session = await start();
	const [report, answer] = [held(), held()];
	const child = model.script(report);
	const parent = await session.ask(calls.spawn(child.prompt, true));
	const withChild = (expectation, state) => ({...expectation, subagent: {script: child, state}});
	await session.pane.shows(() => child.agentId);
	const waits = session.finished(parent);
	await check.moment('the sub-agent works', session, waits, withChild(working, 'working'));
	parent.steps[1] = answer;
	report.release({text: child.closing});
	await check.moment('its report is read', session, screens.working, withChild(working, 'idle'));
	answer.release({text: 'The stock is counted.'});
	await check.moment('both have finished', session, /is counted/, withChild(yourTurn, 'idle'));
	check.spent({calls: model.turnCalls, dollarsPerCall: listPrice});
}

/** Every attempt is logged as an error, and none of them is an alarm while it tries again. */
async function retries({program: {screens}, check, start}) {
	const session = await start();
	const recovery = held();
	let attempts = 0;
	// Its client library makes three attempts before Qwen Code hears of the first failure.
	const script = await session.ask(() => (++attempts > 3 ? recovery() : {error: 'overloaded'}));
	await session.pane.shows(() => attempts > 3);
	await check.moment('it is retrying', session, screens.working, working);
	recovery.release({text: script.closing});
	await check.moment('a retry has succeeded', session, session.finished(script), yourTurn);
}

/** It makes up a title only if it has a fast model. */
async function names(stage) {
	const {program, check} = stage;
	useSettings({fastModel: program.model});
	const session = await afterOneTurn(stage);
	check.also('a title was asked for', session.scripts[0].title ? [] : ['it asked for no title']);
	await session.send('/rename stocktake');
	session.givenName = 'stocktake';
	await check.moment('after /rename', session, /renamed to/, yourTurn);
	await check.jumpTo("by the person's name for it", session, 'stocktake');
}

/** The title is then the same at work as at rest. */
async function noStatusInTitle({program: {screens}, check, start}) {
	useSettings({ui: {showStatusInTitle: false}});
	const session = await start();
	const reply = held();
	const script = await session.ask(reply);
	await check.moment('the model is thinking', session, screens.working, {...working, after: 3000});
	reply.release({text: script.closing});
	await check.moment('the turn has finished', session, session.finished(script), yourTurn);
}

/** The fork's file repeats the calls of the original, and of its sub-agent. */
async function fork({program, model, check, start}) {
	const original = await start();
	const first = await original.ask(program.calls.spawn(model.script().prompt));
	await original.pane.shows(original.finished(first));
	await original.exit();
	check.assume(original, idle);
	const copy = await start({args: [...program.resume(original.id), '--fork-session']});
	const script = await copy.ask();
	await check.moment('a turn in the fork', copy, copy.finished(script), yourTurn);
	await check.jumpTo('to the fork', copy);
	check.spent({calls: model.turnCalls, dollarsPerCall: listPrice});
}

async function resume(stage) {
	await exitAndResume(stage);
	stage.check.spent({calls: stage.model.turnCalls, dollarsPerCall: listPrice});
}

export const scenarios = {
	killed,
	'pane-closed': paneClosed,
	'first-prompt': firstPrompt,
	'command-permission': commandPermission,
	'allow-rule': allowRule,
	question: asksQuestion,
	plan,
	'foreground-subagent': (stage) =>
		subagent(stage, {parentWaits: (screen) => stage.program.screens.working.test(screen)}),
	'background-subagent': backgroundSubagent,
	// Esc before any reply puts the prompt back into the input, and leaves no line.
	interrupt,
	retries,
	'failed-turn': failedTurn,
	names,
	'no-status-in-title': noStatusInTitle,
	headless,
	'two-sessions': twoSessions,
	clear,
	'exit-and-resume': resume,
	fork,
};
