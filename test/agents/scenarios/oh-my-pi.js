import {price, usage} from '../model/anthropic.js';
import {held} from '../model/steps.js';
import {afterOneTurn, exitAndResume} from './endings.js';
import {unprompted, waiting, working, yourTurn} from './expectations.js';
import {failedTurn} from './failures.js';
import {asksQuestion, commandPermission} from './prompts.js';
import {plainTurn} from './turns.js';

/** The name is written over the file's first line, and the sub-agent's tokens are in a file of its own. */
async function nameAndSubagent(stage) {
	const {program, model, check} = stage;
	const session = await afterOneTurn(stage);
	session.givenName = 'Shelves';
	await session.send('/rename Shelves');
	await check.moment('renamed', session, /Session renamed/, yourTurn);

	const reply = held();
	const child = model.script(reply);
	const parent = await session.ask(program.calls.spawn(child.prompt));
	const withChild = (expectation, state) => ({...expectation, subagent: {script: child, state}});
	await session.pane.shows(() => child.agentId);
	await check.moment('the sub-agent works', session, /Subagents/, withChild(working, 'working'));
	await check.jumpTo("from a sub-agent to its parent's pane", session, child.agentId);
	reply.release({tool: 'yield', input: {data: 'Counted.'}});
	const finished = withChild(yourTurn, 'idle');
	await check.moment('the sub-agent has finished', session, session.finished(parent), finished);
	const dollarsPerCall =
		(usage.input_tokens * price.input + usage.output_tokens * price.output) / 1e6;
	check.spent({calls: model.turnCalls, dollarsPerCall});
}

/** The pane's title asks for attention until the command has ended. */
async function approvedCommand({program: {calls, screens, keys}, check, start}) {
	const session = await start();
	await session.ask(calls.slowCommand());
	await check.moment('a prompt', session, screens.commandPermission, waiting('permission'));
	await session.press(...keys.approve);
	const isRunning = (screen) => !screens.commandPermission.test(screen);
	await check.moment('the command runs', session, isRunning, {...working, after: 3500});
}

export const scenarios = {
	'name-and-subagent': nameAndSubagent,
	// A session has no file until its first reply has ended.
	'plain-turn': (stage) => plainTurn({...stage, start: () => afterOneTurn(stage)}),
	'command-permission': commandPermission,
	'approved-command': approvedCommand,
	question: asksQuestion,
	'failed-turn': failedTurn,
	'exit-and-resume': (stage) =>
		exitAndResume(stage, {resumed: {...yourTurn, within: unprompted.within}}),
};
