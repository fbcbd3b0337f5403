// Whether the person is in the tmux pane of a finished turn, or has typed there.

import type {Fact} from '../crew/query/fact.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {ClientActivity} from '../processes/tmux.ts';
import {lazy} from '../store/memoized.ts';
import {greatest} from '../store/numbers.ts';
import {minute, second} from '../text/duration.ts';
import type {Dismissals} from './dismissals.ts';

/** A client that has had no key for this long may have nobody in front of it. */
const lookingLasts = minute;

/** A finished turn, and the one tmux pane that shows it. */
export type ShownTurn = {readonly fact: Fact; readonly pane: string};

export function shownTurns({alarms, agents}: Snapshot): ShownTurn[] {
	const panes = lazy(() => new Map(agents.map(({id, panes}) => [id, panes])));
	return alarms.flatMap(({type, fact}) => {
		const [pane, other] = (type === 'turn' && panes().get(fact.agent ?? '')) || [];
		return pane && !other ? {fact, pane} : [];
	});
}

/** The tmux clients that the hosts last reported. */
export const farClients = ({query}: Snapshot): ClientActivity[] =>
	query.crew.hosts.flatMap(({clients}) => clients);

export function isLookingAt(pane: string, clients: readonly ClientActivity[]): boolean {
	return clients.some(
		(client) => client.pane === pane && Date.now() - client.lastKeyAt < lookingLasts,
	);
}

/**
 * A host's tmux client may belong to a window here that the person has left. So it counts only if they
 * have typed in it, and nowhere here since. tmux gives both times only to the second.
 */
export function isLookingAtFar(
	pane: string,
	far: readonly ClientActivity[],
	here: readonly ClientActivity[],
): boolean {
	const lastKeyHere = greatest(here.map(({lastKeyAt}) => lastKeyAt));
	return isLookingAt(
		pane,
		far.filter(
			({attachedAt, lastKeyAt}) => lastKeyAt > attachedAt && lastKeyAt + 2 * second > lastKeyHere,
		),
	);
}

export function unvisitedTurns(snapshot: Snapshot, dismissals: Dismissals): ShownTurn[] {
	return shownTurns(snapshot).filter(({fact}) => !dismissals.has(fact, Date.now()));
}

/** A key in the pane after its turn has ended counts as a visit. Returns whether there was one. */
export function noteKeys(
	turns: readonly ShownTurn[],
	clients: readonly ClientActivity[],
	dismissals: Dismissals,
): boolean {
	const visits = turns.flatMap(({fact, pane}) => {
		const client = clients.find(
			(each) => each.pane === pane && each.lastKeyAt > Math.max(fact.start, each.attachedAt),
		);
		return client ? {agent: fact.agent, at: client.lastKeyAt} : [];
	});
	for (const {agent, at} of visits) dismissals.visit(agent, at);
	return visits.length > 0;
}
