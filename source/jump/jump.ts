import type {Dismissals} from '../alerts/dismissals.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {Host} from '../hosts/host.ts';
import type {Hosts} from '../hosts/hosts.ts';
import type {Pane} from '../processes/tmux.ts';
import {interactiveTimeLimit, listPanes} from '../processes/tmux.ts';
import {runCommand} from '../system/run-command.ts';
import {plainJson} from '../text/plain.ts';
import {shellWord} from '../text/shell.ts';
import {phrase} from '../text/words.ts';
import {onlyPaneId, ownPaneId} from '../timeline/host.ts';
import type {Destination} from './destination.ts';
import {whyNoPane} from './destination.ts';
import {listHostPanes, showFarPane} from './far-jump.ts';
import {resumeCommand} from './resume-command.ts';
import {showPane, tmuxFailures} from './tmux-client.ts';

export type JumpOutcome =
	/** With no pane, the person's own command has taken them there. */
	| {readonly type: 'arrived'; readonly pane: Pick<Pane, 'id' | 'address'> | undefined}
	| {readonly type: 'ambiguous'; readonly panes: readonly Pane[]}
	| {
			readonly type: 'unreachable';
			readonly cause: string;
			readonly folder: string | undefined;
			readonly wayOut: WayOut | undefined;
	  };

export type WayOut = {readonly label: string; readonly text: string};

export type JumpSetup = {
	readonly dismissals: Dismissals;
	readonly hosts: Hosts;
	/** The setting `jump.command`. */
	readonly command: string | undefined;
};

const setCommand: WayOut = {
	label: 'To jump outside tmux',
	text: 'set jump.command in the settings',
};

export function isReachable(
	{host, panes, process}: Destination,
	{hosts, command}: JumpSetup,
): boolean {
	const hasPane = panes.length > 0 && !hosts.named(host?.name)?.setting.command;
	return (
		host?.lostAt === undefined && (hasPane || (command !== undefined && process !== undefined))
	);
}

/** `snapshot` is of the present. */
export async function jump(
	destination: Destination,
	snapshot: Snapshot,
	setup: JumpSetup,
): Promise<JumpOutcome> {
	const outcome = await goTo(destination, setup);
	if (outcome.type !== 'arrived') return outcome;
	// A pane may show more than one finished turn, as after /clear in Codex.
	const shown = snapshot.agents.filter(
		({id, state, panes}) =>
			id === destination.agent || (state === 'your_turn' && panes.join() === outcome.pane?.id),
	);
	for (const {id} of shown) setup.dismissals.visit(id, snapshot.at);
	return outcome;
}

async function goTo(destination: Destination, setup: JumpSetup): Promise<JumpOutcome> {
	const {panes: ids, host, process} = destination;
	if (host?.lostAt !== undefined) return unreachable(destination, `${host.name} is unreachable`);
	if (ids.length === 0) {
		const [cause, wayBack] = [whyNoPane(destination), wayBackTo(destination)];
		return process
			? byCommand(destination, setup, cause, wayBack)
			: unreachable(destination, cause, wayBack);
	}
	if (host) return goToHost(destination, setup.hosts.named(host.name) as Host, setup);
	const list = await listPanes(interactiveTimeLimit);
	const panes = list.panes.filter(({id}) => ids.includes(id));
	const [pane] = panes;
	if (!pane)
		return unreachable(
			destination,
			list.failure ? tmuxFailures[list.failure] : 'its tmux pane has been closed',
		);
	if (panes.length > 1) return {type: 'ambiguous', panes};
	const failure = await showPane(pane.id);
	return failure ? unreachable(destination, failure) : {type: 'arrived', pane};
}

async function goToHost(
	destination: Destination,
	host: Host,
	setup: JumpSetup,
): Promise<JumpOutcome> {
	const {name, command} = host.setting;
	const [id = '', other] = destination.panes;
	// A command gives no way to open a terminal on its machine.
	if (command)
		return byCommand(
			destination,
			setup,
			`it runs on ${name}, in tmux pane ${destination.panes.map(ownPaneId).join(' or ')}`,
		);
	const text = `ssh -t ${shellWord(name)} tmux attach -t ${ownPaneId(id)}`;
	const byHand = {label: 'To go there', text};
	if (other)
		return unreachable(
			destination,
			`it could be in pane ${destination.panes.join(' or ')}`,
			byHand,
		);
	const hostPanes = await listHostPanes();
	if (!hostPanes)
		return byCommand(
			destination,
			setup,
			`it runs on ${name}, and there is no tmux here to open a window in`,
			byHand,
		);
	const failure = await showFarPane(host, id, hostPanes.get(name));
	return failure
		? unreachable(destination, failure, byHand)
		: {type: 'arrived', pane: {id, address: id}};
}

/** Leaves it to the setting `jump.command`. `cause` says why tmux cannot do it. */
async function byCommand(
	destination: Destination,
	{command}: JumpSetup,
	cause: string,
	wayOut?: WayOut,
): Promise<JumpOutcome> {
	if (!command) return unreachable(destination, cause, wayOut ?? setCommand);
	const failure = await runCommand(command, `${plainJson(commandInputOf(destination))}\n`);
	return failure
		? unreachable(destination, `jump.command failed: ${failure}`, wayOut)
		: {type: 'arrived', pane: undefined};
}

function unreachable({session}: Destination, cause: string, wayOut?: WayOut): JumpOutcome {
	return {type: 'unreachable', cause, folder: session.session?.folder, wayOut};
}

function commandInputOf({agent, name, host, panes, session, process}: Destination): object {
	return {
		agent,
		name,
		program: session.program ?? null,
		pid: process?.pid ?? null,
		terminal: process?.terminal ?? null,
		folder: session.session?.folder ?? null,
		host: host?.name ?? null,
		pane: onlyPaneId(panes),
	};
}

/** Resuming a session that is still open would run it twice. */
function wayBackTo({host, session, hasEnded}: Destination): WayOut | undefined {
	const isJob = session.session?.job !== undefined;
	const text = isJob || hasEnded() ? resumeCommand(session, host !== undefined) : undefined;
	const label = phrase([isJob ? 'To open it' : 'To resume it', host && `on ${host.name}`]);
	return text === undefined ? undefined : {label, text};
}
