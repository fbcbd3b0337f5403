// Agents' display names, shared by all outputs.

import {groupBy} from '../../store/maps.ts';
import {lazy} from '../../store/memoized.ts';
import {phrase} from '../../text/words.ts';
import type {Profile} from '../../timeline/agent-history.ts';
import {programWord} from '../../timeline/agent-history.ts';
import {withHost} from '../../timeline/host.ts';
import {valueAt} from '../../timeline/series.ts';
import type {Crew} from '../query/crew.ts';

export type AgentNames = {
	/** Its one name, with its project in front if another project has an agent of that name. */
	readonly bareNameOf: (agent: string | undefined) => string;
	readonly hostOf: (agent: string | undefined) => string | undefined;
	/** That name with its host, if it runs on one: `Fix the login test@gpu`. */
	readonly nameOf: (agent: string | undefined) => string;
	/** Shown beside a session's name: `claude`, or among several projects `claude, shop`. */
	readonly placeOf: (agent: string | undefined) => string;
	/** `Fix the login test (claude)` */
	readonly fullNameOf: (agent: string | undefined) => string;
};

/** Splits off the `:d7b8` and the `@gpu` that make a name unique, so that truncation can keep them. */
export function splitName(name: string): [stem: string, id: string, host: string] {
	const [ending = '', id = '', host = ''] =
		/(?<=.)(:[\w-]{1,4})?(@[^\s@:]{1,20})?$/.exec(name) ?? [];
	return [name.slice(0, name.length - ending.length), id, host];
}

/** The title, unless it is already the agent's name. */
export function titleBeside({label, title}: Profile): string | undefined {
	return label !== undefined && [label, splitName(label)[0]].includes(title ?? '')
		? undefined
		: title;
}

export function agentNames(crew: Crew, at: number): AgentNames {
	const known = lazy(() => namesAt(crew, at));
	const bareNameOf: AgentNames['nameOf'] = (agent = '') => known().get(agent)?.name ?? agent;
	const hostOf: AgentNames['hostOf'] = (agent = '') => known().get(agent)?.host;
	const nameOf: AgentNames['nameOf'] = (agent) => withHost(bareNameOf(agent), hostOf(agent));
	const placeOf: AgentNames['placeOf'] = (agent = '') => known().get(agent)?.place ?? '';
	return {
		bareNameOf,
		hostOf,
		nameOf,
		placeOf,
		fullNameOf: (agent) => phrase([nameOf(agent), placeOf(agent) && `(${placeOf(agent)})`]),
	};
}

type Naming = {readonly name: string; readonly place: string; readonly host: string | undefined};

function namesAt(crew: Crew, at: number): Map<string, Naming> {
	const agents = crew.agents().map(({id, localId, project, history}) => ({
		id,
		host: project.hostOf(localId),
		profile: valueAt(history.profile, Math.max(at, history.since)),
		projectName: history.project ?? project.name,
		hasBegun: history.since <= at,
	}));
	const sessions = agents.filter(({hasBegun, profile}) => hasBegun && profile?.program);
	const projectNames = new Set(sessions.map(({projectName}) => projectName));
	const names = new Map<string, Naming>();
	for (const sameName of groupBy(
		agents,
		({profile, host}) => `${host} ${profile?.label}`,
	).values()) {
		const label = sameName[0]?.profile?.label;
		// Every project has a session called "main".
		const isShared =
			Boolean(label) && sameName.some(({projectName}) => projectName !== sameName[0]?.projectName);
		for (const {id, host, profile, projectName} of sameName) {
			const program = programWord(profile?.program);
			names.set(id, {
				host,
				name: isShared ? `${projectName}/${label}` : (label ?? id),
				place: phrase(
					[program, program && projectNames.size > 1 && !isShared && projectName],
					', ',
				),
			});
		}
	}
	return names;
}
