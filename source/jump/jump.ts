import type {Dismissals} from '../alerts/dismissals.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {Pane, PaneList} from '../processes/tmux.ts';
import {type Destination, destinationOf} from './destination.ts';
import {resumeCommand} from './resume-command.ts';
import {currentPanes, showPane} from './tmux-client.ts';

export type JumpOutcome =
	| {readonly type: 'arrived'; readonly pane: Pane}
	| {readonly type: 'ambiguous'; readonly panes: readonly Pane[]}
	| {
			readonly type: 'unreachable';
			readonly cause: string;
			readonly folder: string | undefined;
			/** The command that resumes the session, or attaches to it if it runs in the background. */
			readonly command: string | undefined;
			readonly commandLabel: 'To resume it' | 'To open it';
	  };

/** `snapshot` is of the present. */
export async function jump(
	destination: Destination,
	snapshot: Snapshot,
	dismissals: Dismissals,
): Promise<JumpOutcome> {
	const {session} = destination;
	const unreachable = (cause: string): JumpOutcome => ({
		type: 'unreachable',
		cause,
		folder: session.session?.folder,
		command: resumeCommand(session),
		commandLabel: session.session?.job ? 'To open it' : 'To resume it',
	});
	if (session.program && !session.session)
		return unreachable('it has no transcript on this machine, so its tmux pane is not known');
	if (!session.session)
		return unreachable('it is not a session of a coding agent, so it has no tmux pane');
	const list = await currentPanes();
	const panes = list.panes.filter(({id}) => destination.panes.includes(id));
	const [pane] = panes;
	if (!pane && session.session.job)
		return unreachable('it runs in the background, and no tmux pane shows it');
	if (!pane) return unreachable(causes[list.failure ?? 'none']);
	if (panes.length > 1) return {type: 'ambiguous', panes};
	const failure = await showPane(pane.id);
	if (failure) return unreachable(failure);

	// A pane may show more than one finished turn, as after /clear in Codex.
	const shown = snapshot.agents.filter(
		({id, state}) =>
			state === 'your_turn' &&
			(id === destination.agent || destinationOf(snapshot, id).panes.join() === pane.id),
	);
	for (const {id} of shown) dismissals.visit(id, snapshot.at);
	return {type: 'arrived', pane};
}

const causes: Readonly<Record<NonNullable<PaneList['failure']> | 'none', string>> = {
	missing: 'tmux is not installed',
	failed: 'no tmux server is running',
	slow: 'tmux does not answer',
	none: 'no tmux pane is known for it',
};
