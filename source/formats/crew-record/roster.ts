// A record's agents and sprints.
import {isSwapped, type ModelUse} from '../../crew/agent-history.ts';
import {describeModel} from '../../crew/describe.ts';
import {always, type Detail, detailsOf} from '../../crew/facts.ts';
import {minute} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import {phrase} from '../../text/words.ts';
import {readHistory} from './history.ts';
import {isReplayed, unlessUnknown} from './meanings.ts';
import type {Reading} from './reading.ts';
import type {RecordSprint} from './record.ts';
import {describeScope} from './work-details.ts';

export function readAgents(reading: Reading): void {
	const {record, timeline} = reading;
	const titles = new Map(record.projects?.map(({id, title}) => [id, title ?? id]));
	for (const agent of record.agents) {
		if (!reading.agentId(agent.id)) continue;
		const history = timeline.agent(agent.id, always);
		const projects = new Set([agent.project, ...(agent.projects ?? [])].flatMap((id) => id ?? []));
		history.since = timeOf(agent.since) ?? always;
		if (agent.history) {
			readHistory(history, agent.history);
			for (const alias of agent.history.aliases ?? []) timeline.aliases.set(alias, agent.id);
			continue;
		}
		history.standing = true;
		history.describe(always, {
			family: unlessUnknown(agent.family),
			details: detailsOf({
				Roles: phrase([record.pm === agent.id && 'project manager', ...(agent.roles ?? [])], ', '),
				Profile: agent.profile,
				Projects: [...projects].map((id) => titles.get(id) ?? id).join(', '),
			}),
		});
		if (agent.model)
			history.model.set(always, {requested: agent.model, requestedEffort: agent.effort});
	}
}

export function readGlow(reading: Reading): void {
	const {record, timeline, present} = reading;
	const start = timeOf(record.glow_window?.start);
	const step = (record.glow_window?.step_minutes ?? 5) * minute;
	const withHistory = new Set(record.agents.filter(({history}) => history).map(({id}) => id));
	for (const [id, {tokens_norm_5min: levels, context_pct: percent, state}] of Object.entries(
		record.glow ?? {},
	)) {
		if (!reading.agentId(id) || withHistory.has(id)) continue;
		const history = timeline.agents.get(id) ?? timeline.agent(id, start ?? present);
		if (percent !== undefined)
			history.context.set(present, {...history.context.at(present), percent});
		if (state)
			history.describe(present, {
				details: [...(history.profile.at(present)?.details ?? []), ['Recorded state', state]],
			});
		if (!levels) continue;
		history.glow = {start: start ?? present - levels.length * step, step, levels};
		for (const [index, level] of levels.entries()) {
			const end = history.glow.start + (index + 1) * step;
			if (level && end <= present) history.signs.add(end);
		}
	}
}

export function readModels(reading: Reading): void {
	const {record, timeline} = reading;
	const sampled = new Map<string, ModelUse>();
	const samples = record.models?.filter(isReplayed) ?? [];
	for (const sample of samples.sort((a, b) => timeOf(a.at) - timeOf(b.at))) {
		const at = timeOf(sample.at);
		const agent = reading.useAgent(sample.agent, at);
		if (!agent) continue;
		const use: ModelUse = {
			requested: unlessUnknown(sample.requested_model),
			served: unlessUnknown(sample.served_model),
			requestedEffort: sample.requested_effort,
			servedEffort: sample.served_effort,
		};
		timeline.agent(agent, at).model.set(at, use);
		const text = changeOfModel(sampled.get(agent), use);
		sampled.set(agent, use);
		if (!text) continue;
		const subject = {agent, sprint: sprintInHand(reading, agent, at)};
		const note = {...reading.note(sample), text};
		timeline.tables.marks.addPoint(at, {
			subject,
			origin: reading.row(sample, at),
			kind: 'model',
			note,
		});
	}
}

function changeOfModel(before: ModelUse | undefined, use: ModelUse): string | undefined {
	if (before && describeModel(before) === describeModel(use)) return undefined;
	if (isSwapped(use)) return describeModel(use);
	if (before && isSwapped(before)) return `served ${describeModel(use)} again, as asked`;
	return before && before.served !== use.served
		? `changed model from ${before.served} to ${use.served}`
		: undefined;
}

/** Ties a mark to a sprint, so that the sprint filter keeps it. */
function sprintInHand({timeline}: Reading, agent: string, at: number): string | undefined {
	const [run] = timeline.index('runs').open({at, since: at, agents: new Set([agent])});
	return run === undefined ? undefined : timeline.tables.runs.sprint.get(run);
}

export function readSprints(reading: Reading): void {
	for (const sprint of reading.record.sprints ?? []) {
		const history = reading.timeline.sprint(sprint.id, timeOf(sprint.opened_at) ?? always);
		history.end = timeOf(sprint.closed_at) ?? history.end;
		history.standing = sprint.standing ?? true;
		const title = sprint.title === sprint.id ? undefined : sprint.title;
		history.profile.set(always, {
			title,
			details: sprint.details ?? sprintDetails(sprint),
			original: sprint,
		});
	}
}

function sprintDetails(sprint: RecordSprint): Detail[] {
	return detailsOf({
		Project: sprint.project,
		'Sprint master': sprint.sprint_master,
		'Product owner': sprint.product_owner,
		Scope: describeScope(sprint),
	});
}
