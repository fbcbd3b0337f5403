// Turns that the person takes back, which the program then deletes from its log. They stay paid for.
// The live screen is quit first, so that only a `status`, as in a tmux bar, ever sees them.
import {price, usage} from '../model/anthropic.js';

const listPrice = (usage.input_tokens * price.input + usage.output_tokens * price.output) / 1e6;

async function turn({crewTop}, session) {
	await session.pane.shows(session.finished(await session.ask()));
	await crewTop.run('status');
}

async function afterTwoTurns(stage) {
	await stage.crewTop.quitScreen();
	const session = await stage.start();
	await turn(stage, session);
	await turn(stage, session);
	return session;
}

/** Both programs put the prompt that was taken back into the input. */
async function clearInput(session, {prompt}) {
	await session.pane.shows((screen) => screen.includes(prompt));
	await session.press('C-u');
	await session.pane.shows((screen) => !screen.includes(prompt));
}

/** OpenCode deletes the undone messages at the next prompt. */
export async function undo(stage) {
	const session = await afterTwoTurns(stage);
	await session.send('/undo');
	await session.pane.shows(/1 message reverted/);
	await clearInput(session, session.scripts.at(-1));
	await turn(stage, session);
	stage.check.spent({calls: stage.model.turnCalls, dollarsPerCall: listPrice});
}

/** Copilot CLI replaces its log with one that ends before the script's prompt. */
async function rewindTo(session, script) {
	await session.send('/rewind');
	await session.pane.shows(/Rewind to a previous point/);
	if (script !== session.scripts.at(-1)) await session.press('Down');
	await session.pane.shows(new RegExp(`❯ +\\d\\. ${script.prompt}`));
	await session.press('Enter');
	await session.pane.shows(/❯ Conversation only/);
	await session.press('Enter');
	await session.pane.shows((screen) => !screen.includes(script.closing));
	await clearInput(session, script);
}

/** The second rewind also cuts out a shutdown, with its totals, and the resume after it. */
export async function rewind(stage, {billedPerCall} = {}) {
	const {program, model, check} = stage;
	model.billedPerCall = billedPerCall;
	const session = await afterTwoTurns(stage);
	await rewindTo(session, session.scripts.at(-1));
	await turn(stage, session);
	await session.exit();
	await session.launch({args: program.resume(session.id)});
	await turn(stage, session);
	await rewindTo(session, session.scripts.at(-2));
	await turn(stage, session);
	await session.exit();
	check.spent({calls: model.turnCalls, dollarsPerCall: billedPerCall ?? listPrice});
}
