import {always, type Detail, detailsOf} from '../../crew/facts.ts';
import {minute} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import {phrase} from '../../text/words.ts';
import {readHistory} from './history.ts';
import {unlessUnknown} from './meanings.ts';
import type {Reading} from './reading.ts';
import type {RecordSprint} from './record.ts';
import {describeScope} from './work-details.ts';

export function readAgents(reading: Reading): void {
	const {record, timeline} = reading;
	const titles = new Map(record.projects?.map(({id, title}) => [id, title ?? id]));
	// A session's name is unique only in its project, so that is kept. Other records only display it.
	const hasSessions = record.agents.some(({history}) =>
		history?.profile?.some(({program}) => program),
	);
	for (const agent of record.agents) {
		if (!reading.agentId(agent.id)) continue;
		const history = timeline.agent(agent.id, always);
		const projects = new Set([agent.project, ...(agent.projects ?? [])].flatMap((id) => id ?? []));
		history.since = timeOf(agent.since) ?? always;
		if (agent.history) {
			readHistory(history, agent.history);
			if (hasSessions) history.project = agent.project;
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
