// A teammate or a sub-agent that is read without its session is kept under its own id, and so is a
// session that has moved to another id. An agent that is in two readings counts in the later one.

import {withoutAgents} from '../crew/passes/sessions.ts';
import {getOrCreate, groupBy} from '../store/maps.ts';
import {memoized} from '../store/memoized.ts';
import {compareText} from '../store/order.ts';
import {latestProfile} from '../timeline/agent-history.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import {endOfTime} from '../timeline/vocabulary.ts';
import {onlyHeardOf} from './lost-parts.ts';

/** A session that is being read from its transcript is the latest reading. */
export function withoutRepeatedAgents(all: readonly SessionTimeline[]): SessionTimeline[] {
	const byId = groupBy(all, ({id}) => id);
	const repeated = new Map<SessionTimeline, string[]>();
	for (const session of all) {
		for (const other of session.ids.flatMap((id) => byId.get(id) ?? [])) {
			if (other === session || !(other.kept || session.kept)) continue;
			const [earlier, later] = wasReadEarlier(other, session) ? [other, session] : [session, other];
			const betterKnown = onlyHeardOf(later, earlier);
			const inCommon = agentsInCommon(earlier, later).filter((id) => !betterKnown.includes(id));
			getOrCreate(repeated, earlier, () => []).push(...inCommon);
			getOrCreate(repeated, later, () => []).push(...betterKnown);
		}
	}
	return all.flatMap((session) => {
		const ids = repeated.get(session);
		if (!ids?.length) return session;
		const rest = without(session, ...ids);
		return rest.agents.length > 0 ? rest : [];
	});
}

function wasReadEarlier(a: SessionTimeline, b: SessionTimeline): boolean {
	const readAt = ({kept}: SessionTimeline): number => kept?.readAt ?? endOfTime;
	return (readAt(a) - readAt(b) || compareText(a.file.path, b.file.path)) < 0;
}

function agentsInCommon(earlier: SessionTimeline, later: SessionTimeline): string[] {
	const idsOf = ([id, history]: SessionTimeline['agents'][number]): string[] => [
		id,
		latestProfile(history).session?.id ?? id,
	];
	const known = new Set(later.agents.flatMap(idsOf));
	return earlier.agents
		.filter((agent) => idsOf(agent).some((id) => known.has(id)))
		.map(([id]) => id);
}

const without = memoized((session: SessionTimeline, ...ids: string[]) =>
	withoutAgents(session, ids),
);
