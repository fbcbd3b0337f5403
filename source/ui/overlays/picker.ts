// The lists behind `a`, `s` and `w`, which narrow as the person types.
import {listAgents} from '../../crew/agent-states.ts';
import {listSprints, shortSprintId} from '../../crew/sprints.ts';
import {describeWindow, parseWindow} from '../../crew/view.ts';
import {groupBy} from '../../store/collections.ts';
import {phrase, plural} from '../../text/words.ts';
import {dim, type Text} from '../draw/line.ts';
import type {Listing} from '../listing.ts';
import {stateLabel} from '../looks.ts';
import type {Scene} from '../scene.ts';
import type {Prompt, State} from '../state.ts';

/** Most of it is on demand, because a long log has thousands of sprints. */
export type Choice = {
	readonly key: string;
	readonly cells: () => readonly Text[];
	readonly changes: () => Partial<State>;
};

export function hasPicker(prompt: Prompt | undefined): boolean {
	return prompt !== undefined && prompt.kind !== 'text' && prompt.kind !== 'time';
}

export function picker(scene: Scene): Listing {
	const kind = scene.state.prompt?.kind;
	const isUnrecorded = kind === 'sprint' && !scene.lens.with({at: scene.end}).records('sprints');
	return {
		title: kind === 'window' ? 'Look back' : `Filter by ${kind}`,
		remark: isUnrecorded && 'sprints are not recorded',
		columns: [{least: 16}, {least: 10, priority: 2}, {least: 10, priority: 1}],
		rows: choicesOf(scene),
		empty: kind === 'window' ? 'type 12h, 02:30, a date or all' : 'no match',
	};
}

/** Exact matches first, then those that start with the text, then those that hold it. */
export function choicesOf(scene: Scene): Choice[] {
	const {kind, text = ''} = scene.state.prompt ?? {};
	if (kind === 'window') return windowChoices(scene, text.trim());
	const typed = text.trim().toLowerCase();
	const choices = kind === 'agent' ? agentChoices(scene) : sprintChoices(scene);
	const tests = [
		(name: string) => name === typed,
		(name: string) => name.startsWith(typed),
		(name: string) => name.includes(typed),
	];
	const list = kind === 'agent' ? 'agents' : 'sprints';
	const {filter, awaited} = scene.state;
	const keep = (ids: string[] | undefined): Partial<State> => ({
		filter: {...filter, [list]: ids},
		awaited: {...awaited, [list]: undefined},
	});
	const rankOf = ({names}: Candidate): number =>
		typed === ''
			? 0
			: tests.findIndex((test) => names().some((name) => name && test(name.toLowerCase())));
	const byRank = groupBy(choices, rankOf);
	const matches = tests
		.flatMap((_, rank) => byRank.get(rank) ?? [])
		.map(
			(each): Choice => ({
				key: each.id,
				cells: () => cellsOf(each),
				changes: () => keep([each.id]),
			}),
		);
	const name = `all ${list}`;
	const all: Choice = {key: '', cells: () => [name], changes: () => keep(undefined)};
	if (typed === '') return [all, ...matches];
	return name.startsWith(typed) ? [...matches, all] : matches;
}

type Candidate = {
	readonly id: string;
	/** What typing is matched against. The first is shown. */
	readonly names: () => readonly [string, ...(string | undefined)[]];
	readonly about: () => Text;
};

function cellsOf({names, about}: Candidate): Text[] {
	const [name, ...others] = names();
	const unlike = others.filter((other) => other !== name);
	return [name, about(), dim(phrase(unlike, '  '))];
}

/** Also those that begin after the playhead, so that one can be followed from its start. */
function agentChoices({lens, end}: Scene): Candidate[] {
	const now = listAgents(lens.with({filter: {}}));
	const begun = new Set(now.map(({id}) => id));
	const later = listAgents(lens.with({filter: {}, at: end})).filter(({id}) => !begun.has(id));
	return [...now, ...later].map(({id, name, profile, state}) => ({
		id,
		names: () => [name, id, profile.title],
		about: () => (begun.has(id) ? stateLabel(state) : dim('later')),
	}));
}

function sprintChoices({lens, end, at}: Scene): Candidate[] {
	const whole = lens.with({filter: {}, at: end});
	const open = groupBy(lens.with({filter: {}}).open('work'), ({sprint}) => sprint);
	return listSprints(whole)
		.reverse()
		.sort((a, b) => Number(open.has(b.id)) - Number(open.has(a.id)))
		.map(({id, title, start}) => ({
			id,
			names: () => [title || shortSprintId(id), id],
			about: () => (start > at ? dim('later') : plural(open.get(id)?.length ?? 0, 'open item')),
		}));
}

function windowChoices({end}: Scene, typed: string): Choice[] {
	const offered = ['all', '1h', '6h', '24h', '7d', '30d'].filter((each) => each.startsWith(typed));
	return [...new Set([typed, ...offered])].flatMap((text): Choice[] => {
		const window = parseWindow(text, end);
		if (!window) return [];
		const name = describeWindow(window, end) ?? 'all';
		return [{key: name, cells: () => [name], changes: () => ({window})}];
	});
}
