import {memoized} from '../../store/memoized.ts';
import {changesOf, seriesOf} from '../../timeline/series.ts';
import {handOverTakes} from '../../timeline/session-timeline.ts';
import type {PlacedSession} from './sessions.ts';
import {mapEpisodes} from './sessions.ts';

/**
 * A plan may be carried out in a new session, which then replaces the one that made it. The
 * interrupt in the old one was the program's own, and nobody is to take a turn there.
 */
export function withPlansHandedOver(sessions: readonly PlacedSession[]): PlacedSession[] {
	const result = [...sessions];
	for (const heir of sessions) {
		for (const takenAt of heir.plansTakenOver) {
			const isJustBefore = (time: number): boolean =>
				time <= takenAt && takenAt - time <= handOverTakes;
			const index = result.findIndex(
				({id, place, plansLeft}) =>
					id !== heir.id && place.project === heir.place.project && plansLeft.some(isJustBefore),
			);
			const planner = result[index];
			if (planner)
				result[index] = replaced(planner, planner.plansLeft.find(isJustBefore) ?? 0, takenAt);
		}
	}
	return result;
}

const replaced = memoized(
	(session: PlacedSession, leftAt: number, takenAt: number): PlacedSession => ({
		...mapEpisodes(session, (episode) => {
			if (episode.start !== leftAt) return episode;
			if (episode.kind === 'interrupt') return undefined;
			return episode.kind === 'your_turn'
				? {...episode, end: Math.min(episode.end, takenAt)}
				: episode;
		}),
		agents: session.agents.map(([id, history]) => {
			const doing = seriesOf([...changesOf(history.doing), [takenAt, 'exited']]);
			return [id, id === session.id ? {...history, doing} : history];
		}),
	}),
);
