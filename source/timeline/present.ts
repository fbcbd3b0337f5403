import {memoized} from '../store/memoized.ts';
import type {Episode, EpisodeLists} from './episode.ts';
import {byTable, shownUntil} from './episode.ts';
import {emptySeries} from './series.ts';
import type {SessionTimeline} from './session-timeline.ts';
import {stepsOf} from './steps.ts';
import type {TableName} from './vocabulary.ts';
import {startOfTime} from './vocabulary.ts';

/** No alarm comes of these. */
const withoutAlarms = new Set<TableName>(['calls', 'usage', 'limits']);

/**
 * All of a session that `status` and `jump` need: its prompts, and what was still open at each
 * agent's last sign. They run every few seconds, and this is a small part of a long session.
 */
export const presentOf = memoized((session: SessionTimeline): SessionTimeline => {
	const lastSigns = new Map(session.agents.map(([id, {signs}]) => [id, signs.at(-1)]));
	const isNeeded = (table: TableName, episode: Episode): boolean =>
		table === 'nudges' ||
		table === 'deliveries' ||
		shownUntil(episode) >= (lastSigns.get(episode.subject.agent ?? '') ?? startOfTime);
	return {
		...session,
		steps: stepsOf(session),
		agents: session.agents.map(([id, history]) => [
			id,
			{...history, signs: history.signs.slice(-1), context: emptySeries(), doing: emptySeries()},
		]),
		episodes: byTable<EpisodeLists>((table) =>
			withoutAlarms.has(table)
				? []
				: session.episodes[table].filter((each) => isNeeded(table, each)),
		),
		edits: [],
		bills: [],
	};
});
