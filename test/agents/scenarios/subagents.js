// A sub-agent that works, asks for permission and finishes, in any program.
import {held} from '../model/steps.js';
import {awaitingPermission, working, yourTurn} from './expectations.js';

/**
 * `stepsAfterSpawn` gives the parent's further steps for the sub-agent's script, and `parentWaits`
 * tests the parent's screen while the sub-agent works.
 */
export async function subagent(stage, {options, stepsAfterSpawn = () => [], parentWaits}) {
	const {program, model, check, start} = stage;
	const {calls, screens, keys} = program;
	const session = await start(options);
	const [first, second] = [held(), held()];
	const child = model.script(first, second);
	const parent = await session.ask(calls.spawn(child.prompt), ...stepsAfterSpawn(child));
	const withChild = (expectation, state) => ({...expectation, subagent: {script: child, state}});
	const waits = (screen) => parentWaits(screen, parent) && !screens.commandPermission.test(screen);

	await session.pane.shows(() => child.agentId);
	await check.moment('the sub-agent works', session, waits, withChild(working, 'working'));
	await check.jumpTo("from a sub-agent to its parent's pane", session, child.agentId);

	first.release(calls.command('counted.txt'));
	const asking = withChild(awaitingPermission(program, 'command'), 'waiting');
	await check.moment('the sub-agent is at a prompt', session, screens.commandPermission, asking);
	await check.jump("to the sub-agent's prompt", session, () => stage.crewTop.run('jump'));
	await session.press(...keys.approve);
	await check.moment('the sub-agent goes on', session, waits, withChild(working, 'working'));

	second.release({text: child.closing});
	const finished = withChild(yourTurn, 'idle');
	await check.moment('the sub-agent has finished', session, session.finished(parent), finished);
}
