// The snapshot as `snapshot --json` prints it. schemas/snapshot.schema.json describes each field.

import {type Cost, priceListDate} from '../../pricing/cost.ts';
import type {Tokens} from '../../pricing/tokens.ts';
import {second} from '../../text/duration.ts';
import {toTimestamp} from '../../text/timestamp.ts';
import {onlyPaneId} from '../../timeline/host.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import {describeAlarm, describeOrigin} from '../incidents/describe.ts';
import {incidentEvidence} from '../incidents/incidents.ts';
import {countedFrom, type Fact} from '../query/fact.ts';
import type {HostStatus} from '../query/host-status.ts';
import type {Agent} from '../snapshot/agent-states.ts';
import {nudgeEffect, stallResponses} from '../snapshot/nudges.ts';
import type {Incidents, Snapshot} from '../snapshot/snapshot.ts';
import type {Sprint} from '../snapshot/sprints.ts';
import type {UsageLimit} from '../snapshot/usage-limits.ts';

export const timeOrNull = (time: number | undefined): string | null =>
	time === undefined || time === startOfTime ? null : toTimestamp(time);

export function namedTokens(tokens: Tokens | undefined): Record<string, number> | null {
	if (!tokens) return null;
	return {input: tokens[0], output: tokens[1], cache_creation: tokens[2], cache_read: tokens[3]};
}

export function costToJson(cost: Cost | undefined): object | null {
	if (!cost) return null;
	return {usd: cost.usd, unpriced_models: cost.unpricedModels, lower_bound: cost.isLowerBound};
}

export function snapshotToJson(snapshot: Snapshot): object {
	const {at, query, work, stalls, findings, cyber} = snapshot;
	const sprints = snapshot.sprints();
	const incident = (fact: Fact<'stalls' | 'findings' | 'cyber'>): object => ({
		...episode(fact),
		evidence: incidentEvidence(fact, at, snapshot.nameOf) || null,
		origin: describeOrigin(fact),
	});
	const incidents = <Name extends 'stalls' | 'findings' | 'cyber'>(
		counted: Incidents<Name> | undefined,
		ownFields: (fact: Fact<Name>) => object,
	): object | null => {
		const open = counted?.open.map((fact) => ({...incident(fact), ...ownFields(fact)}));
		return counted ? {open, total: counted.total} : null;
	};
	return {
		schema_version: 'crew-top.snapshot.v1',
		at: toTimestamp(at),
		since: timeOrNull(query.view.since),
		synthetic: query.crew.isSynthetic,
		sources: query.crew.sources.map(({path, format, rows, skipped, newest, trouble}) => ({
			path,
			format: format ?? null,
			rows,
			skipped,
			newest_at: timeOrNull(newest),
			trouble: trouble ?? null,
		})),
		unread: query.crew.unread,
		hosts: query.crew.hosts.map(hostToJson),
		needs_you: snapshot.alarms.map((alarm) => ({
			type: alarm.type,
			...episode(alarm.fact),
			...reasonToJson(alarm.fact),
			summary: describeAlarm(alarm, at, snapshot.fullNameOf),
		})),
		agents: snapshot.agents.map(agentToJson),
		sprints: sprints?.filter(({end}) => end === undefined).map(sprintToJson) ?? null,
		closed_sprints: sprints?.filter(({end}) => end !== undefined).map(sprintToJson) ?? null,
		work: {...work, open: work.open.map((fact) => workToJson(fact, snapshot))},
		stalls: incidents(stalls, ({note}) => ({quiet_since: timeOrNull(note.quietSince)})),
		findings: findings
			? {
					...incidents(findings, ({kind, note}) => ({kind, severity: note.severity ?? null})),
					by_kind: Object.fromEntries(findings.byKind),
				}
			: null,
		cyber: incidents(cyber, ({kind, note}) => ({action: kind, reason: note.reason ?? null})),
		nudges: nudgesToJson(snapshot),
		tokens: namedTokens(snapshot.tokens),
		cost: costToJson(snapshot.cost),
		prices_as_of: priceListDate,
		usage_limits: snapshot.usageLimits.map(usageLimitToJson),
	};
}

