// Exports what is in view as one Crew Record.

import path from 'node:path';
import {costToJson, namedTokens} from '../crew/json/snapshot-json.ts';
import type {CrewQuery} from '../crew/query/query.ts';
import {isFiltering, projectName} from '../crew/query/view.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {signsAroundWaits} from '../crew/totals/away.ts';
import {
	type CrewRecord,
	type intervalLists,
	type RecordEpisode,
	recordVersions,
} from '../harnesses/crew-record/record.ts';
import {uniqueBy} from '../store/maps.ts';
import {least} from '../store/numbers.ts';
import {compareText} from '../store/order.ts';
import {toTimestamp} from '../text/timestamp.ts';
import {phrase} from '../text/words.ts';
import {
	type Capability,
	exportedTables,
	startOfTime,
	type TableName,
} from '../timeline/vocabulary.ts';
import {agentItem, glowOf, listExportedAgents, listModels} from './agents.ts';
import {listEvents} from './events.ts';
import {findHumans} from './humans.ts';
import {deliveryItem, episodeItem, intervalItem, optionalTimestamp} from './items.ts';
import {listSprintItems} from './sprints.ts';
import {recordOf, Versions} from './versions.ts';
import {workItem} from './work-items.ts';

/** A record whose long lists are generated while it is being written. */
export type LazyRecord = {
	readonly [Key in keyof CrewRecord]: Lazy<CrewRecord[Key]>;
};

type Lazy<Value> = Value extends readonly (infer Item)[] ? Iterable<Item> : Value;

export function exportRecord(snapshot: Snapshot, clock: number): LazyRecord {
	const unchanged = unchangedRecord(snapshot.query);
	if (!unchanged) return buildRecord(snapshot, clock);
	const {schema_version: _, generated_at, now, ...rest} = unchanged;
	return {schema_version: recordVersions[0], generated_at, now, ...rest};
}

/** The crew's only source, if that is a record and the view changes nothing in it. */
function unchangedRecord({crew, view}: CrewQuery): CrewRecord | undefined {
	const [project] = crew.projects;
	const isAlone = crew.sources.length === 1 && !crew.isLowerBound;
	const record = project && isAlone ? recordOf(project) : undefined;
	if (!project || !record || view.at !== project.timeline.present) return undefined;
	const derivesStalls = !record.stalls && project.timeline.recordedFrom.stalls === startOfTime;
	const isFiltered = view.since > startOfTime || isFiltering(view.filter);
	return derivesStalls || isFiltered ? undefined : record;
}

function buildRecord(snapshot: Snapshot, clock: number): LazyRecord {
	const {at, query, nudges} = snapshot;
	const {crew, view} = query;
	const versions = new Versions(snapshot);
	const messages = [
		...versions.current('deliveries'),
		...(nudges ? versions.current('nudges') : []),
	];
	const humans = findHumans(snapshot, messages.length > 0);
	const deliveries = messages
		.map((message) => deliveryItem(message, at, humans))
		.sort((a, b) => compareText(a.sent_at, b.sent_at) || (a.sequence ?? 0) - (b.sequence ?? 0));
	const exported = listExportedAgents(snapshot, versions);
	const kept = exported.filter(({isFilteredOut}) => !isFilteredOut);
	const models = listModels(kept, view).sort((a, b) => compareText(a.at, b.at));
	const spansProjects = new Set(crew.timelines.map(({scope}) => scope.project)).size > 1;
	const agents = exported.map((agent) =>
		agentItem(agent, view, spansProjects ? agent.project.name : undefined),
	);
	const projectItems = uniqueBy(
		[
			...agents.flatMap(({project}) => (project ? [{id: project}] : [])),
			...crew.projects
				.flatMap((project) => recordOf(project)?.projects ?? [])
				.filter(({id}) => view.filter.projects?.includes(id) !== false),
		],
		({id}) => id,
	);
	const isListed: Partial<Record<TableName, boolean>> = {
		work: true,
		deliveries: true,
		nudges: nudges !== undefined,
		stalls: query.records('stalls'),
		findings: query.records('findings'),
		cyber: query.records('cyber'),
		fanouts: crew.projects.some(
			(project) => recordOf(project)?.fanouts ?? project.timeline.blocks.fanouts.length,
		),
	};
	const intervals = (table: (typeof intervalLists)[number]) =>
		isListed[table] ? map(versions.current(table), (one) => intervalItem(one, at)) : undefined;
	const manager = exported.find(
		({project, original}) => original && original.id === recordOf(project)?.pm,
	);

	return {
		schema_version: recordVersions[0],
		generated_at: toTimestamp(clock),
		now: toTimestamp(at),
		source: describeSource(query),
		synthetic: crew.isAllSynthetic,
		// An export is shared with others, so it names no folder above the source.
		unread: crew.unread.map((source) => ({...source, path: path.basename(source.path)})),
		operator_seen: operatorSeen(query),
		recorded_from: recordedFrom(snapshot),
		tokens: namedTokens(snapshot.tokens) ?? undefined,
		cost: costToJson(snapshot.cost) ?? undefined,
		pm: manager?.id,
		projects: projectItems.length > 0 ? projectItems : undefined,
		agents: [...humans.agents, ...agents],
		sprints: listSprintItems(snapshot, versions),
		work: map(versions.current('work'), (version) => workItem(version, at)),
		deliveries: deliveries.length > 0 || query.records('nudges') ? deliveries : undefined,
		events: listEvents(versions, deliveries),
		nudges: nudges && {
			operator: humans.operator,
			definition: crew.projects
				.map((project) => recordOf(project)?.nudges?.definition)
				.find(Boolean),
			total: nudges.total,
			by_recipient: Object.fromEntries(nudges.byRecipient),
		},
		fanouts: intervals('fanouts'),
		stalls: intervals('stalls'),
		findings: intervals('findings'),
		cyber: intervals('cyber'),
		models: models.length > 0 ? models : undefined,
		...glowOf(kept, at),
		episodes: listEpisodes(snapshot, versions, isListed),
	};
}

