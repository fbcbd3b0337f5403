// A jump to a host. The far side selects the pane, and the near side shows a window that is attached
// to that tmux over ssh. There is one such window for each host, which tmux options mark.

import type {Host} from '../hosts/host.ts';
import type {FarAnswer} from '../hosts/messages.ts';
import {farPaneOption, interactiveTimeLimit, tmux} from '../processes/tmux.ts';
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

const markedFormat = [
	'#{pane_id}',
	'#{@crew-top-host}',
	'#{@crew-top-session}',
	'#{pane_dead}',
].join('\t');

/** Returns why it failed, if it did. */
export async function showFarPane(host: Host, pane: string): Promise<string | undefined> {
	const {name} = host.setting;
	const listed = await tmux(['list-panes', '-a', '-F', markedFormat], interactiveTimeLimit);
	const {cause, session = '', isAttached} = await host.ask({type: 'select', pane: ownPaneId(pane)});
	if (cause) return cause;

	const rows = listed.output.split('\n').map((line) => line.split('\t'));
	const [markedPane, , shownSession, isDead] = rows.find(([, marked]) => marked === name) ?? [];
	const showsIt = markedPane && isAttached && shownSession === session && isDead === '0';
	const attached = showsIt ? undefined : await attach(name, pane, markedPane);
	if (attached && attached.outcome !== 'done') return failureOf(attached);
	const local = markedPane ?? attached?.output.trim() ?? '';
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

/** Attaches afresh in the pane that was opened before, or else in a new window. For that, the output is its pane. */
async function attach(
	host: string,
	pane: string,
	markedPane: string | undefined,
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
	const place = markedPane
		? ['respawn-pane', '-k', '-t', markedPane]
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