function episode(fact: Fact): object {
	return {
		agent: fact.agent ?? null,
		host: fact.host ?? null,
		work: fact.work ?? null,
		started_at: toTimestamp(countedFrom(fact)),
		source: fact.provenance,
	};
}

/** Why an agent waits. The fields are there, and null, for any other fact. */
export function reasonToJson(fact: Fact | undefined): object {
	const note = fact?.table === 'waits' && fact.kind === 'waiting' ? fact.note : undefined;
	return {
		reason: note?.reason ?? null,
		reason_inferred: note ? Boolean(note.isInferred) : null,
		resets_at: timeOrNull(note?.resetsAt),
	};
}

function agentToJson(agent: Agent): object {
	return {
		id: agent.id,
		name: agent.name,
		parent: agent.parent ?? null,
		program: agent.program ?? null,
		host: agent.host ?? null,
		as_of: timeOrNull(agent.lostAt),
		pane: onlyPaneId(agent.panes),
		pull_request: agent.profile.pullRequest ?? null,
		state: agent.state,
		...reasonToJson(agent.cause),
		...(agent.state === 'waiting' &&
			agent.stateWithoutLog && {reason: agent.stateWithoutLog, reason_inferred: false}),
		doing: agent.doing ?? null,
		model: agent.model?.served ?? agent.model?.requested ?? null,
		requested_model: agent.model?.requested ?? null,
		served_model: agent.model?.served ?? null,
		context_pct: agent.context?.percent ?? null,
		context_tokens: agent.context?.tokens ?? null,
		running: agent.running.length,
		runs: agent.runs,
		tokens: namedTokens(agent.tokens),
		cost: costToJson(agent.cost),
		last_active_at: timeOrNull(agent.lastSign),
	};
}

function hostToJson({name, state, since, failure, version, clockOffset}: HostStatus): object {
	return {
		name,
		state,
		since: toTimestamp(since),
		cause: failure?.cause ?? null,
		detail: failure?.detail || null,
		way_out: failure?.wayOut ?? null,
		version: version ?? null,
		clock_ahead_s: -clockOffset / second || 0,
	};
}

function sprintToJson({id, title, details, cost}: Sprint): object {
	return {id, title: title ?? null, details: Object.fromEntries(details), cost: costToJson(cost)};
}

function workToJson(fact: Fact<'work'>, {costOfWork}: Snapshot): object {
	return {
		id: fact.work,
		title: fact.note.title ?? null,
		producer: fact.agent ?? null,
		reviewer: fact.peer ?? null,
		host: fact.host ?? null,
		sprint: fact.sprint ?? null,
		round: fact.note.round ?? null,
		phase: fact.note.phase ?? null,
		created_at: toTimestamp(fact.start),
		cost: costToJson(costOfWork(fact.work as string)),
	};
}

function usageLimitToJson(limit: UsageLimit): object {
	return {
		program: limit.program,
		root: limit.root ?? null,
		window: limit.window,
		used_pct: limit.percent ?? null,
		reached: limit.isReached,
		resets_at: toTimestamp(limit.resetsAt),
		read_at: toTimestamp(limit.readAt),
	};
}

function nudgesToJson({nudges, stalls, query, agents}: Snapshot): object | null {
	if (!nudges) return null;
	// A record's summary gives totals and nothing more.
	const hasMessages = query.records('nudges');
	const effect =
		hasMessages && stalls
			? nudgeEffect(stallResponses(query, query.all('stalls'), agents))
			: undefined;
	return {
		total: nudges.total,
		by_recipient: Object.fromEntries(nudges.byRecipient),
		by_kind: Object.fromEntries(nudges.byKind),
		timed: nudges.timed,
		interventions: hasMessages ? nudges.interventions : null,
		follow_ups: hasMessages ? nudges.followUps : null,
		last_at: timeOrNull(nudges.last?.start),
		stalls_nudged: effect?.nudgedStalls ?? null,
		stalls_resumed: effect?.resumed ?? null,
	};
}
