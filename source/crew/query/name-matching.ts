// Finding agents, sprints and projects by what a person types.

import path from 'node:path';
import {getOrCreate, uniqueBy} from '../../store/maps.ts';
import {phrase} from '../../text/words.ts';
import type {Profile} from '../../timeline/agent-history.ts';
import {programWord} from '../../timeline/agent-history.ts';
import {withHost} from '../../timeline/host.ts';
import {changesOf, valueAt} from '../../timeline/series.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {Crew} from './crew.ts';
import type {Filter} from './view.ts';

export type NameCandidate = {
	readonly id: string;
	/** What the screen calls it, if not by its id. */
	readonly name?: string | undefined;
	readonly program?: string | undefined;
	/** Its name, its branch and its id with no prefix. Typing one selects all that share it. */
	readonly aliases: readonly string[];
	readonly title: string | undefined;
	/** Names that count only when typed in full, such as those that it had earlier. */
	readonly otherNames?: readonly string[];
};

export function knownAgents(crew: Crew): NameCandidate[] {
	const current = crew.agents().filter(({history}) => history.until === endOfTime);
	return current.map(({id, localId, project, history}) => {
		const {label, program, title, aliases = []} = valueAt(history.profile, endOfTime) ?? {};
		const earlier = changesOf(history.profile).flatMap(([, profile]) => namesIn(profile));
		const [name, host] = [label ?? localId, project.hostOf(localId)];
		// An export holds ids that already have their project in front.
		const bareId = localId.slice(localId.lastIndexOf('/') + 1);
		return {
			id,
			name: label && withHost(label, host),
			program,
			aliases: [
				localId,
				bareId,
				name,
				...aliases,
				...project.aliasesOf(localId),
				...(host ? [host, withHost(name, host)] : []),
			],
			title,
			otherNames: label ? [...earlier, `${history.project ?? project.name}/${label}`] : earlier,
		};
	});
}

function namesIn({label, untitledLabel, title, aliases = []}: Profile = {}): string[] {
	return [label, untitledLabel, title, ...aliases].flatMap((name) => name ?? []);
}

export function knownSprints(crew: Crew): NameCandidate[] {
	return uniqueBy(crew.sprints(), ({id}) => id).map(({id, localId, history}) => ({
		id,
		aliases: [localId],
		title: valueAt(history.profile, endOfTime)?.title,
	}));
}

export function knownProjects(crew: Crew): NameCandidate[] {
	const folders = new Map<string, Set<string>>();
	const foldersOf = (name: string): Set<string> => getOrCreate(folders, name, () => new Set());
	for (const {name, timeline} of crew.projects) {
		// In an export of several projects, and among agents with no log, each agent names its own.
		const named = [...timeline.agents.values()].flatMap(({project}) => project ?? []);
		for (const each of named) foldersOf(each);
		if (named.length === 0 || named.length < timeline.agents.size)
			foldersOf(name).add(timeline.scope.project);
	}
	return [...folders].flatMap(([name, places]): NameCandidate[] => {
		const known = {name, aliases: [name], title: undefined};
		return places.size > 1
			? [...places].map((id) => ({...known, id}))
			: [{...known, id: name, otherNames: [...places]}];
	});
}

export const projectName = (id: string): string => path.basename(id);

/** Each list of a filter: what its items are called, and which there are. */
export const filterLists = {
	agents: {noun: 'agent', known: knownAgents},
	sprints: {noun: 'sprint', known: knownSprints},
	projects: {noun: 'project', known: knownProjects},
} as const satisfies Record<keyof Filter, object>;

/** A filter with something made of each list of names that is not empty. */
export function mapFilter(
	names: Filter,
	convert: (typed: readonly string[], list: keyof Filter) => readonly string[],
): Filter {
	const lists = Object.entries(names) as [keyof Filter, readonly string[] | undefined][];
	return Object.fromEntries(
		lists.map(([list, typed]) => [list, typed?.length ? convert(typed, list) : undefined]),
	);
}

export type Match =
	{readonly ids: readonly string[]} | {readonly ambiguous: readonly NameCandidate[]} | undefined;

/** Tries the id, then the aliases, then ignoring case: any name, `otherNames`, and a prefix. */
export function matchName(
	known: readonly NameCandidate[],
	typed: string,
	hosts: readonly {readonly name: string}[] = [],
): Match {
	const exact = known.find(({id}) => id === typed);
	if (exact) return {ids: [exact.id]};
	const aliased = known.filter(({aliases}) => aliases.includes(typed));
	// A host's name is no prefix, even while that host has no agents.
	if (aliased.length > 0 || hosts.some(({name}) => name === typed))
		return {ids: aliased.map(({id}) => id)};

	const wanted = typed.toLowerCase();
	const namesOf = ({id, aliases, title}: NameCandidate): (string | undefined)[] => [
		id,
		...aliases,
		title,
	];
	const isWanted = (name: string | undefined): boolean => name?.toLowerCase() === wanted;
	const tests: ((candidate: NameCandidate) => boolean | undefined)[] = [
		(candidate) => namesOf(candidate).some(isWanted),
		(candidate) => candidate.otherNames?.some(isWanted),
		(candidate) => namesOf(candidate).some((name) => name?.toLowerCase().startsWith(wanted)),
	];
	for (const test of tests) {
		const found = known.filter(test);
		if (found.length > 1) return {ambiguous: found};
		if (found[0]) return {ids: [found[0].id]};
	}
	return undefined;
}

/** For a list of what could have been typed: `Fix the login test (claude, d7b8…)` or `S1 (Payments)`. */
export function describeCandidate({id, name, program, title}: NameCandidate): string {
	const about = name && name !== id ? phrase([programWord(program), id], ', ') : title;
	return phrase([name ?? id, about && `(${about})`]);
}
