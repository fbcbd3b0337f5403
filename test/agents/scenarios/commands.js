// Slash commands that leave the session open, in any program.
import {held} from '../model/steps.js';
import {working, yourTurn} from './expectations.js';

export async function slashCommands({program: {screens}, model, check, start}) {
	const session = await start();
	await session.pane.shows(session.finished(await session.ask()));

	await session.send('/model');
	await check.moment('/model is open', session, screens.modelMenu, yourTurn);
	await session.press('Escape');
	await check.moment('/model is closed', session, screens.ready, yourTurn);

	await session.send('/rename stocktake');
	session.givenName = 'stocktake';
	const isRenamed = (screen) => screens.ready.test(screen) && screen.includes('stocktake');
	await check.moment('after /rename', session, isRenamed, yourTurn);

	const {summary} = model;
	model.summary = held();
	await session.send('/compact');
	await check.moment('during /compact', session, screens.compacting, working);
	model.summary.release(summary);
	await check.moment('after /compact', session, screens.compacted, yourTurn);
	await check.jumpTo("by the person's name for it", session, 'stocktake');
}
