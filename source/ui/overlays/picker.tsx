// The lists behind `a`, `s`, `P` and `w`, which narrow as the person types.

import type {ReactElement} from 'react';
import type {NameCandidate} from '../../crew/query/name-matching.ts';
import {knownProjects} from '../../crew/query/name-matching.ts';
import type {CrewQuery} from '../../crew/query/query.ts';
import type {Filter} from '../../crew/query/view.ts';
import {describeWindow, parseWindow, projectName} from '../../crew/query/view.ts';
import {titleBeside} from '../../crew/snapshot/agent-names.ts';
import {type Agent, listAgents} from '../../crew/snapshot/agent-states.ts';
import {takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import {listSprints, type Sprint, shortSprintId} from '../../crew/snapshot/sprints.ts';
import type {Cost} from '../../pricing/cost.ts';
import {boundCost, costOf} from '../../pricing/cost.ts';
import {groupBy} from '../../store/maps.ts';
import {compareText} from '../../store/order.ts';
import {dim, type Text} from '../../terminal/styled-text.ts';
import {phrase, plural} from '../../text/words.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import {costLabel, nameLabel, stateLabel} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Changes, Prompt} from '../state.ts';
import {withFilter} from '../state.ts';
import type {TableData, TableRow} from '../table.ts';

type Names = readonly [string, ...(string | undefined)[]];

/** Most of it is on demand, because a long log has thousands of sprints. */
export type Choice = TableRow & {
	readonly names: () => Names;
	readonly about?: () => Text;
	readonly cost?: () => Cost | undefined;
	readonly changes: () => Changes;
};

export function hasPicker(prompt: Prompt | undefined): boolean {
	return prompt !== undefined && prompt.kind !== 'text' && prompt.kind !== 'time';
}

export function Picker(props: PaneProps): ReactElement {
	const {choices, query, end} = props.model;
	const kind = choices.prompt?.kind;
	if (kind === 'window')
		return <Pane {...props} title="Look back" empty="type 12h, 02:30, a date or all" />;
	const isUnrecorded = kind === 'sprint' && !query.with({at: end}).records('sprints');
	const isAlone = kind === 'project' && !props.model.showsProjects;
	return (
		<Pane
			{...props}
			title={`Filter by ${kind}`}
			remark={
				(isUnrecorded && 'sprints are not recorded') ||
				(isAlone && 'start with --all for every project')
			}
			empty="no match"
		/>
	);
}

export function pickerTable(model: ScreenModel): TableData<Choice> {
	const otherNames = ([name, ...others]: Names): string =>
		phrase(
			others.filter((other) => other !== name),
			'  ',
		);
	return {
		rows: choicesOf(model),
		columns: [
			{name: 'name', minWidth: 16, cell: ({names}) => nameLabel(names()[0])},
			{name: 'about', minWidth: 10, priority: 2, cell: ({about}) => about?.()},
			{name: 'cost', align: 'right', priority: 2, cell: ({cost}) => costLabel(cost?.())},
			{name: 'other names', minWidth: 10, priority: 1, cell: ({names}) => dim(otherNames(names()))},
		],
	};
}

function choicesOf(model: ScreenModel): Choice[] {
	const {kind, text = ''} = model.choices.prompt ?? {};
	if (kind === 'window') return windowChoices(model, text.trim());
	const typed = text.trim().toLowerCase();
	if (kind === 'agent') return ranked(model, agentCandidates(model), typed);
	if (kind === 'sprint') return ranked(model, sprintCandidates(model), typed);
	return ranked(model, projectCandidates(model), typed);
}

type Candidates<Item> = {
	readonly list: keyof Filter;
	readonly items: readonly Item[];
	/** What typing is matched against. The first is shown. */
	readonly namesOf: (item: Item) => Names;
	readonly about: (item: Item) => Text;
	/** As of the playhead. */
	readonly costOf: (item: Item) => Cost | undefined;
};

/** Exact matches first, then those that start with the text, then those that hold it. */
function ranked<Item extends {readonly id: string}>(
	{choices: chosen}: ScreenModel,
	{list, items, namesOf, about, costOf}: Candidates<Item>,
	typed: string,
): Choice[] {
	const keep = (ids: string[] | undefined): Changes => withFilter(chosen, list, ids);
	const choiceOf = (item: Item): Choice => ({
		key: item.id,
		names: () => namesOf(item),
		about: () => about(item),
		cost: () => costOf(item),
		changes: () => keep([item.id]),
	});
	const everyone = `all ${list}`;
	const all: Choice = {key: '', names: () => [everyone], changes: () => keep(undefined)};
	if (typed === '') return [all, ...items.map(choiceOf)];

	const tests = [
		(name: string) => name === typed,
		(name: string) => name.startsWith(typed),
		(name: string) => name.includes(typed),
	];
	const byRank = groupBy(items, (item) => {
		const names = namesOf(item);
		return tests.findIndex((test) => names.some((name) => name && test(name.toLowerCase())));
	});
	const matches = tests.flatMap((_, rank) => byRank.get(rank) ?? []).map(choiceOf);
	return everyone.startsWith(typed) ? [...matches, all] : matches;
}

/** Also those that begin after the playhead, so that one can be followed from its start. */
function agentCandidates({
	query,
	end,
	snapshot: {nameOf, placeOf},
}: ScreenModel): Candidates<Agent> {
	const filter = {projects: query.view.filter.projects};
	const now = takeSnapshot(query.crew, {...query.view, filter}).agents;
	const begun = new Set(now.map(({id}) => id));
	const later = listAgents(query.with({filter, at: end})).filter(({id}) => !begun.has(id));
	return {
		list: 'agents',
		items: [...now, ...later],
		namesOf: ({id, profile}) => [nameOf(id), titleBeside(profile), ...(profile.aliases ?? []), id],
		costOf: ({id, cost}) => (begun.has(id) ? cost : undefined),
		about: ({id, state}) => [
			begun.has(id) ? stateLabel(state) : dim('later'),
			placeOf(id) && dim(`  ${placeOf(id)}`),
		],
	};
}

function sprintCandidates({query, end, at}: ScreenModel): Candidates<Sprint> {
	const all = query.with({filter: {projects: query.view.filter.projects}});
	const open = groupBy(all.open('work'), ({sprint}) => sprint);
	const sprints = listSprints(all.with({at: end})).reverse();
	const soFar = at < end ? listSprints(all) : sprints;
	const costs = new Map(soFar.map(({id, cost}) => [id, cost]));
	return {
		list: 'sprints',
		costOf: ({id}) => costs.get(id),
		items: [...sprints.filter(({id}) => open.has(id)), ...sprints.filter(({id}) => !open.has(id))],
		namesOf: ({id, title}) => [title || shortSprintId(id), id],
		about: ({id, start}) =>
			start > at ? dim('later') : plural(open.get(id)?.length ?? 0, 'open item'),
	};
}

function projectCandidates({query}: ScreenModel): Candidates<NameCandidate> {
	const only = (id: string): CrewQuery => query.with({filter: {projects: [id]}});
	return {
		list: 'projects',
		items: knownProjects(query.crew).sort((a, b) =>
			compareText(projectName(a.id), projectName(b.id)),
		),
		namesOf: ({id}) => [projectName(id), id],
		about: ({id}) => plural(listAgents(only(id)).length, 'agent'),
		costOf: ({id}) =>
			query.records('tokens') ? boundCost(costOf(only(id).ended('usage')), query.crew) : undefined,
	};
}

function windowChoices({end}: ScreenModel, typed: string): Choice[] {
	const offered = ['all', '1h', '6h', '24h', '7d', '30d'].filter((each) => each.startsWith(typed));
	return [...new Set([typed, ...offered])].flatMap((text): Choice[] => {
		const window = parseWindow(text, end);
		if (!window) return [];
		const name = describeWindow(window, end) ?? 'all';
		return [{key: name, names: () => [name], changes: () => ({window, isWindowChosen: true})}];
	});
}
