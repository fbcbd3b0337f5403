// Gives the agents of one project their labels. No two have the same at one time.

import type {Rules} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import type {AgentHistory, Profile} from '../../timeline/agent-history.ts';
import {describeAgent} from '../../timeline/agent-history.ts';
import type {Change, Series} from '../../timeline/series.ts';
import {changesOf, emptySeries} from '../../timeline/series.ts';
import {withPieceOfId} from '../../timeline/short-id.ts';
import type {PlacedSession} from './sessions.ts';
import {inTimeOrder} from './sessions.ts';

/** A session with no name or title is called after its worktree, else after its branch or folder. */
export function wantedProfile(profile: Profile, worktree: string | undefined): Profile {
	const {untitledLabel, aliases = []} = profile;
	const isCalledAfterPlace = worktree !== undefined && untitledLabel === aliases[0];
	const untitled = isCalledAfterPlace ? worktree : untitledLabel;
	return {
		...profile,
		label: profile.label ?? untitled,
		untitledLabel: untitled,
		...(isCalledAfterPlace && {aliases: [...new Set([worktree, ...aliases])]}),
	};
}

export type Unnamed = {readonly id: string; readonly changes: readonly Change<Profile>[]};

/** The series changes in place, which `changes` and `latest` give away. */
const unnamedOf = memoized(
	(
		profile: Series<Profile>,
		_changes: number,
		_latest: unknown,
		id: string,
		worktree: string | undefined,
		withoutTitles: boolean,
	): Unnamed => ({
		id,
		changes: changesOf(profile).map(([at, stated = {}]) => {
			const wanted = wantedProfile(stated, worktree);
			return [
				at,
				withoutTitles ? {...wanted, label: wanted.untitledLabel, title: undefined} : wanted,
			];
		}),
	}),
);

export function namedAgents(
	sessions: readonly PlacedSession[],
	{withoutTitles = false}: Rules,
): Map<string, AgentHistory> {
	const agents = sessions.flatMap(({agents: own, place}) =>
		own.map(([id, history]) => {
			const {profile} = history;
			const {values} = profile;
			return {
				history,
				unnamed: unnamedOf(
					profile,
					values.length,
					values.at(-1),
					id,
					place.worktree,
					withoutTitles,
				),
			};
		}),
	);
	const [first, ...others] = agents.map(({unnamed}) => unnamed);
	const profiles = first ? labelled(first, ...others) : [];
	return new Map(
		agents.map(({history, unnamed}, index) => [
			unnamed.id,
			{...history, profile: profiles[index] as Series<Profile>},
		]),
	);
}

/** Where several agents want one name, each has a piece of its id added while that lasts. */
const labelled = memoized((first: Unnamed, ...others: Unnamed[]): Series<Profile>[] => {
	const agents = [first, ...others].map((agent) => ({
		...agent,
		wanted: {} as Profile,
		profile: emptySeries<Profile>(),
	}));
	type Agent = (typeof agents)[number];
	const holders = new Map<string, Set<Agent>>();
	const holdersOf = (field: Field, {wanted}: Agent): Set<Agent> =>
		getOrCreate(holders, `${field} ${wanted[field]}`, () => new Set());
	const labelOf = (field: Field, agent: Agent): string => {
		const name = agent.wanted[field] ?? agent.id;
		return holdersOf(field, agent).size > 1 ? withPieceOfId(name, agent.id) : name;
	};

	for (const [[at, wanted = {}], agent] of inTimeOrder(
		agents,
		({changes}) => changes,
		([time]) => time,
	)) {
		const left = fields.map((field) => holdersOf(field, agent));
		for (const sharing of left) sharing.delete(agent);
		agent.wanted = wanted;
		const joined = fields.map((field) => holdersOf(field, agent).add(agent));
		// Only a name that now has one or two holders can have become another's own, or shared.
		const few = [...left, ...joined].filter(({size}) => size <= 2);
		for (const each of new Set([agent, ...few.flatMap((sharing) => [...sharing])])) {
			const labels = {label: labelOf('label', each), untitledLabel: labelOf('untitledLabel', each)};
			describeAgent(each, at, {...each.wanted, ...labels});
		}
	}
	return agents.map(({profile}) => profile);
});

const fields = ['label', 'untitledLabel'] as const;
type Field = (typeof fields)[number];
