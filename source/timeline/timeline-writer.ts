import {getOrCreate} from '../store/maps.ts';
import {type AgentHistory, newHistory} from './agent-history.ts';
import type {Episodes} from './episodes.ts';
import {emptySeries} from './series.ts';
import type {RecordedFrom, SprintHistory} from './timeline.ts';
import {type Capability, endOfTime, startOfTime, type TableName} from './vocabulary.ts';

export type Tables = {readonly [Name in TableName]: Episodes<Name>};

/** What has been written so far of one session, or of one harness in one project. */
export class TimelineWriter<Own extends Tables = Tables> {
	readonly tables: Own;
	readonly agents = new Map<string, AgentHistory>();
	readonly sprints = new Map<string, SprintHistory>();
	readonly recordedFrom: RecordedFrom = {};

	constructor(tables: Own) {
		this.tables = tables;
	}

	/** The agent's history. It exists from its earliest mention. */
	agent(id: string, at: number): AgentHistory {
		const history = this.agents.get(id) ?? getOrCreate(this.agents, id, () => newHistory(at));
		if (at < history.since) history.since = at;
		return history;
	}

	/** The sprint's history. It exists from its earliest mention. */
	sprint(id: string, at: number): SprintHistory {
		const history = this.sprints.get(id) ?? getOrCreate(this.sprints, id, () => newSprint(at));
		if (at < history.start) history.start = at;
		return history;
	}

	startRecording(capabilities: readonly Capability[], from = startOfTime): void {
		for (const each of capabilities) {
			if (from < (this.recordedFrom[each] ?? endOfTime)) this.recordedFrom[each] = from;
		}
	}
}

export function newSprint(start: number): SprintHistory {
	return {start, end: endOfTime, isDeclared: false, profile: emptySeries()};
}
