// The order in which `crew-top jump` and `crew-top peek` try the agents.

import type {Dismissals} from '../alerts/dismissals.ts';
import {unreadHosts} from '../crew/query/host-status.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {second} from '../text/duration.ts';
import {listSome} from '../text/words.ts';
import {onHost, ownPaneId} from '../timeline/host.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import type {Destination, JumpTarget} from './destination.ts';
import {destinationOf, listTargets} from './destination.ts';

/** A jump this soon after another goes on from where that one led. */
const roundLasts = 30 * second;

/** `here` is the pane that the person is in, if any. */
export const isAt = ({panes}: Destination, here: string | undefined): boolean =>
	panes.join() === here;

/**
 * The pane that the person is in, given the one that tmux here names. In a host's window that is where the
 * last jump led, and they may since have gone to another pane there.
 */
export function paneOfPerson(
	snapshot: Snapshot,
	dismissals: Dismissals,
	named: string | undefined,
): string | undefined {
	const host = snapshot.query.crew.hosts.find(
		({name}) => named === onHost(name, ownPaneId(named ?? '')),
	);
	if (!host || host.clients.some(({pane}) => pane === named)) return named;
	// Just after a jump, the window may still be attaching.
	const isRecent = snapshot.agents.some(
		({id, panes}) =>
			panes.join() === named && snapshot.at - (dismissals.visitedAt(id) ?? 0) < roundLasts,
	);
	return isRecent ? named : host.clients.toSorted((a, b) => b.lastKeyAt - a.lastKeyAt)[0]?.pane;
}

/**
 * The agents that were named, else those in need, beginning after the one that the person is at.
 * Either way the person's own pane comes last.
 */
export function listCandidates(
	snapshot: Snapshot,
	dismissals: Dismissals,
	here: string | undefined,
): Destination[] {
	const {agents: ids, projects} = snapshot.query.view.filter;
	if (!ids) return rotatedPastCurrent(snapshot, dismissals, here);
	// A name may fit several agents, as a branch does. The most urgent comes first.
	const listed = snapshot.agents.map(({id}) => id).filter((id) => ids.includes(id));
	// One that has left the window is still gone to, unless it may be in another project.
	const named = [...new Set([...listed, ...(projects ? [] : ids)])].map((id) =>
		destinationOf(snapshot, id),
	);
	return named.sort((a, b) => Number(isAt(a, here)) - Number(isAt(b, here)));
}

function rotatedPastCurrent(
	snapshot: Snapshot,
	dismissals: Dismissals,
	here: string | undefined,
): Destination[] {
	const targets = listTargets(snapshot, dismissals.has);
	// A finished turn leaves the list when it is jumped to, but still marks the person's place in it.
	const withVisited = listTargets(
		snapshot,
		(fact, at) => dismissals.has(fact, at) && !dismissals.wasVisited(fact, at),
	);
	const visitedAt = ({agent}: Destination): number => dismissals.visitedAt(agent) ?? startOfTime;
	const recent = withVisited.filter((each) => snapshot.at - visitedAt(each) < roundLasts);
	const [latest] = recent.toSorted((a, b) => visitedAt(b) - visitedAt(a));
	const marksPlace = (each: JumpTarget): boolean =>
		recent.includes(each) || targets.some(({agent}) => agent === each.agent);
	// Outside tmux nothing tells where the person is, except where the last jump led.
	const current =
		latest?.panes.length === 0
			? latest
			: withVisited.find((each) => each.panes.includes(here ?? '') && marksPlace(each));
	const upToCurrent = withVisited.slice(0, current ? withVisited.indexOf(current) + 1 : 0);
	const comesLast = ({agent}: Destination): number =>
		Number(upToCurrent.some((each) => each.agent === agent));
	return targets.sort((a, b) => comesLast(a) - comesLast(b));
}

/** Names those of the `passed` agents that are more urgent than the one that was reached. */
export function skippedNote(
	{agents, query}: Snapshot,
	reached: Destination,
	passed: readonly Destination[],
): string | undefined {
	const placeOf = ({agent}: Destination): number => agents.findIndex(({id}) => id === agent);
	const names = passed.filter((each) => placeOf(each) < placeOf(reached)).map(({name}) => name);
	return names.length > 0 && !query.view.filter.agents
		? `More urgent, but out of reach: ${listSome(names, 3)}`
		: undefined;
}

/** What is said when there is no candidate. A host that could not be asked may have one. */
export function nobodyIn(snapshot: Snapshot | undefined, who = 'Nobody'): string {
	const missing = unreadHosts(snapshot?.query.crew.hosts ?? []).map(({path}) => path);
	return missing.length > 0
		? `${who} needs you here, but ${listSome(missing, 3)} cannot be reached.`
		: `${who} needs you.`;
}
