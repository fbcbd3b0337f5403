import {held} from '../model/steps.js';
import {afterOneTurn} from './endings.js';
import {waiting, working, yourTurn} from './expectations.js';
import {retries} from './failures.js';
import {scenarios as ofGeminiCli} from './gemini-cli.js';
import {question} from './prompts.js';
import {areClosed} from './unrecorded-endings.js';

/** A session goes on when the person turns to another one in the same pane. */
async function hiddenSession({program: {calls, screens}, check, start}) {
	const hidden = await start();
	const reply = held();
	await hidden.ask(reply);
	await check.moment('at work', hidden, screens.working, working);
	const shown = await hidden.clear();
	const script = await shown.ask();
	await check.moment('a turn in another session', shown, shown.finished(script), yourTurn);
	reply.release(calls.question(...question));
	// No screen shows this moment, so its time includes what OpenCode takes to get there.
	const asking = waiting('question', {after: 2000, alertWithin: 2000});
	await check.moment('the hidden session asks', hidden, undefined, asking);
	await check.jumpTo('to the hidden session', hidden);
}

async function compaction(stage) {
	const {program, model, check} = stage;
	const session = await afterOneTurn(stage);
	model.summary = held();
	await session.send('/compact');
	await check.moment('during /compact', session, program.screens.working, working);
	model.summary.release({text: '## Objective\nThe shop is being tidied.'});
	// A turn may go on after a summary, so crew-top waits two seconds before it calls it finished.
	await check.moment('after /compact', session, program.screens.compacted, {
		...yourTurn,
		after: 2000,
	});
}

/** OpenCode plays all that Gemini CLI does, and three more. */
export const scenarios = {...ofGeminiCli, retries, 'hidden-session': hiddenSession, compaction};

/** By default 2.x runs its sessions in a service, which outlives the pane. */
async function backgroundService(stage) {
	const session = await afterOneTurn(stage, {usualArgs: []});
	await stage.check.jumpTo('to a session of the service', session);
	await session.closePane();
	await areClosed(stage, 'the pane is closed', session);
}

export const scenariosOfVersion2 = {...scenarios, 'background-service': backgroundService};
