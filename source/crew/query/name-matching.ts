// Finding agents, sprints and projects by what a person types.

import {groupBy, uniqueBy} from '../../store/maps.ts';
import {phrase} from '../../text/words.ts';
import type {Profile} from '../../timeline/agent-history.ts';
import {folderNameOf, latestProfile, programWord} from '../../timeline/agent-history.ts';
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
	/** The name of its folder. Typing that selects every session there, unless an agent has that name. */
	readonly folder?: string | undefined;
	/** Names that count only when typed in full, such as those that it had earlier. */
	readonly otherNames?: readonly string[];
};

export function knownAgents(crew: Crew): NameCandidate[] {
	const current = crew.agents().filter(({history}) => history.until === endOfTime);
	return current.map(({id, localId, project, history}) => {
		const profile = latestProfile(history);
		const {label, program, title, aliases = []} = profile;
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
			folder: folderNameOf(profile),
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

/** A project's id is its name. Where several folders have that name, each has its path as its id. */
export function knownProjects(crew: Crew): NameCandidate[] {
	const places = crew.projects.flatMap(({name, timeline}) => {
		// In an export of several projects, and among agents with no log, an agent names its project and no folder.
		const named = [...timeline.agents.values()].flatMap(({project}) => project ?? []);
		const hasOwn = named.length === 0 || named.length < timeline.agents.size;
		return [
			...named.map((each) => ({name: each, folder: undefined})),
			...(hasOwn ? [{name, folder: timeline.scope.project}] : []),
		];
	});
	return [...groupBy(places, ({name}) => name)].flatMap(([name, same]): NameCandidate[] => {
		const folders = [...new Set(same.flatMap(({folder}) => folder ?? []))];
		const known = {name, aliases: [name], title: undefined};
		return folders.length > 1
			? folders.map((id) => ({...known, id}))
			: [{...known, id: name, otherNames: folders}];
	});
}

/** Each list of a filter: what its items are called, and which there are. */
export const filterLists = {
	agents: {noun: 'agent', known: knownAgents},
	sprints: {noun: 'sprint', known: knownSprints},
	projects: {noun: 'project', known: knownProjects},
} as const satisfies Record<keyof Filter, object>;

/** Applies `convert` to each list of names. An empty list filters nothing, so it is left out. */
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

/** Tries the id, the aliases, any name in any case, `otherNames`, a folder, and last a prefix. */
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
	const matchWhere = (test: (candidate: NameCandidate) => boolean | undefined): Match => {
		const found = known.filter(test);
		return found.length > 1 ? {ambiguous: found} : found[0] && {ids: [found[0].id]};
	};
	const inFolder = known.filter(({folder}) => folder === typed).map(({id}) => id);
	return (
		matchWhere((candidate) => namesOf(candidate).some(isWanted)) ??
		matchWhere((candidate) => candidate.otherNames?.some(isWanted)) ??
		(inFolder.length > 0 ? {ids: inFolder} : undefined) ??
		matchWhere((candidate) =>
			namesOf(candidate).some((name) => name?.toLowerCase().startsWith(wanted)),
		)
	);
}

/** For a list of what could have been typed: `Fix the login test (claude, d7b8…)` or `S1 (Payments)`. */
export function describeCandidate({id, name, program, title}: NameCandidate): string {
	const about = name && name !== id ? phrase([programWord(program), id], ', ') : title;
	return phrase([name ?? id, about && `(${about})`]);
}
