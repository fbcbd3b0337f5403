// A session's timeline as compact JSON. The history's files and the stream between two crew-tops
// both hold this form, so a change here needs a new version of each.

import {noDigest} from '../store/digest.ts';
import type {
	AgentHistory,
	ContextUse,
	ModelUse,
	Profile,
	Whereabouts,
} from '../timeline/agent-history.ts';
import {newHistory} from '../timeline/agent-history.ts';
import type {Episode, EpisodeLists} from '../timeline/episode.ts';
import {byTable, episodeOf} from '../timeline/episode.ts';
import type {Series} from '../timeline/series.ts';
import {emptySeries} from '../timeline/series.ts';
import type {Bill, Edit, SessionTimeline} from '../timeline/session-timeline.ts';
import type {TableName, UsageNote} from '../timeline/vocabulary.ts';
import {endOfTime, tableNames} from '../timeline/vocabulary.ts';
import type {Column} from './columns.ts';
import {fromGaps, hasLength, packColumn, toGaps, unpackColumn} from './columns.ts';
import type {StoredEpisodes} from './stored-episodes.ts';
import {columnsFit, restoreEpisodes, storeEpisodes, wholePathOf} from './stored-episodes.ts';

type PackedSeries<Value> = Column<Value> & {readonly times: readonly number[]};

type PackedAgent = Pick<AgentHistory, 'since' | 'logsSteps' | 'isOnRoster'> & {
	readonly id: string;
	readonly until?: number;
	readonly signs: readonly number[];
	readonly profile: PackedSeries<Profile>;
	readonly model: PackedSeries<ModelUse>;
	readonly context: PackedSeries<ContextUse>;
	readonly doing: PackedSeries<string>;
	readonly process?: PackedSeries<Whereabouts>;
};

type Rearranged =
	'file' | 'agents' | 'sprints' | 'episodes' | 'edits' | 'bills' | 'telemetry' | 'steps';

export type PackedTimeline = Omit<SessionTimeline, Rearranged> & {
	readonly file: string;
	readonly agents: readonly PackedAgent[];
	readonly sprints: readonly {readonly id: string; readonly start: number}[];
	readonly episodes: {readonly [Name in TableName]?: StoredEpisodes};
	/** As points, whose id is that of the path. */
	readonly edits: StoredEpisodes;
	/** As points, whose kind is the model and whose note has the dollars. */
	readonly bills: StoredEpisodes;
};

/** A call's description and path, and an edit's path, are left out. */
export function packTimeline(timeline: SessionTimeline): PackedTimeline {
	const {file, agents, episodes, edits, bills, telemetry, steps, ...same} = timeline;
	const point = (fact: Edit | Bill, kind: string | undefined, note: UsageNote): Episode =>
		episodeOf<'usage'>({...fact, origin: fact, start: fact.at, end: fact.at, kind, note});
	const tables = tableNames.flatMap((table) => {
		const list: readonly Episode[] =
			table === 'calls'
				? episodes.calls.map((call) => ({...call, note: undefined}))
				: episodes[table];
		return list.length > 0 ? [[table, storeEpisodes(list)]] : [];
	});
	return {
		...same,
		file: wholePathOf(file.path),
		agents: agents.map(([id, history]) => packAgent(id, history)),
		sprints: timeline.sprints.map(([id, start]) => ({id, start})),
		episodes: Object.fromEntries(tables),
		edits: storeEpisodes(edits.map((edit) => point(edit, undefined, {id: edit.pathId}))),
		bills: storeEpisodes(bills.map((bill) => point(bill, bill.model, {cost: bill.usd}))),
	};
}

function packAgent(id: string, history: AgentHistory): PackedAgent {
	const {since, until, isOnRoster, logsSteps, signs, profile, model, context, doing, process} =
		history;
	const profiles = profile.values.map((each) => ({
		...each,
		session: each?.session && {...each.session, file: wholePathOf(each.session.file)},
	}));
	return {
		id,
		since,
		...(until < endOfTime && {until}),
		...(isOnRoster && {isOnRoster}),
		logsSteps,
		signs: toGaps(signs),
		profile: packSeries<Profile>({...profile, values: profiles}),
		model: packSeries(model),
		context: packSeries(context),
		doing: packSeries(doing),
		...(process.times.length > 0 && {process: packSeries(process)}),
	};
}

const packSeries = <Value>({times, values}: Series<Value>): PackedSeries<Value> => ({
	times: toGaps(times),
	...packColumn(values),
});

/** What a schema cannot check. */
export function partsFit({episodes, edits, bills, agents}: PackedTimeline): boolean {
	const series = agents.flatMap(({profile, model, context, doing, process}) => [
		profile,
		model,
		context,
		doing,
		...(process ? [process] : []),
	]);
	return (
		[...Object.values(episodes), edits, bills].every(columnsFit) &&
		series.every((each) => hasLength(each, each.times.length))
	);
}

export function unpackTimeline(packed: PackedTimeline): SessionTimeline {
	const points = (table: StoredEpisodes): Episode<'usage'>[] =>
		restoreEpisodes(table) as Episode<'usage'>[];
	const factOf = ({start: at, file, line, subject}: Episode): Omit<Edit, 'pathId'> => ({
		at,
		file,
		line,
		subject,
	});
	return {
		...packed,
		file: {path: packed.file},
		telemetry: undefined,
		agents: packed.agents.map((agent) => [agent.id, unpackAgent(agent)]),
		sprints: packed.sprints.map(({id, start}) => [id, start]),
		episodes: byTable<EpisodeLists>((name) => {
			const table = packed.episodes[name];
			return table ? restoreEpisodes(table) : [];
		}),
		edits: points(packed.edits).map((each) => ({
			...factOf(each),
			pathId: each.note?.id ?? noDigest,
		})),
		bills: points(packed.bills).map((each) => ({
			...factOf(each),
			model: each.kind,
			usd: each.note?.cost ?? 0,
		})),
	};
}

function unpackAgent({id: _, process, ...agent}: PackedAgent): AgentHistory {
	return {
		...newHistory(agent.since),
		...agent,
		signs: fromGaps(agent.signs),
		profile: unpackSeries(agent.profile),
		model: unpackSeries(agent.model),
		context: unpackSeries(agent.context),
		doing: unpackSeries(agent.doing),
		process: process ? unpackSeries(process) : emptySeries(),
	};
}

function unpackSeries<Value>(series: PackedSeries<Value>): Series<Value> {
	const times = fromGaps(series.times);
	const valueAt = unpackColumn(series);
	return {times, values: times.map((_, row) => valueAt(row))};
}
