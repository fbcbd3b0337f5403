// The agents of an export.

import type {Entry} from '../crew/query/crew.ts';
import type {ProjectTimeline} from '../crew/query/project-timeline.ts';
import type {View} from '../crew/query/view.ts';
import {isFiltering} from '../crew/query/view.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {
	type CrewRecord,
	type RecordAgent,
	type RecordGlow,
	type RecordModel,
	unknown,
} from '../harnesses/crew-record/record.ts';
import {minute} from '../text/duration.ts';
import {timeOf, toTimestamp} from '../text/timestamp.ts';
import type {AgentHistory} from '../timeline/agent-history.ts';
import {valueAt} from '../timeline/series.ts';
import {exportedTables, startOfTime} from '../timeline/vocabulary.ts';
import {changesIn, glowUpTo, writeHistory, writeProfile} from './history.ts';
import {optionalTimestamp} from './items.ts';
import {recordOf, type Versions} from './versions.ts';

type ExportedAgent = Entry<AgentHistory> & {
	readonly original: RecordAgent | undefined;
	/** `--agent` leaves it out. It is there only because an episode, or a sub-agent, names it. */
	readonly isFilteredOut: boolean;
};

/** The agents in the view, and those that its episodes name. */
export function listExportedAgents(
	{query, agents, at}: Snapshot,
	versions: Versions,
): ExportedAgent[] {
	const wanted = new Set(agents.flatMap(({id, parent}) => [id, parent]));
	const {since, filter} = query.view;
	const isWhole = since === startOfTime && !isFiltering(filter);
	return query.selections.flatMap(([project, selection]) => {
		const named = namedAgents(project, versions);
		const originals = new Map(recordOf(project)?.agents.map((agent) => [agent.id, agent]));
		return [...project.timeline.agents]
			.filter(
				([id, {since}]) =>
					named.has(id) || (since <= at && (isWhole || wanted.has(project.agentId(id)))),
			)
			.map(([id, history]) => ({
				project,
				id: project.agentId(id),
				history,
				original: originals.get(id),
				localId: id,
				isFilteredOut: selection.agents?.has(id) === false || history.until === startOfTime,
			}));
	});
}

function namedAgents(project: ProjectTimeline, versions: Versions): Set<string | undefined> {
	const named = new Set<string | undefined>();
	for (const name of exportedTables) {
		for (const row of versions.rows(name).find(([owner]) => owner === project)?.[1] ?? []) {
			const {agent, peer} = row.subject;
			named.add(agent).add(peer);
		}
	}
	return named;
}

export function agentItem(
	agent: ExportedAgent,
	view: View,
	projectName: string | undefined,
): RecordAgent {
	const {project, id, history, original} = agent;
	const aliases = project.aliasesOf(agent.localId);
	const host = project.hostOf(agent.localId);
	const model = valueAt(history.model, view.at);
	const crewId = (own: string): string => project.agentId(own);
	const identity = {
		id,
		family: valueAt(history.profile, view.at)?.family ?? unknown,
	};
	const projectId = original?.project ?? projectName;
	if (agent.isFilteredOut) {
		const profile = writeProfile(history, view, crewId);
		return {...identity, project: projectId, history: {filtered_out: true, host, profile}};
	}
	return {
		...original,
		...identity,
		model: original ? original.model : model?.requested,
		effort: original ? original.effort : model?.requestedEffort,
		since: optionalTimestamp(history.since),
		project: projectId,
		history: {
			host,
			...writeHistory(history, view, crewId),
			aliases: aliases.length > 0 ? aliases : undefined,
		},
	};
}

export function listModels(exported: readonly ExportedAgent[], view: View): RecordModel[] {
	return exported.flatMap(({project, id, history, original}) => {
		const recorded = recordOf(project)?.models?.filter(({agent}) => agent === original?.id);
		const sources = new Map(recorded?.map(({at, source}) => [timeOf(at), source]));
		return changesIn(history.model, view).flatMap(([time, model]): RecordModel[] => {
			const at = optionalTimestamp(time) ?? optionalTimestamp(history.since);
			if (!model?.served || !at) return [];
			return [
				{
					agent: id,
					at,
					requested_model: model.requested ?? unknown,
					requested_effort: model.requestedEffort,
					served_model: model.served,
					served_effort: model.servedEffort,
					source: sources.get(time),
					known_from: at,
				},
			];
		});
	});
}

/** Activity levels. `glow` has one time window, so levels with another are in `history` only. */
export function glowOf(
	exported: readonly ExportedAgent[],
	at: number,
): Pick<CrewRecord, 'glow' | 'glow_window'> {
	const window = exported.map(({history}) => glowUpTo(history.glow, at)).find(Boolean);
	const entries = exported.flatMap(({project, id, history, original}): [string, RecordGlow][] => {
		const glow = glowUpTo(history.glow, at);
		const fits = glow && glow.start === window?.start && glow.step === window.step;
		const percent = valueAt(history.context, at)?.percent;
		const isPresent = at >= (project.timeline.present ?? at);
		const item = {
			tokens_norm_5min: fits ? glow.levels : undefined,
			context_pct: percent === undefined ? undefined : Math.min(100, percent),
			state: original && isPresent ? recordOf(project)?.glow?.[original.id]?.state : undefined,
		};
		return Object.values(item).some((value) => value !== undefined) ? [[id, item]] : [];
	});
	return {
		glow: entries.length > 0 ? Object.fromEntries(entries) : undefined,
		glow_window: window && {start: toTimestamp(window.start), step_minutes: window.step / minute},
	};
}
