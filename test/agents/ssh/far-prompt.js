// A real Claude Code at a permission prompt on another host: alert, peek, jump and answer.
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {difference} from '../checks/difference.js';
import {screenProblems, statusProblems} from '../checks/outputs.js';
import {partsOfPrompt, sidePanePeek} from '../checks/peek.js';
import {liveSession} from '../crew-top.js';
import {crewTopProcesses} from '../processes.js';
import {claudeCode as program} from '../programs/claude-code.js';
import {Session} from '../session.js';
import {makeProject, startModel} from '../stage.js';
import {Pane, tmux} from '../tmux.js';
import {poll} from '../waiting.js';
import {leftOverProblems, mismatch} from './checks.js';

const {calls, screens, keys} = program;
const stock = 'Seven synthetic teapots';

/** Returns a function that starts Claude Code there, in a new tmux session, and brings it to a prompt. */
async function prepare(host) {
	const folder = makeProject(host.at('shop'));
	fs.writeFileSync(path.join(folder, 'stock.txt'), stock);
	const log = () => {};
	const {model, variables} = await startModel(program, {folder, env: host.env}, log);
	const env = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
	// A login starts the server, so that its panes have the host's environment and processes.
	await host.run(`${env.join(' ')} tmux -f /dev/null new-session -d -s other cat`);
	const socket = await host.run("tmux display-message -p '#{socket_path}'");
	const world = {program, model, folder, log, tmux: (...args) => tmux('-S', socket, ...args)};
	return async (tmuxSession) => {
		const session = await Session.open(world, {tmuxSession});
		const read = {tool: 'Bash', input: {command: 'cat stock.txt'}};
		await session.ask(read, calls.command(`${tmuxSession}.txt`));
		await session.pane.shows(screens.commandPermission);
		return session;
	};
}

/** Checks the alert and each output. Returns the agent's id on this side. */
async function checkNeed({crewTop, check}, session) {
	const seenAt = Date.now();
	await sleep(1000);
	const snapshot = await crewTop.json('snapshot');
	const need = snapshot.needs_you.find(({agent}) => agent.includes(session.id));
	const agent = snapshot.agents.find(({id}) => id === need?.agent);
	if (!agent) throw new Error(`The prompt is no need in ${JSON.stringify(snapshot)}`);
	const wanted = {state: 'waiting', reason: 'permission'};
	const screen = await crewTop.pane.screen();
	const named = new RegExp(`${session.name}@gpu`);
	await check.alert('a far prompt', agent, wanted, seenAt);
	const {input} = crewTop.alerts().at(-1) ?? {};
	check.also('a far prompt', [
		...difference("the agent's host", agent.host, 'gpu'),
		...difference("the need's host", need.host, 'gpu'),
		...difference("the alert's host", input?.host, 'gpu'),
		...difference("the host's state", snapshot.hosts[0].state, 'connected'),
		...mismatch("the alert's summary", input?.summary, named),
		...mismatch('the live screen', screen, named),
		...screenProblems(snapshot, screen),
		...statusProblems(snapshot, (await crewTop.run('status')).stdout),
	]);
	return agent.id;
}

/** `act` should select the far pane, and show it in the one window beside the live screen's. */
async function checkJump({crewTop, check}, label, session, act) {
	await tmux('select-window', '-t', crewTop.pane.id);
	await check.jump(label, session, act);
	const current = () => new Pane(`${liveSession}:`).format('#{pane_id}');
	await poll(async () => (await current()) !== crewTop.pane.id, 3000);
	const pane = new Pane(await current());
	if (pane.id === crewTop.pane.id) throw new Error(`${label}: no local window was selected.`);
	await pane.shows(new RegExp(session.scripts[0].prompt), 5000);
	const panes = await tmux('list-panes', '-a', '-F', '#{pane_id}');
	check.also(label, difference('the list of local panes', panes, `${crewTop.pane.id}\n${pane.id}`));
	return pane;
}

export async function farPrompt(stage) {
	const {network, crewTop, check} = stage;
	const host = await network.start('gpu');
	const crossed = host.tapOutput();
	const toPrompt = await prepare(host);
	crewTop.flags = ['--host', 'gpu'];
	await crewTop.openScreen();
	const session = await toPrompt('first');
	const id = await checkNeed(stage, session);

	const transcripts = await host.run('cat "$CLAUDE_CONFIG_DIR"/projects/*/*.jsonl');
	const secrets = [session.scripts[0].prompt, 'cat stock.txt', stock, 'first.txt'];
	check.also('the bytes that crossed before any peek', [
		...mismatch('what crossed', crossed().toString(), new RegExp(session.id)),
		...secrets.flatMap((text) => mismatch('the transcript', transcripts, new RegExp(text))),
		...secrets.filter((text) => crossed().includes(text)).map((text) => `they hold "${text}"`),
	]);

	const parts = partsOfPrompt(session, 'permission', await session.pane.screen());
	await check.peek('a far prompt', {pane: {id: `gpu:${session.pane.id}`}}, parts, id);
	check.also('p on a far prompt', (await sidePanePeek(crewTop, parts)).problems);

	const pane = await checkJump(stage, 'jump', session, () => crewTop.run('jump'));
	const press = (key) => () => crewTop.pane.press(key);
	const panes = [await checkJump(stage, 'o', session, press('o'))];
	await pane.press(...keys.approve);
	await pane.shows(new RegExp(session.scripts[0].closing));
	await host.run(`test -e '${host.at('shop/first.txt')}'`);

	const second = await toPrompt('second');
	await checkNeed(stage, second);
	panes.push(await checkJump(stage, 'n, to another tmux session', second, press('n')));
	const back = () => crewTop.run('jump', '--agent', id);
	panes.push(await checkJump(stage, 'jump, back to the first', session, back));
	check.also(
		'later jumps',
		panes.flatMap((each) => difference('the local pane', each.id, pane.id)),
	);
	await check.finish();

	await crewTop.quitScreen();
	check.also('after q', await leftOverProblems());

	await crewTop.pane.run([process.execPath, crewTop.binary, ...crewTop.flags]);
	await crewTop.pane.shows(/NEEDS YOU.*@gpu/);
	const both = crewTopProcesses().filter(({command}) => command === 'crew-top');
	check.also('before SIGKILL', difference('the number of crew-tops', both.length, 2));
	const live = both.find(({tty}) => tty);
	process.kill(live.pid, 'SIGKILL');
	check.also('after SIGKILL', await leftOverProblems());
}
