// Which session an agent belongs to. A sub-agent's calls and costs count toward its session's.

import type {Crew, Entry} from '../crew/query/crew.ts';
import {groupBy} from '../store/maps.ts';
import type {AgentHistory} from '../timeline/agent-history.ts';
import {lineageOf, profileAt} from '../timeline/agent-history.ts';
import {valueAt} from '../timeline/series.ts';

export class Sessions {
	readonly #sessionIds = new Map<string | undefined, string>();
	readonly #members: ReadonlyMap<string | undefined, readonly Entry<AgentHistory>[]>;
	readonly #at: number;

	constructor(crew: Crew, at: number) {
		this.#at = at;
		const agents = crew.agents();
		for (const agent of agents) this.#sessionIds.set(agent.id, rootOf(agent, at));
		this.#members = groupBy(agents, ({id}) => this.of(id));
	}

	/** An agent of a harness stands for itself. */
	of(agent: string | undefined): string | undefined {
		return this.#sessionIds.get(agent) ?? agent;
	}

	/** The transcripts of the agent's session and of all its sub-agents. */
	filesOf(agent: string | undefined): string[] {
		const members = this.#members.get(this.of(agent)) ?? [];
		return members.flatMap(({history}) => valueAt(history.profile, this.#at)?.session?.file ?? []);
	}
}

function rootOf({project, localId}: Entry<AgentHistory>, at: number): string {
	const {agents} = project.timeline;
	const lineage = lineageOf(agents, localId, at).filter((id) => agents.has(id));
	const ofHarness = lineage.find((id) => !profileAt(agents.get(id), at).program);
	return project.agentId(ofHarness ?? (lineage.at(-1) as string));
}
