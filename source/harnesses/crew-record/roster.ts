import {minute} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import {phrase} from '../../text/words.ts';
import {type Detail, detailsOf, startOfTime} from '../../timeline/vocabulary.ts';
import {readHistory, type Tell} from './history.ts';
import {unlessUnknown} from './meanings.ts';
import type {Reading} from './reading.ts';
import type {RecordSprint} from './record.ts';
import {describeScope} from './work-details.ts';

const tellerOf =
	(reading: Reading, id: string): Tell =>
	(at, facts) =>
		reading.harness.emit(reading.rowAt(at), {type: 'agent', id, ...facts});

/** Comes last, so that an agent's own `since` overrules its first mention. */
export function readAgents(reading: Reading): void {
	const {record} = reading;
	const agents = record.agents.filter(({id}) => reading.agentId(id));
	const titles = new Map(record.projects?.map(({id, title}) => [id, title ?? id]));
	// A session's name is unique only in its project, so that is kept. Other records only display it.
	const hasSessions = agents.some(({history}) => history?.profile?.some(({program}) => program));
	const detailsById = new Map<string, Detail[]>();
	for (const agent of agents) {
		const tell = tellerOf(reading, agent.id);
		if (agent.history) {
			readHistory(agent.history, tell);
			if (hasSessions) tell(startOfTime, {constants: {project: agent.project}});
			continue;
		}
		const projects = new Set([agent.project, ...(agent.projects ?? [])].flatMap((id) => id ?? []));
		const details = detailsOf({
			Roles: phrase([record.pm === agent.id && 'project manager', ...(agent.roles ?? [])], ', '),
			Profile: agent.profile,
			Projects: [...projects].map((id) => titles.get(id) ?? id).join(', '),
		});
		detailsById.set(agent.id, details);
		tell(startOfTime, {
			profile: {family: unlessUnknown(agent.family), details},
			model: agent.model ? {requested: agent.model, requestedEffort: agent.effort} : undefined,
			constants: {isOnRoster: true},
		});
	}
	readGlow(reading, detailsById);
	for (const {id, since} of agents)
		tellerOf(reading, id)(startOfTime, {constants: {since: timeOf(since) ?? startOfTime}});
}

function readGlow(reading: Reading, detailsById: ReadonlyMap<string, Detail[]>): void {
	const {record, present} = reading;
	const windowStart = timeOf(record.glow_window?.start);
	const step = (record.glow_window?.step_minutes ?? 5) * minute;
	const withHistory = new Set(record.agents.filter(({history}) => history).map(({id}) => id));
	for (const [id, glow] of Object.entries(record.glow ?? {})) {
		if (!reading.agentId(id) || withHistory.has(id)) continue;
		const {tokens_norm_5min: levels, context_pct: percent, state} = glow;
		const tell = tellerOf(reading, id);
		tell(windowStart ?? present, {});
		if (percent !== undefined) tell(present, {context: {percent}});
		if (state)
			tell(present, {
				profile: {details: [...(detailsById.get(id) ?? []), ['Recorded state', state]]},
			});
		if (!levels) continue;
		const start = windowStart ?? present - levels.length * step;
		tell(present, {constants: {glow: {start, step, levels}}});
		for (const [index, level] of levels.entries()) {
			const end = start + (index + 1) * step;
			if (level && end <= present) tell(end, {isActive: true});
		}
	}
}

export function readSprints(reading: Reading): void {
	for (const sprint of reading.record.sprints ?? []) {
		const {id, title, details = sprintDetails(sprint), standing = true} = sprint;
		const profile = {title: title === id ? undefined : title, details, original: sprint};
		const row = reading.rowAt(timeOf(sprint.opened_at) ?? startOfTime);
		reading.harness.emit(row, {
			type: 'sprint',
			id,
			end: timeOf(sprint.closed_at),
			isDeclared: standing,
			profile,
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
