// Checks where a jump leaves tmux.
import {poll} from '../waiting.js';
import {difference} from './difference.js';

/** `act` may return the outcome of a command. `client` is the terminal of an attached tmux client. */
export async function jumpProblems(home, target, act, client) {
	const {tmux} = target;
	const session = await target.format('#{session_id}');
	// Start from another pane and another window, so that doing nothing cannot pass.
	await tmux('select-pane', '-t', `${await target.format('#{window_id}')}.0`);
	await tmux('select-window', '-t', `${session}:^`);
	if (client) await tmux('switch-client', '-c', client, '-t', home.id);

	const outcome = await act();
	if (outcome?.status) return [`jump exits with ${outcome.status}: ${outcome.stderr.trim()}`];

	const selected = () =>
		client
			? tmux('list-clients', '-F', '#{pane_id}')
			: tmux('display-message', '-p', '-t', `${session}:`, '#{pane_id}');
	await poll(async () => (await selected()) === target.id, 2000);
	return difference('the selected pane', await selected(), target.id);
}
