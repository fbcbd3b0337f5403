// A *reading* is a session's timeline as one crew-top tracked it. The latest reading wins, so that a
// better parser corrects the past. An earlier one adds only what the later one cannot have: calls that
// were cut out of a log, and the time of files that are gone or were too old to be opened.

import {uniqueBy} from '../store/maps.ts';
import type {AgentHistory} from '../timeline/agent-history.ts';
import {latestProfile} from '../timeline/agent-history.ts';
import type {Episode, EpisodeLists} from '../timeline/episode.ts';
import {byTable, shownUntil} from '../timeline/episode.ts';
import type {Series} from '../timeline/series.ts';
import {changesOf, seriesOf} from '../timeline/series.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import type {TableName} from '../timeline/vocabulary.ts';
import {endOfTime} from '../timeline/vocabulary.ts';
import {withLostMoney} from './lost-money.ts';
import {wholePathOf} from './stored-episodes.ts';
import type {KeptTimeline} from './stored-timeline.ts';

/** `files` are those that `later` was read from. Returns `later` itself if it lacks nothing. */
export function withLostParts<Later extends SessionTimeline>(
	later: Later,
	files: readonly string[],
	earlier: KeptTimeline,
): Later {
	const lacksFiles = earlier.kept.files.some((file) => !files.includes(file));
	const lost = lostAgents(later, earlier, lacksFiles);
	const isPartial = lacksFiles || lost.size > 0;
	return withLostMoney(isPartial ? spliced(later, earlier, lost) : later, earlier);
}

/** The agents of which `later` lacks all or a part, and those that it has made up for want of a file. */
function lostAgents(
	later: SessionTimeline,
	earlier: KeptTimeline,
	lacksFiles: boolean,
): Set<string | undefined> {
	const firstSigns = new Map(later.agents.map(([id, {signs}]) => [id, signs[0] ?? endOfTime]));
	const beginEarlier = earlier.agents.filter(
		([id, {signs}]) => (signs[0] ?? endOfTime) < (firstSigns.get(id) ?? Infinity),
	);
	// Only the session's own log says what its sub-agents were for.
	const isAllLost =
		beginEarlier.some(([id]) => id === earlier.id) ||
		(lacksFiles && later.lastLineAt < earlier.lastLineAt);
	// A sub-agent's id may come from its parent's file, and be another one without that.
	const known = new Map(earlier.agents);
	const renamed = later.agents.filter(([id, history]) => {
		const file = wholePathOf(latestProfile(history).session?.file ?? '');
		return lacksFiles && !known.has(id) && earlier.kept.files.includes(file);
	});
	const agents = [...(isAllLost ? earlier.agents : beginEarlier), ...renamed];
	return new Set([...agents.map(([id]) => id), ...onlyHeardOf(later, earlier)]);
}

/** The sub-agents that the session knows only from its own log, and whose steps the other has. */
export function onlyHeardOf(session: SessionTimeline, other: SessionTimeline): string[] {
	const withSteps = ({agents, spawns}: SessionTimeline): Set<string> => {
		const histories = new Map(agents);
		const full = spawns.filter(({id, hasSteps}) => hasSteps && histories.get(id)?.logsSteps);
		return new Set(full.map(({id}) => id));
	};
	const [own, others] = [withSteps(session), withSteps(other)];
	return session.spawns.flatMap(({id}) => (others.has(id) && !own.has(id) ? id : []));
}

/** The history has no text for these, so the later reading's are better wherever it has them. */
const tablesWithText = new Set<TableName>(['calls', 'work']);

/** What was over by the earlier reading's last line comes from that one, and the rest from the later. */
function spliced<Later extends SessionTimeline>(
	later: Later,
	earlier: SessionTimeline,
	lost: ReadonlySet<string | undefined>,
): Later {
	const cut = earlier.lastLineAt;
	const [before, after] = [new Map(earlier.agents), new Map(later.agents)];
	const isFromEarlier = (episode: Episode, table: TableName): boolean => {
		// The prompt that commissions a session names it as the recipient.
		const agent = episode.subject.agent ?? episode.subject.peer ?? later.id;
		if (lost.has(agent) && (!after.has(agent) || later.lastLineAt < cut)) return true;
		const isOver = Math.max(episode.from, shownUntil(episode)) <= cut;
		const wasKnown = agent === earlier.id || before.has(agent);
		return isOver && (lost.has(agent) || (wasKnown && !tablesWithText.has(table)));
	};
	const episodes = byTable<EpisodeLists>((table) =>
		[
			...earlier.episodes[table].filter((each) => isFromEarlier(each, table)),
			...later.episodes[table].filter((each) => !isFromEarlier(each, table)),
		].sort((a, b) => a.start - b.start),
	);
	const agents = [...new Map([...before, ...after])].flatMap(([id, history]) => {
		const [old, recent] = [before.get(id), after.get(id)];
		if (!lost.has(id)) return [[id, history] as const];
		if (old) return [[id, splicedHistory(old, cut, recent)] as const];
		return history.signs.some((time) => time > cut) ? [[id, history] as const] : [];
	});
	const {file, folder, remote, isInCheckout} = lost.has(later.id) ? earlier : later;
	const spawns = [...later.spawns, ...earlier.spawns.filter(({id}) => lost.has(id))];
	return {
		...later,
		file,
		folder,
		remote,
		isInCheckout,
		lastLineAt: Math.max(later.lastLineAt, cut),
		ids: [...new Set([...earlier.ids, ...later.ids])],
		recordedFrom: {...later.recordedFrom, ...earlier.recordedFrom},
		agents,
		sprints: [...new Map([...later.sprints, ...earlier.sprints])],
		episodes,
		spawns: uniqueBy(spawns, ({id}) => id),
		edits: uniqueBy([...earlier.edits, ...later.edits], ({at, pathId}) => `${at} ${pathId}`),
		plansLeft: [...new Set([...earlier.plansLeft, ...later.plansLeft])],
		plansTakenOver: [...new Set([...earlier.plansTakenOver, ...later.plansTakenOver])],
	};
}

function splicedHistory(
	earlier: AgentHistory,
	cut: number,
	later: AgentHistory | undefined,
): AgentHistory {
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