/** The episodes and earlier versions that fit none of the record's standard lists. */
function* listEpisodes(
	{at}: Snapshot,
	versions: Versions,
	isListed: Partial<Record<TableName, boolean>>,
): Generator<RecordEpisode> {
	for (const table of exportedTables) {
		const rest = isListed[table] ? versions.earlier(table) : versions.all(table);
		for (const version of rest) yield episodeItem(version, at);
	}
}

function recordedFrom({at, query, nudges}: Snapshot): CrewRecord['recorded_from'] {
	const capabilities: Capability[] = ['sprints', 'stalls', 'findings', 'cyber', 'nudges', 'tokens'];
	const entries = capabilities.flatMap((capability) => {
		const from = least(query.crew.timelines.map(({recordedFrom}) => recordedFrom[capability]));
		// Nudges that only a summary counts are known only at the present.
		if (from > at)
			return capability === 'nudges' && nudges ? [[capability, optionalTimestamp(at)]] : [];
		return from === startOfTime ? [] : [[capability, optionalTimestamp(from)]];
	});
	return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Without these times, the person would seem away while they were in a session that is left out. */
function operatorSeen(query: CrewQuery): CrewRecord['operator_seen'] {
	const {since, filter, elsewhere} = query.view;
	const isWhole = since === startOfTime && !isFiltering(filter) && !elsewhere?.times.length;
	const signs = isWhole ? [] : signsAroundWaits(query);
	return signs.length > 0 ? signs.map((time) => ({at: toTimestamp(time)})) : undefined;
}

/** Names the formats but no paths, because an export is shared with others. */
function describeSource({crew, view}: CrewQuery): string {
	const formats = new Set(crew.sources.flatMap(({format}) => format ?? []));
	const {agents, sprints, projects} = view.filter;
	const quoted = new Set(crew.projects.flatMap((project) => recordOf(project)?.source ?? []));
	return phrase([
		crew.isAllSynthetic && 'Synthetic.',
		`Exported by crew-top from ${[...formats].join(', ') || 'empty'} sources.`,
		agents && `Only what concerns agent ${agents.join(', ')}.`,
		sprints && `Only sprint ${sprints.join(', ')}.`,
		projects && `Only project ${projects.map(projectName).join(', ')}.`,
		view.since > startOfTime && `What ended before ${toTimestamp(view.since)} is left out.`,
		...[...quoted].map((source) => `A source says: ${source}`),
	]);
}

function* map<Item, Result>(
	items: Iterable<Item>,
	convert: (item: Item) => Result,
): Generator<Result> {
	for (const item of items) yield convert(item);
}
