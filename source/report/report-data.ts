// What several sections of a report need, worked out once.

import {type Incident, listIncidents} from '../crew/incidents/incidents.ts';
import type {Entry} from '../crew/query/crew.ts';
import type {Fact} from '../crew/query/fact.ts';
import {countedFrom} from '../crew/query/fact.ts';
import type {CrewQuery} from '../crew/query/query.ts';
import {type StallResponse, stallResponses} from '../crew/snapshot/nudges.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {listWaits} from '../crew/snapshot/waits.ts';
import {awayDuringWaits, awayStretches, timeAway} from '../crew/totals/away.ts';
import {type TimeSpan, timeSpans} from '../crew/totals/time-spent.ts';
import {type Grouping, type TotalsTable, totalsBy} from '../crew/totals/totals.ts';
import type {ProgramFormat} from '../programs/declaration.ts';
import {programs} from '../programs/registry.ts';
import type {Interval} from '../store/intervals.ts';
import {getOrCreate, groupBy} from '../store/maps.ts';
import {clamp, sum} from '../store/numbers.ts';
import type {AgentHistory} from '../timeline/agent-history.ts';
import {profileAt} from '../timeline/agent-history.ts';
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
	/** The crew was read with the names of its shell commands. */
	readonly withCommands?: boolean;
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
	readonly awayDuring: (wait: Fact<'waits'>) => number;
	readonly spans: readonly TimeSpan[];
	readonly sessions: Sessions;
	readonly work: WorkTotals;
	readonly #agents: ReadonlyMap<string | undefined, Entry<AgentHistory>>;
	readonly #away: readonly Interval[];
	readonly #waiting: ReadonlyMap<string | undefined, readonly TimeSpan[]>;
	readonly #totals = new Map<Grouping, TotalsTable>();

	constructor(snapshot: Snapshot, options: ReportOptions) {
		const {at, query} = snapshot;
		this.snapshot = snapshot;
		this.options = options;
		this.query = query;
		this.at = at;
		this.start = clamp(query.crew.start ?? at, Math.min(query.view.since, at), at);
		this.wording = new Wording(snapshot, this.start, options.withTitles, options.showPath);
		this.#away = awayStretches(query);
		this.waits = listWaits(query);
		this.awayDuring = awayDuringWaits(query, this.waits);
		this.incidents = listIncidents(query, this.awayDuring);
		const responses = stallResponses(query, this.incidentsOf('stalls'), snapshot.agents);
		this.responses = new Map(responses.map((response) => [response.stall, response]));
		this.spans = timeSpans(query);
		this.#waiting = groupBy(
			this.spans.filter(({use}) => use === 'waiting'),
			({agent}) => agent,
		);
		this.sessions = new Sessions(query.crew, at);
		this.work = totalWork(snapshot);
		this.#agents = new Map(query.crew.agents().map((agent) => [agent.id, agent]));
	}

	totalsBy(grouping: Grouping): TotalsTable {
		return getOrCreate(this.#totals, grouping, () => totalsBy(this.query, grouping, this.spans));
	}

	/** The part of a wait that the totals count as waiting, less the time away. */
	timeLostTo(wait: Fact<'waits'>): number {
		const parts = (this.#waiting.get(wait.agent) ?? [])
			.map(({start, end}) => ({
				start: Math.max(start, countedFrom(wait)),
				end: Math.min(end, wait.end ?? end),
			}))
			.filter(({start, end}) => start < end);
		return sum(parts.map((part) => part.end - part.start - timeAway(this.#away, part)));
	}

	/** The coding agent that runs this agent, if it is one that crew-top knows. */
	programOf(agent: string | undefined): ProgramFormat | undefined {
		const {program} = profileAt(this.historyOf(agent), this.at);
		return programs.find(({name}) => name === program);
	}

	isForShell({agent, note: {reason, tool = ''}}: Fact<'waits'>): boolean {
		return reason === 'permission' && Boolean(this.programOf(agent)?.shell?.tools.includes(tool));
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

	/** `--agent` with a session would hide its sub-agents, so what one of those did opens on the whole crew. */
	replay({agent, start, end}: Stretch): Command | undefined {
		const {replay} = this.options;
		const files = this.sessions.filesOf(agent);
		const only = this.sessions.of(agent) === agent ? agent : undefined;
		return replay && replayCommand(replay, {agent: only, start, end: end ?? this.at, files});
	}
}
