// Kilo CLI has OpenCode's reader, so it plays a few of OpenCode's scenarios, and its own tools.
import fs from 'node:fs';
import path from 'node:path';
import {price, usage} from '../model/anthropic.js';
import {held} from '../model/steps.js';
import {awaitingPermission, waiting, working, yourTurn} from './expectations.js';
import {scenarios as ofOpenCode} from './opencode.js';
import {answered} from './prompts.js';

const dollarsPerCall =
	(usage.input_tokens * price.input + usage.output_tokens * price.output) / 1e6;

/** A suggestion keeps its call open, although the turn is over. */
async function ownTools(stage) {
	const {program, model, check, start} = stage;
	const {calls, screens, keys} = program;
	const session = await start();
	await session.ask(calls.suggestion('The shelves are dusty'));
	await check.moment('a suggestion', session, /The shelves are dusty/, yourTurn);
	await answered(stage, session, {
		label: 'a command for the background',
		call: calls.backgroundCommand('served.txt'),
		screen: screens.commandPermission,
		expected: awaitingPermission(program, 'command'),
		keys: keys.approve,
	});
	await answered(stage, session, {
		label: 'a command that has one of its two permissions',
		call: calls.commandOutside('outside.txt'),
		screen: screens.commandPermission,
		expected: awaitingPermission(program, 'command'),
		keys: keys.approve,
	});
	check.spent({calls: model.turnCalls, dollarsPerCall});
}

async function plan({program: {calls, screens}, folder, check, start}) {
	fs.writeFileSync(path.join(folder, 'plan.md'), 'Dust the shelves.\n');
	const session = await start({args: ['--agent', 'plan']});
	const reply = held();
	const script = await session.ask(calls.plan('plan.md'), reply);
	await check.moment('a plan', session, screens.plan, waiting('plan'));
	// The second choice carries the plan out in the same session.
	await session.press('Down', 'Enter');
	const hasGoneOn = (screen) => screens.working.test(screen) && !screens.plan.test(screen);
	await check.moment('the plan is approved', session, hasGoneOn, working);
	reply.release({text: script.closing});
	await check.moment('the plan is carried out', session, session.finished(script), yourTurn);
}

const shared = [
	'allow-rule',
	'exit-and-resume',
	'command-permission',
	'question',
	'foreground-subagent',
];

export const scenarios = {
	...Object.fromEntries(shared.map((name) => [name, ofOpenCode[name]])),
	'own-tools': ownTools,
	plan,
};
