// What `stats` and `incidents` print as JSON and CSV. Their schemas describe each field.

import {priceListDate} from '../../pricing/cost.ts';
import {second} from '../../text/duration.ts';
import {toTimestamp} from '../../text/timestamp.ts';
import {describeOrigin} from '../incidents/describe.ts';
import {type TypedIncident, typeOf, unrecordedTypes} from '../incidents/incident-types.ts';
import {incidentDuration, incidentEvidence, incidentStart} from '../incidents/incidents.ts';
import type {CrewQuery} from '../query/query.ts';
import type {Snapshot} from '../snapshot/snapshot.ts';
import type {Grouping, Totals, TotalsRow, TotalsTable} from '../totals/totals.ts';
import {timeOrNull} from './snapshot-json.ts';

/** Flat, so that a row of JSON is a row of CSV too. */
export type Fields = Record<string, string | number | boolean | readonly string[] | null>;

const seconds = (time: number | undefined): number | null =>
	time === undefined ? null : Math.round(time) / second;

function viewToJson({crew, view}: CrewQuery): object {
	return {
		at: toTimestamp(view.at),
		since: timeOrNull(view.since),
		synthetic: crew.isSynthetic,
		unread: crew.unread,
	};
}

export function statsToJson(query: CrewQuery, by: Grouping, {rows, total}: TotalsTable): object {
	return {
		schema_version: 'crew-top.stats.v1',
		...viewToJson(query),
		by,
		prices_as_of: priceListDate,
		rows: rows.map(totalsRowToJson),
		total: totalsToJson(total),
	};
}

export function totalsRowToJson(row: TotalsRow): Fields {
	return {key: row.key, label: row.label, ...totalsToJson(row)};
}

export function totalsToJson({time, waitingAway, tokens, cost, isLowerBound}: Totals): Fields {
	return {
		working_s: seconds(time.working),
		waiting_s: seconds(time.waiting),
		waiting_away_s: seconds(waitingAway),
		stalled_s: seconds(time.stalled),
		held_s: seconds(time.held),
		awaiting_s: seconds(time.awaiting),
		input_tokens: tokens?.[0] ?? null,
		output_tokens: tokens?.[1] ?? null,
		cache_creation_tokens: tokens?.[2] ?? null,
		cache_read_tokens: tokens?.[3] ?? null,
		cost_usd: cost?.usd ?? null,
		cost_lower_bound: cost?.isLowerBound ?? null,
		unpriced_models: cost?.unpricedModels ?? null,
		lower_bound: isLowerBound,
	};
}

export function incidentsToJson(snapshot: Snapshot, incidents: readonly TypedIncident[]): object {
	return {
		schema_version: 'crew-top.incidents.v1',
		...viewToJson(snapshot.query),
		not_recorded: unrecordedTypes(snapshot.query),
		incidents: incidents.map((incident) => incidentToJson(incident, snapshot)),
	};
}

export const incidentFields = [
	'type',
	'kind',
	'severity',
	'agent',
	'agent_name',
	'work',
	'sprint',
	'started_at',
	'ended_at',
	'duration_s',
	'outcome',
	'reason_inferred',
	'resets_at',
	'evidence',
	'source',
	'origin',
] as const;

export function incidentToJson(
	incident: TypedIncident,
	{at, nameOf, bareNameOf}: Snapshot,
): Record<(typeof incidentFields)[number] | 'host', Fields[string]> {
	const wait = incident.table === 'waits' ? incident.note : undefined;
	const finding = incident.table === 'findings' ? incident : undefined;
	return {
		type: typeOf(incident),
		kind: wait?.reason ?? finding?.kind ?? null,
		severity: finding?.note.severity ?? null,
		agent: incident.agent ?? null,
		agent_name: incident.agent === undefined ? null : bareNameOf(incident.agent),
		host: incident.host ?? null,
		work: incident.work ?? null,
		sprint: incident.sprint ?? null,
		started_at: toTimestamp(incidentStart(incident)),
		ended_at: timeOrNull(incident.end),
		duration_s: seconds(incidentDuration(incident, at)),
		outcome: incident.outcome ?? null,
		reason_inferred: wait ? Boolean(wait.isInferred) : null,
		resets_at: timeOrNull(wait?.resetsAt),
		evidence: incidentEvidence(incident, at, nameOf) || null,
		source: incident.provenance,
		origin: describeOrigin(incident),
	};
}
