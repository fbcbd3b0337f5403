import {lazy, memoized} from '../../store/memoized.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {withoutAgents} from './sessions.ts';

/** A session or a sub-agent may be in a transcript and in telemetry. The transcript tells more. */
export function withoutTelemetryCopies(sessions: readonly SessionTimeline[]): SessionTimeline[] {
	const transcribed = lazy(
		() => new Set(sessions.flatMap(({telemetry, ids}) => (telemetry ? [] : ids))),
	);
	return sessions.flatMap((session) => {
		const copies = session.telemetry ? session.ids.filter((id) => transcribed().has(id)) : [];
		if (copies.includes(session.id)) return [];
		return copies.length > 0 ? without(session, ...copies) : session;
	});
}

const without = memoized((session: SessionTimeline, ...ids: string[]) =>
	withoutAgents(session, ids),
);
