// While a transcript exists it decides, so that a better reader corrects the past. An earlier reading
// adds only what the later one cannot have: money that was cut out of a log, and files that are gone
// or were too old to be opened.

import {uniqueBy} from '../store/maps.ts';
import type {AgentHistory} from '../timeline/agent-history.ts';
import type {Episode, EpisodeLists} from '../timeline/episode.ts';
import {byTable} from '../timeline/episode.ts';
import type {Series} from '../timeline/series.ts';
import {changesOf, seriesOf} from '../timeline/series.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import type {TableName} from '../timeline/vocabulary.ts';
import {endOfTime} from '../timeline/vocabulary.ts';
import {withLostMoney} from './lost-money.ts';

/** Returns `later` itself if it lacks nothing. */
export function withLostParts<Later extends SessionTimeline>(
	later: Later,
	earlier: SessionTimeline,
): Later {
	const lost = lostAgents(later, earlier);
	return withLostMoney(lost.size > 0 ? withAgents(later, earlier, lost) : later, earlier);
}

/** The agents that `later` lacks, lacks the beginning of, or knows only from their parent's call. */
function lostAgents(later: SessionTimeline, earlier: SessionTimeline): Set<string | undefined> {
	const firstSigns = new Map(later.agents.map(([id, {signs}]) => [id, signs[0] ?? endOfTime]));
	const beginsEarlier = earlier.agents.filter(
		([id, {signs}]) => (signs[0] ?? endOfTime) < (firstSigns.get(id) ?? Infinity),
	);
	// Only the session's own log says what its sub-agents were for.
	const isAllLost = beginsEarlier.some(([id]) => id === earlier.id);
	return new Set([
		...(isAllLost ? earlier.agents : beginsEarlier).map(([id]) => id),
		...onlyHeardOf(later, earlier),
	]);
}

/** The sub-agents that the session knows only from their calls, and whose own steps the other has. */
export function onlyHeardOf(session: SessionTimeline, other: SessionTimeline): string[] {
	const withSteps = new Set(other.spawns.flatMap(({id, hasSteps}) => (hasSteps ? id : [])));
	return session.spawns.flatMap(({id, hasSteps}) => (!hasSteps && withSteps.has(id) ? id : []));
}

/** What an agent has in these depends on its sub-agents. */
const stateTables = new Set<TableName>(['runs', 'pauses', 'stalls', 'waits']);

/** What was over by the earlier reading's last line comes from that one, as far as it knew more. */
function withAgents<Later extends SessionTimeline>(
	later: Later,
	earlier: SessionTimeline,
	lost: ReadonlySet<string | undefined>,
): Later {
	const cut = earlier.lastLineAt;
	const histories = new Map(later.agents);
	const isFromEarlier = ({subject, from, end, until}: Episode, table: TableName): boolean => {
		// The prompt that commissions a session names it as the recipient.
		const agent = subject.agent ?? subject.peer;
		if (lost.has(agent) && !histories.has(agent as string)) return true;
		const isOver = Math.max(from, Math.min(end, until)) <= cut;
		return isOver && (lost.has(agent) || stateTables.has(table));
	};
	const episodes = byTable<EpisodeLists>((table) =>
		[
			...earlier.episodes[table].filter((each) => isFromEarlier(each, table)),
			...later.episodes[table].filter((each) => !isFromEarlier(each, table)),
		].sort((a, b) => a.start - b.start),
	);
	const agents = earlier.agents.flatMap(([id, history]): [string, AgentHistory][] =>
		lost.has(id) ? [[id, splice(history, cut, histories.get(id))]] : [],
	);
	const {file, folder, remote, isInCheckout} = lost.has(later.id) ? earlier : later;
	return {
		...later,
		file,
		folder,
		remote,
		isInCheckout,
		lastLineAt: Math.max(later.lastLineAt, cut),
		ids: [...new Set([...earlier.ids, ...later.ids])],
		recordedFrom: {...later.recordedFrom, ...earlier.recordedFrom},
		agents: [...new Map([...later.agents, ...agents])],
		sprints: [...new Map([...later.sprints, ...earlier.sprints])],
		episodes,
		spawns: uniqueBy(
			[...later.spawns, ...earlier.spawns.filter(({id}) => lost.has(id))],
			({id}) => id,
		),
		edits: uniqueBy([...earlier.edits, ...later.edits], ({at, pathId}) => `${at} ${pathId}`),
		plansLeft: [...new Set([...earlier.plansLeft, ...later.plansLeft])],
		plansTakenOver: [...new Set([...earlier.plansTakenOver, ...later.plansTakenOver])],
	};
}

function splice(earlier: AgentHistory, cut: number, later: AgentHistory | undefined): AgentHistory {
	if (!later) return earlier;
	const join = <Value>(before: Series<Value>, after: Series<Value>): Series<Value> =>
		seriesOf([...changesOf(before), ...changesOf(after).filter(([time]) => time > cut)]);
	return {
		...later,
		since: Math.min(earlier.since, later.since),
		logsSteps: earlier.logsSteps || later.logsSteps,
		signs: [...earlier.signs, ...later.signs.filter((time) => time > cut)],
		profile: join(earlier.profile, later.profile),
		model: join(earlier.model, later.model),
		context: join(earlier.context, later.context),
		doing: join(earlier.doing, later.doing),
	};
}
