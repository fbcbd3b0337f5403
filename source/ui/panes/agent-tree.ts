import type {Agent} from '../../crew/snapshot/agent-states.ts';
import {groupBy} from '../../store/maps.ts';

export type Branch = {readonly agent: Agent; readonly indent: string};

/**
 * Each agent followed by its sub-agents. `agents` come most urgent first, and a family takes the
 * place of its most urgent member. Finished sub-agents are left out unless `showsFinished`.
 */
export function agentTree(agents: readonly Agent[], showsFinished: boolean): Branch[] {
	const byId = new Map(agents.map((agent) => [agent.id, agent]));
	const parentOf = ({parent}: Agent): Agent | undefined => byId.get(parent ?? '');
	// In order of urgency, with each agent drawn in by its most urgent descendant.
	const shown = new Set<Agent>();
	for (const agent of agents) {
		if (agent.profile.transient && agent.parent && agent.state === 'idle' && !showsFinished)
			continue;
		let member: Agent | undefined = agent;
		for (; member && !shown.has(member); member = parentOf(member)) shown.add(member);
	}

	const children = groupBy(shown, parentOf);
	const branches = new Map<Agent, Branch>();
	const add = (agent: Agent, indent: string, margin: string): void => {
		if (branches.has(agent)) return;
		branches.set(agent, {agent, indent});
		const own = children.get(agent) ?? [];
		for (const child of own) {
			const isLast = child === own.at(-1);
			add(child, `${margin}${isLast ? '└' : '├'} `, `${margin}${isLast ? ' ' : '│'} `);
		}
	};
	// Agents that name each other as parents have no root, and still show.
	for (const agent of [...(children.get(undefined) ?? []), ...shown]) add(agent, '', '');
	return [...branches.values()];
}
