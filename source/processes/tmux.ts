// The tmux server is the one that a plain `tmux` reaches: that of $TMUX, else the default.

import {uniqueBy} from '../store/maps.ts';
import {type ProgramResult, runProgram} from '../system/run-program.ts';
import {second} from '../text/duration.ts';

export type Pane = {
	/** Such as `%4`. */
	readonly id: string;
	readonly terminal: string;
	/** Such as `crew:2.0`. */
	readonly address: string;
	/** It may hold a prompt's text, so it is compared and never shown. */
	readonly title: string;
};

export type PaneList = {
	readonly panes: readonly Pane[];
	readonly failure?: Exclude<ProgramResult['outcome'], 'done'>;
};

/** `-u` keeps tmux from replacing what is not ASCII where the locale is not UTF-8. */
export const tmux = (args: readonly string[], timeLimit: number): Promise<ProgramResult> =>
	runProgram('tmux', ['-u', ...args], timeLimit);

/** A session's name may hold spaces and colons, but no tab. */
const paneFormat = [
	'#{pane_id}',
	'#{pane_tty}',
	'#{session_name}:#{window_index}.#{pane_index}',
	'#{pane_title}',
].join('\t');
const paneLine = /^(%\d+)\t([^\t]+)\t([^\t]+)\t(.*)$/;

export async function listPanes(timeLimit: number): Promise<PaneList> {
	const {outcome, output} = await tmux(['list-panes', '-a', '-F', paneFormat], timeLimit);
	if (outcome !== 'done') return {panes: [], failure: outcome};
	const panes = output.split('\n').flatMap((line) => {
		const [, id, terminal = '', address = '', title = ''] = paneLine.exec(line) ?? [];
		return id ? {id, terminal, address, title} : [];
	});
	// A window that is linked into several sessions is listed for each.
	return {panes: uniqueBy(panes, ({id}) => id)};
}

/** This covers the start of the tmux client too, which takes long on a loaded machine. */
export const tmuxTimeLimit = 500;

/** For what the person has just asked for, and is waiting for. */
export const interactiveTimeLimit = 3 * second;

/** Where the person at one of tmux's clients is, and when they last typed. */
export type ClientActivity = {
	/** The active one. */
	readonly pane: string;
	readonly attachedAt: number;
	/** It is `attachedAt` until the first key. Both are rounded down to a second. */
	readonly lastKeyAt: number;
};

/** A terminal that is attached to the server. */
export type Client = ClientActivity & {
	readonly name: string;
	readonly terminal: string;
	/** Such as `$1`. */
	readonly session: string;
	/** Set if its pane is attached to a host: the pane there that the last jump led to. */
	readonly farPane: string | undefined;
};

/** The tmux option that holds that. */
export const farPaneOption = '@crew-top-pane';

const clientFormat = `#{client_created}\t#{client_activity}\t#{session_id}\t#{pane_id}\t#{client_tty}\t#{client_name}\t#{${farPaneOption}}`;

export async function listClients(timeLimit = tmuxTimeLimit): Promise<Client[]> {
	const {output} = await tmux(['list-clients', '-F', clientFormat], timeLimit);
	return output.split('\n').flatMap((line) => {
		const [created, activity, session = '', pane = '', terminal = '', name, farPane] =
			line.split('\t');
		return name
			? {
					name,
					terminal,
					session,
					pane,
					farPane: farPane || undefined,
					attachedAt: Number(created) * second,
					lastKeyAt: Number(activity) * second,
				}
			: [];
	});
}
