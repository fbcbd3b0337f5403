// Two sessions in one folder, and every way of jumping to them, in any program.
import pty from '@lydell/node-pty';
import {liveSession} from '../crew-top.js';
import {tmux} from '../tmux.js';
import {poll} from '../waiting.js';
import {atPrompt, atWork} from './endings.js';

async function attachClient() {
	const client = pty.spawn('tmux', ['attach', '-t', liveSession], {
		name: 'xterm-256color',
		cols: 160,
		rows: 51,
	});
	// tmux stops drawing for a terminal that does not read.
	client.onData(() => {});
	const name = await poll(() => tmux('list-clients', '-F', '#{client_name}'), 10_000);
	if (!name) throw new Error('No tmux client attached.');
	return name;
}

export async function twoSessions(stage) {
	const {crewTop, check} = stage;
	const busy = await atWork(stage);
	const asking = await atPrompt(stage, {tmuxSession: 'other'});
	const jump = () => crewTop.run('jump');
	const press =
		(...keys) =>
		() =>
			crewTop.pane.press(...keys);

	await check.jumpTo('to the one at work, with no client', busy);
	await check.jump('to the most urgent, with no client', asking, jump);

	const client = await attachClient();
	await check.jump('to another tmux session, with a client', asking, jump, client);
	await check.jump('n on the live screen', asking, press('n'), client);
	// The most urgent row is the first.
	await check.jump('o on the first row', asking, press('g', 'o'), client);
	await check.jump('o on the second row', busy, press('j', 'o'), client);
}
