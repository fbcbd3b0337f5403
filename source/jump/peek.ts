// Reads what an agent's pane shows now. The text goes to the person who asked, and is kept nowhere.

import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {Hosts} from '../hosts/hosts.ts';
import {interactiveTimeLimit, tmux} from '../processes/tmux.ts';
import {plainText} from '../text/plain.ts';
import {ownPaneId} from '../timeline/host.ts';
import type {Destination} from './destination.ts';
import {whyNoPane} from './destination.ts';
import {failureOf} from './tmux-client.ts';

/** The lines that are not blank, or why there are none. */
export type Peek =
	{readonly lines: readonly string[]; readonly isSynthetic?: boolean} | {readonly cause: string};

/** How a command lets the screen look into an agent's pane. */
export type PeekSource = (destination: Destination, snapshot: Snapshot) => Promise<Peek>;

/** A line with nothing but the sides of a box is blank too. */
const blank = /^[\s│┃║▌]*$/;

export async function peekAt(destination: Destination, hosts: Hosts): Promise<Peek> {
	const [pane, other] = destination.panes;
	if (other) return {cause: `it could be in pane ${destination.panes.join(' or ')}`};
	if (!pane) return {cause: whyNoPane(destination)};
	const host = hosts.named(destination.host?.name);
	if (!host) return peekAtPane(pane);
	const {cause, lines = []} = await host.ask({type: 'peek', pane: ownPaneId(pane)});
	return cause ? {cause} : {lines: lines.map(plainText)};
}

export async function peekAtPane(pane: string): Promise<Peek> {
	// -J joins the lines that the pane has wrapped. Without -e, no colours or other escapes come along.
	const result = await tmux(['capture-pane', '-p', '-J', '-t', pane], interactiveTimeLimit);
	const cause = failureOf(result);
	if (cause) return {cause};
	const lines = result.output.split('\n').filter((line) => !blank.test(line));
	return {lines: lines.map((line) => plainText(line).trimEnd())};
}
