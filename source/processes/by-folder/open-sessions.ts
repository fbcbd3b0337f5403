// A folder collects sessions all day, and a process has one of them open at a time. This decides
// which are still open, from the processes' start times and the sessions' own.
import {lazy} from '../../store/memoized.ts';
import {second} from '../../text/duration.ts';
import type {KnownSession} from '../observer.ts';
import {matchProcesses, type NameInTitle} from '../process-matching.ts';
import type {ProcessInPane} from '../running-processes.ts';

/** A process's start is known only to about a second. */
const startError = 2 * second;

const noName: NameInTitle = () => undefined;

/** The processes that may serve each open session, by its id. The other sessions are left out. */
export function openSessions(
	sessions: readonly KnownSession[],
	processes: readonly ProcessInPane[],
	nameInTitle: NameInTitle = noName,
): Map<string, ProcessInPane[]> {
	const matches = matchProcesses(sessions, processes, nameInTitle);
	const byFolderAlone = lazy(() => matchProcesses(sessions, processes, noName));
	const open = new Map<string, ProcessInPane[]>();
	const taken = new Set<ProcessInPane>();
	for (const session of sessions.toSorted(latestActiveFirst)) {
		const {processes: inFolder = [], isNamed} = matches.get(session.id) ?? {};
		const candidates = isNamed ? [...inFolder] : startedBy(session.lastSign, inFolder);
		const free = candidates.filter((each) => !taken.has(each));
		// A process that is older than the session is the likelier owner: a newer one must have
		// resumed it.
		const [own] = [...startedBy(session.since, free), ...free];
		if (own) {
			taken.add(own);
			open.set(session.id, candidates);
		} else if (session.isAtWork) {
			// Closing a session in mid-turn by mistake would hide its prompt, so any process keeps it
			// open. That includes one whose title names another session: OpenCode runs several at once.
			const all = session.isHeadless ? [] : (byFolderAlone().get(session.id)?.processes ?? []);
			const hosts = candidates.length > 0 ? candidates : startedBy(session.lastSign, all);
			if (hosts.length > 0) open.set(session.id, hosts);
		}
	}
	return narrowCandidates(open, sessions);
}

const latestActiveFirst = (a: KnownSession, b: KnownSession): number => b.lastSign - a.lastSign;

/** The newest come first, which leaves the older ones for older sessions. */
function startedBy(time: number, processes: readonly ProcessInPane[]): ProcessInPane[] {
	return processes
		.filter(({startedAt}) => startedAt <= time + startError)
		.sort((a, b) => b.startedAt - a.startedAt);
}

/** Oldest session first: if only one process fits it, later sessions prefer the other processes. */
function narrowCandidates(
	open: Map<string, ProcessInPane[]>,
	sessions: readonly KnownSession[],
): Map<string, ProcessInPane[]> {
	const settled = new Set<ProcessInPane>();
	for (const {id, since} of sessions.toSorted((a, b) => a.since - b.since)) {
		const all = open.get(id);
		if (!all) continue;
		const free = all.filter((each) => !settled.has(each));
		const likely = [startedBy(since, free), free, all].find((list) => list.length > 0) ?? all;
		if (likely.length === 1) settled.add(likely[0] as ProcessInPane);
		open.set(id, likely);
	}
	return open;
}
