// Finding agents and sprints by what a person types.
import type {Crew} from './crew.ts';
import {never} from './facts.ts';

export type Named = {
	readonly id: string;
	/** Other exact names: the id without its project prefix, or a sub-agent's id. */
	readonly aliases: readonly string[];
	readonly title: string | undefined;
};

export function knownAgents(crew: Crew): Named[] {
	return crew.parts.flatMap((part) => {
		const {agents, aliases} = part.timeline;
		const named = [...agents]
			.filter(([, history]) => history.until === never)
			.map(([id, history]) => {
				const profile = history.profile.at(never);
				// An export holds ids that already have their project in front.
				const others = [id, id.slice(id.lastIndexOf('/') + 1), profile?.label ?? id];
				return {id: part.agentId(id), aliases: others, title: profile?.title};
			});
		const byId = new Map(named.map((agent) => [agent.id, agent]));
		for (const [alias, id] of aliases) byId.get(part.agentId(id))?.aliases.push(alias);
		return named;
	});
}

export function knownSprints(crew: Crew): Named[] {
	return crew.parts.flatMap((part) =>
		[...part.timeline.sprints].map(([id, history]) => ({
			id: part.sprintId(id),
			aliases: [id],
			title: history.profile.at(never)?.title,
		})),
	);
}

export type Match =
	{readonly ids: readonly string[]} | {readonly ambiguous: readonly Named[]} | undefined;

/** An exact id wins, then an exact alias, then a title or a prefix that only one has. */
export function matchName(known: readonly Named[], typed: string): Match {
	const exact = known.find(({id}) => id === typed);
	if (exact) return {ids: [exact.id]};
	const aliased = known.filter(({aliases}) => aliases.includes(typed));
	if (aliased.length > 0) return {ids: aliased.map(({id}) => id)};

	const wanted = typed.toLowerCase();
	const tests = [(name: string) => name === wanted, (name: string) => name.startsWith(wanted)];
	for (const test of tests) {
		const found = known.filter(({id, aliases, title}) =>
			[id, ...aliases, title].some((name) => name && test(name.toLowerCase())),
		);
		if (found.length > 1) return {ambiguous: found};
		if (found[0]) return {ids: [found[0].id]};
	}
	return undefined;
}
