// What several sections of a report need, worked out once.

import {type Incident, listIncidents} from '../crew/incidents/incidents.ts';
import type {Entry} from '../crew/query/crew.ts';
import type {Fact} from '../crew/query/fact.ts';
import type {CrewQuery} from '../crew/query/query.ts';
import {type StallResponse, stallResponses} from '../crew/snapshot/nudges.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {listWaits} from '../crew/snapshot/waits.ts';
import {type TimeSpan, timeSpans} from '../crew/totals/time-spent.ts';
import {type Grouping, type TotalsTable, totalsBy} from '../crew/totals/totals.ts';
import {getOrCreate} from '../store/maps.ts';
import {clamp} from '../store/numbers.ts';
import type {AgentHistory} from '../timeline/agent-history.ts';
import {isRecordedAt} from '../timeline/timeline.ts';
import type {Capability} from '../timeline/vocabulary.ts';
import type {Baseline} from './baseline.ts';
import type {Command} from './document.ts';
import {type ReplaySources, replayCommand} from './replay-command.ts';
import {Sessions} from './sessions.ts';
import {Wording} from './wording.ts';
import {totalWork, type WorkTotals} from './work-totals.ts';

export type ReportOptions = {
	/** It will be an HTML page, which can draw and fold. */
	readonly isPage: boolean;
	/** Without titles, folders are left out too, since one may be named after a title. */
	readonly withTitles: boolean;
	/** Takes the titles out of a file's name. */
	readonly showPath?: (path: string) => string;
	readonly baseline?: Baseline | undefined;
	/** Without it, the report gives no commands. */
	readonly replay?: ReplaySources | undefined;
};

/** What a command opens: an agent, at a time from `start` up to `end`. */
type Stretch = Pick<Fact, 'agent' | 'start'> & {readonly end?: number | undefined};

export class ReportData {
	readonly snapshot: Snapshot;
	readonly options: ReportOptions;
	readonly query: CrewQuery;
	/** The report covers the time from `start` to `at`. */
	readonly start: number;
	readonly at: number;
	readonly wording: Wording;
	/** Worst first, as on screen. */
	readonly incidents: readonly Incident[];
	readonly responses: ReadonlyMap<Fact, StallResponse>;
	readonly waits: readonly Fact<'waits'>[];
	readonly spans: readonly TimeSpan[];
	readonly sessions: Sessions;
	readonly work: WorkTotals;
	readonly #agents: ReadonlyMap<string | undefined, Entry<AgentHistory>>;
	readonly #totals = new Map<Grouping, TotalsTable>();

	constructor(snapshot: Snapshot, options: ReportOptions) {
		const {at, query} = snapshot;
		this.snapshot = snapshot;
		this.options = options;
		this.query = query;
		this.at = at;
		this.start = clamp(query.crew.start ?? at, Math.min(query.view.since, at), at);
		this.wording = new Wording(snapshot, this.start, options.withTitles, options.showPath);
		this.incidents = listIncidents(query);
		const responses = stallResponses(query, this.incidentsOf('stalls'), snapshot.agents);
		this.responses = new Map(responses.map((response) => [response.stall, response]));
		this.waits = listWaits(query);
		this.spans = timeSpans(query);
		this.sessions = new Sessions(query.crew, at);
		this.work = totalWork(snapshot);
		this.#agents = new Map(query.crew.agents().map((agent) => [agent.id, agent]));
	}

	totalsBy(grouping: Grouping): TotalsTable {
		return getOrCreate(this.#totals, grouping, () => totalsBy(this.query, grouping, this.spans));
	}

	incidentsOf<Name extends Incident['table']>(table: Name): Fact<Name>[] {
		return this.incidents.filter((incident) => incident.table === table) as Fact<Name>[];
	}

	historyOf(agent: string | undefined): AgentHistory | undefined {
		return this.#agents.get(agent)?.history;
	}

	/** Whether this agent's own source records it. Other agents' sources may differ. */
	recordsFor(agent: string | undefined, capability: Capability): boolean {
		const timeline = this.#agents.get(agent)?.project.timeline;
		return timeline ? isRecordedAt(timeline, capability, this.at) : this.query.records(capability);
	}

	replay({agent, start, end}: Stretch, subagents: readonly string[] = []): Command | undefined {
		const {replay} = this.options;
		const files = this.sessions.filesOf(agent);
		const agents = agent === undefined ? [] : [agent, ...subagents];
		return replay && replayCommand(replay, {agents, start, end: end ?? this.at, files});
	}
}
