// Puts a transcript's account of a run in the place of the harness's. See hosted-runs.ts.

import {groupBy} from '../../store/maps.ts';
import {least} from '../../store/numbers.ts';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {summaryOf} from '../../timeline/block-summary.ts';
import type {Block, BlockLists, Episode, EpisodeLists} from '../../timeline/episode.ts';
import {byTable} from '../../timeline/episode.ts';
import type {Series} from '../../timeline/series.ts';
import {changesOf, seriesOf} from '../../timeline/series.ts';
import type {Spawned} from '../../timeline/session-timeline.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {TableName} from '../../timeline/vocabulary.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import {lag} from '../../tracking/machine/turn.ts';
import type {PlacedSession} from './sessions.ts';
import {mapEpisodes} from './sessions.ts';

/** A sub-agent, and the harness's run that it turns out to be. */
export type Hosted = {
	readonly session: PlacedSession;
	readonly spawned: Spawned;
	readonly history: AgentHistory;
	readonly run: Episode<'runs'>;
};

/** The run as both tell it. `episodes` are the sub-agent's, under the run's subject. */
type Merged = Hosted & {readonly episodes: EpisodeLists; readonly last: Episode<'runs'>};

export function withHosted(harness: Timeline, hosted: readonly Hosted[], since: number): Timeline {
	if (hosted.length === 0) return harness;
	const merged = hosted.map(merge);
	const byRun = new Map(merged.map((each) => [each.run.subject.run, each]));
	const onWork = groupBy(merged, ({run}) => run.subject.work);
	const replace = (episode: Episode, table: TableName): Episode | undefined => {
		const own = byRun.get(episode.subject.run);
		if (!own) return episode;
		if (table === 'work') return withEndOfRuns(episode, onWork.get(episode.subject.work) ?? [own]);
		const {hasSteps} = own.spawned;
		if (table === 'usage') return hasSteps ? shownUntil(own.history.since, episode) : episode;
		if (table === 'runs' || hasSteps) return undefined;
		// With no steps to go by, the harness's stall stands, but only while the run lasts.
		return episode.start < own.last.end ? endBy(own.last.end, episode) : undefined;
	};
	const blocks = byTable<BlockLists>((table) => [
		...harness.blocks[table].map((block: Block) =>
			summaryOf(block).settled < since
				? block
				: [...block].flatMap((each) => replace(each, table) ?? []),
		),
		merged.flatMap(({episodes}): readonly Episode[] => episodes[table]),
	]);
	const agents = new Map(harness.agents);
	for (const [role = '', own] of groupBy(merged, ({run}) => run.subject.agent)) {
		const histories = [agents.get(role) ?? [], own.map(({history}) => history)].flat();
		agents.set(role, mergeHistories(histories));
	}
	const aliases = new Map(merged.map(({spawned, run}) => [spawned.id, run.subject.agent ?? '']));
	const tokens = least([
		harness.recordedFrom.tokens ?? endOfTime,
		...merged.map(({episodes}) => episodes.usage[0]?.start),
	]);
	return {...harness, blocks, agents, aliases, recordedFrom: {...harness.recordedFrom, tokens}};
}

/** The harness's completion ends the run, unless the sub-agent is heard from later. */
function merge(hosted: Hosted): Merged {
	const {session, spawned, history, run} = hosted;
	const isCompleted = run.outcome !== 'lost' && run.outcome !== 'end not recorded';
	const isEnded = isCompleted && (history.signs.at(-1) ?? run.end) <= run.end + lag;
	const {episodes} = mapEpisodes(session, (episode, table) => {
		const {agent, peer, work} = episode.subject;
		if (agent !== spawned.id) return undefined;
		const task = table === 'work' ? undefined : run.subject.work;
		const moved = {...episode, subject: {...run.subject, peer, work: task ?? work}};
		// Its errand stands in for its task until the harness names one.
		if (table === 'work' && run.subject.work !== undefined) return shownUntil(run.start, moved);
		if (!isEnded || episode.end === episode.start) return moved;
		return table === 'runs' || episode.from < run.end ? endBy(run.end, moved) : undefined;
	});
	const [first] = episodes.runs;
	const runs = episodes.runs.map((each) => {
		const isFirst = each.start === first?.start;
		const start = isFirst ? Math.min(run.start, each.start) : each.start;
		const outcome = isCompleted && (isEnded || isFirst) ? run.outcome : each.outcome;
		return {...each, start, from: each.from === each.start ? start : each.from, outcome};
	});
	return {...hosted, episodes: {...episodes, runs}, last: runs.at(-1) ?? run};
}

function shownUntil(time: number, episode: Episode): Episode | undefined {
	return episode.from < time ? {...episode, until: Math.min(time, episode.until)} : undefined;
}

function endBy(time: number, episode: Episode): Episode {
	if (episode.end <= time) return episode;
	const outcome = episode.outcome === 'lost' ? undefined : episode.outcome;
	return {...episode, end: Math.max(time, episode.start), outcome};
}

/** Work that a run was keeping open ends with the last of its runs. */
function withEndOfRuns(work: Episode, runs: readonly Merged[]): Episode {
	const ends = runs.map(({last}) => last).sort((a, b) => a.end - b.end);
	const {end, outcome} = ends.at(-1) as Episode<'runs'>;
	if (work.until < endOfTime && work.end < end) return work;
	const otherwise = work.outcome === 'lost' ? 'completed' : work.outcome;
	return {
		...work,
		end: Math.max(end, work.start),
		outcome: outcome === 'lost' ? 'lost' : otherwise,
	};
}

/** A role, with all the sub-agents that have played it. */
function mergeHistories(histories: readonly AgentHistory[]): AgentHistory {
	const all = <Value>(own: (history: AgentHistory) => Series<Value>): Series<Value> =>
		seriesOf(histories.flatMap((history) => changesOf(own(history))));
	return {
		...(histories[0] as AgentHistory),
		since: least(histories.map(({since}) => since)),
		logsSteps: true,
		signs: histories.flatMap(({signs}) => signs).sort((a, b) => a - b),
		model: all(({model}) => model),
		context: all(({context}) => context),
		doing: all(({doing}) => doing),
	};
}
