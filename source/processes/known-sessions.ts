import type {AgentHistory} from '../timeline/agent-history.ts';
import {latestProfile, lineageOf} from '../timeline/agent-history.ts';
import {isShownAt} from '../timeline/episode.ts';
import {valueAt} from '../timeline/series.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import type {KnownSession} from './observer.ts';

/** Every session and sub-agent that a process on this machine may be running. */
export const knownSessions = (timelines: readonly SessionTimeline[]): KnownSession[] =>
	timelines.flatMap((timeline) => (timeline.telemetry ? [] : sessionsIn(timeline, Date.now())));

function sessionsIn({agents, episodes}: SessionTimeline, now: number): KnownSession[] {
	const lastSigns = lastSignsOf(new Map(agents));
	const running = episodes.runs.filter((run) => isShownAt(run, now) && now < run.end);
	const atWork = new Set(running.map(({subject}) => subject.agent));
	return agents.flatMap(([id, history]) => {
		const {
			program,
			session,
			parent,
			label,
			untitledLabel,
			isHeadless = false,
		} = latestProfile(history);
		if (!program || !session) return [];
		return {
			...session,
			agent: id,
			program,
			isHeadless,
			hasParent: parent !== undefined,
			name: label === untitledLabel ? undefined : label,
			since: session.createdAt ?? history.since,
			lastSign: lastSigns.get(id) ?? history.since,
			isAtWork: atWork.has(id),
			wasSeenAlive: valueAt(history.process, endOfTime) !== undefined,
		};
	});
}

/** The latest sign of each agent or of any below it. */
function lastSignsOf(agents: ReadonlyMap<string, AgentHistory>): Map<string, number> {
	const latest = new Map<string, number>();
	for (const [id, {signs, since}] of agents) {
		const sign = signs.at(-1) ?? since;
		for (const each of lineageOf(agents, id, endOfTime))
			if (sign > (latest.get(each) ?? startOfTime)) latest.set(each, sign);
	}
	return latest;
}
