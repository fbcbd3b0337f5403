// A harness may run inside a coding agent, as DinoStack does, so that its log and a transcript tell
// of the same run. The run is then listed once, under the harness's role and task, with the
// transcript's times, signs of life and tokens.

import {groupBy} from '../../store/maps.ts';
import {lazy, memoized} from '../../store/memoized.ts';
import {least} from '../../store/numbers.ts';
import {minute} from '../../text/duration.ts';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {EpisodeIndex} from '../../timeline/episode-index.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import {takeCovered} from './covered-sessions.ts';
import type {Hosted} from './hosted-episodes.ts';
import {withHosted} from './hosted-episodes.ts';
import type {PlacedSession} from './sessions.ts';
import {withoutAgents} from './sessions.ts';

type Joined = {readonly sessions: readonly PlacedSession[]; readonly harnesses: Timeline[]};

export function joinHostedRuns(
	given: readonly PlacedSession[],
	harnesses: readonly Timeline[],
): Joined {
	let sessions = given;
	const joined = harnesses.map((harness) => {
		if (!harness.runsOf || sessions.length === 0) return harness;
		// The harness's older blocks cannot concern these sessions, and are left as they are.
		const since = least(sessions.map(({agents}) => agents[0]?.[1].since)) - minute;
		const hosted = findHosted(sessions, harness, since);
		const covered = takeCovered(withHosted(harness, hosted, since), sessions);
		const bySession = groupBy(hosted, ({session}) => session);
		sessions = sessions.map((session) => {
			const ids = bySession.get(session)?.map(({spawned}) => spawned.id);
			return covered.addTo(ids ? without(session, ...ids) : session);
		});
		return covered.rest;
	});
	return {sessions, harnesses: joined};
}

const without = memoized((session: PlacedSession, ...ids: string[]) => withoutAgents(session, ids));

function findHosted(
	sessions: readonly PlacedSession[],
	harness: Timeline,
	since: number,
): Hosted[] {
	const runs = lazy(() => {
		const recent = new EpisodeIndex(harness.blocks.runs).started({at: latest, since});
		return new Map(Array.from(recent, (run) => [run.subject.run, run]));
	});
	const subagents = sessions.flatMap((session) => {
		const histories = new Map(session.agents);
		return session.spawns.map((spawned) => ({
			session,
			spawned,
			history: histories.get(spawned.id) as AgentHistory,
		}));
	});
	return subagents
		.sort((a, b) => a.history.since - b.history.since)
		.flatMap(({session, spawned, history}) => {
			const candidates = harness.runsOf?.({...spawned, session: session.id, start: history.since});
			const id = candidates?.find((each) => runs().has(each));
			const run = id === undefined ? undefined : runs().get(id);
			if (!run) return [];
			runs().delete(id);
			return {session, spawned, history, run};
		});
}

/** A view of this time shows the final version of every episode. */
const latest = endOfTime / 2;
