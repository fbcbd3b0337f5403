// Acts on tmux for the person. It needs no TMUX_PANE, which a key binding and a popup do not have.

import type {Client} from '../processes/tmux.ts';
import {
	farPaneOption,
	interactiveTimeLimit,
	listClients,
	type Pane,
	tmux,
} from '../processes/tmux.ts';
import type {ProgramResult} from '../system/run-program.ts';
import {plainText} from '../text/plain.ts';

/** The client on which a key was last pressed, if any is attached. */
export async function activeClient(): Promise<Client | undefined> {
	// The session that crew-top runs in breaks a tie.
	const isOwn = ({session}: Client): number =>
		Number(session === `$${process.env.TMUX?.split(',').at(-1)}`);
	const clients = await listClients(interactiveTimeLimit);
	return clients.sort((a, b) => b.lastKeyAt - a.lastKeyAt || isOwn(b) - isOwn(a))[0];
}

/** The pane that the person is in. With no client, it is the one that tmux takes to be current. */
export async function currentPane(): Promise<string> {
	const client = await activeClient();
	return (
		client?.farPane ??
		client?.pane ??
		(
			await tmux(
				['display-message', '-p', `#{?${farPaneOption},#{${farPaneOption}},#{pane_id}}`],
				interactiveTimeLimit,
			)
		).output.trim()
	);
}

/** Makes it the active pane of its session. Returns why it failed, if it did. */
export async function selectPane(pane: string): Promise<string | undefined> {
	const select = ['select-window', '-t', pane, ';', 'select-pane', '-t', pane];
	return failureOf(await tmux(select, interactiveTimeLimit));
}

/** Also switches the person's client to that session. Returns why it failed, if it did. */
export async function showPane(pane: string): Promise<string | undefined> {
	const failure = await selectPane(pane);
	if (failure) return failure;
	const result = await onClient('switch-client', ['-t', pane]);
	return result && failureOf(result);
}

/** If crew-top runs in the popup, this ends it. */
export async function closePopup(): Promise<void> {
	await onClient('display-popup', ['-C']);
}

/** Shows text in the status line until the next key. Returns whether it could. */
export async function showMessage(text: string): Promise<boolean> {
	// A message also passes through strftime.
	const message = literal(text).replaceAll('%', '%%');
	// Up to tmux 3.3, display-message takes no client, and picks the active one by itself.
	const result =
		(await activeClient()) &&
		(await tmux(['display-message', '-d', '0', message], interactiveTimeLimit));
	return result?.outcome === 'done';
}

/** Lets the person pick a pane from a menu. Returns whether it could be shown. */
export async function showPaneMenu(title: string, panes: readonly Pane[]): Promise<boolean> {
	const items = panes.flatMap(({id, address}, index) => [
		literal(`${id}  ${address}`),
		index < 9 ? String(index + 1) : '',
		`switch-client -t ${id}`,
	]);
	// tmux may keep the command waiting until the menu closes, and the menu outlasts it.
	const result = await onClient('display-menu', ['-T', literal(title), ...items]);
	return result?.outcome === 'done' || result?.outcome === 'slow';
}

async function onClient(
	command: string,
	args: readonly string[],
): Promise<ProgramResult | undefined> {
	const client = await activeClient();
	return client && tmux([command, '-c', client.name, ...args], interactiveTimeLimit);
}

/** tmux would run `#(…)`, take a leading dash for a flag, and end the command at a last semicolon. */
const literal = (text: string): string => ` ${plainText(text).replaceAll('#', '##')} `;

export const tmuxFailures = {
	missing: 'tmux is not installed',
	failed: 'no tmux server is running',
	slow: 'tmux does not answer',
} as const;

export function failureOf({outcome, complaint}: ProgramResult): string | undefined {
	if (outcome === 'done') return undefined;
	return outcome === 'failed' ? `tmux says: ${complaint}` : tmuxFailures[outcome];
}
