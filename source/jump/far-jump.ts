// A jump to a host. The far side selects the pane, and the near side shows a window that is attached
// to that tmux over ssh. There is one such window for each host, which tmux options mark.

import type {Host} from '../hosts/host.ts';
import type {FarAnswer} from '../hosts/messages.ts';
import {farPaneOption, interactiveTimeLimit, tmux} from '../processes/tmux.ts';
import {getOrCreate} from '../store/maps.ts';
import type {ProgramResult} from '../system/run-program.ts';
import {shellWord} from '../text/shell.ts';
import {ownPaneId} from '../timeline/host.ts';
import {activeClient, failureOf, selectPane, showPane} from './tmux-client.ts';

/** Runs on the host. It switches no client there, since that may be a terminal somewhere else. */
export async function selectForFarJump(pane: string): Promise<FarAnswer> {
	const cause = await selectPane(pane);
	if (cause) return {cause};
	const {output} = await tmux(
		['display-message', '-p', '-t', pane, '#{session_id} #{session_attached}'],
		interactiveTimeLimit,
	);
	const [session, clients] = output.trim().split(' ');
	return {session, isAttached: Number(clients) > 0};
}

/** A pane here that an earlier jump attached to a host. `session` is the tmux session there. */
type HostPane = {readonly id: string; readonly session: string; readonly isAlive: boolean};

const hostPaneFormat = '#{@crew-top-host}\t#{pane_id}\t#{@crew-top-session}\t#{pane_dead}';

/** By the host's name. Gives nothing if there is no tmux here. */
export async function listHostPanes(): Promise<Map<string, HostPane> | undefined> {
	const {outcome, output} = await tmux(
		['list-panes', '-a', '-F', hostPaneFormat],
		interactiveTimeLimit,
	);
	if (outcome !== 'done') return undefined;
	const panes = new Map<string, HostPane>();
	for (const line of output.split('\n')) {
		const [host, id = '', session = '', dead] = line.split('\t');
		if (host) getOrCreate(panes, host, () => ({id, session, isAlive: dead === '0'}));
	}
	return panes;
}

/** Returns why it failed, if it did. */
export async function showFarPane(
	host: Host,
	pane: string,
	earlier: HostPane | undefined,
): Promise<string | undefined> {
	const {name} = host.setting;
	const {cause, session = '', isAttached} = await host.ask({type: 'select', pane: ownPaneId(pane)});
	if (cause) return cause;

	const showsIt = earlier?.isAlive && earlier.session === session && isAttached;
	const attached = showsIt ? undefined : await attach(name, pane, earlier?.id);
	if (attached && attached.outcome !== 'done') return failureOf(attached);
	const local = earlier?.id ?? attached?.output.trim() ?? '';
	const options = {
		'@crew-top-host': name,
		'@crew-top-session': session,
		[farPaneOption]: pane,
		// If ssh fails, its last words stay to be read.
		'remain-on-exit': 'failed',
	};
	const marks = Object.entries(options).flatMap((option) => [
		'set-option',
		'-p',
		'-t',
		local,
		...option,
		';',
	]);
	await tmux(marks, interactiveTimeLimit);
	return showPane(local);
}

/** Attaches in the earlier pane, or else in a new window, whose pane's id is then the output. */
async function attach(
	host: string,
	pane: string,
	earlierPane: string | undefined,
): Promise<ProgramResult> {
	// The tmux server may be older than the person's ssh agent.
	const {SSH_AUTH_SOCK: agent} = process.env;
	const ssh = [
		'ssh',
		'-t',
		'-o',
		'RemoteCommand=none',
		host,
		`tmux -u attach -t ${shellWord(ownPaneId(pane))}`,
	];
	const command = [...(agent ? ['-e', `SSH_AUTH_SOCK=${agent}`] : []), ...ssh];
	const session = (await activeClient())?.session;
	const place = earlierPane
		? ['respawn-pane', '-k', '-t', earlierPane]
		: [
				'new-window',
				'-d',
				'-P',
				'-F',
				'#{pane_id}',
				'-n',
				host,
				...(session ? ['-t', `${session}:`] : []),
			];
	return tmux([...place, ...command], interactiveTimeLimit);
}
