// Moving the cursor and the focus, and acting on the selected row.
import type {Alarm} from '../../crew/snapshot/alarms.ts';
import {type Grouping, groupings} from '../../crew/totals/totals.ts';
import {clamp} from '../../store/collections.ts';
import type {TableName} from '../../timeline/vocabulary.ts';
import {foldKey} from '../panes/agents.tsx';
import type {Scene} from '../scene.ts';
import {type Changes, type Overlay, type PaneId, paneIds, type State} from '../state.ts';
import type {Row} from '../table.ts';
import type {ViewModel} from '../view-model.ts';
import type {Viewport} from '../viewport.ts';
import {stopAt} from './playback.ts';

/** The table stays scrolled as it is, as far as that keeps the row in view. */
export function select(
	{state}: ViewModel,
	viewport: Viewport,
	row: Row,
	scroll = viewport.above,
): Changes {
	const cursor = {key: row.key, index: viewport.table.rows.indexOf(row), scroll};
	return {cursors: {...state.cursors, [viewport.id]: cursor}};
}

export function moveBy(model: ViewModel, distance: number): Changes {
	const viewport = model.viewport(model.active);
	const {rows, isProse} = viewport.table;
	if (isProse) return scrollBy(model, viewport, distance);
	const index = clamp(viewport.selected + distance, 0, rows.length - 1);
	return rows[index] ? select(model, viewport, rows[index], index === 0 ? 0 : viewport.above) : {};
}

export function turnPage(model: ViewModel, direction: 1 | -1): Changes {
	return moveBy(model, direction * Math.max(1, model.viewport(model.active).length));
}

/** The cursor is dragged along if it would go out of view. */
export function scrollBy(model: ViewModel, viewport: Viewport, distance: number): Changes {
	const {above, below, scrolling, table, selected} = viewport;
	const scroll = clamp(above + distance, 0, above + below);
	const inView = scrolling.slice(scroll, scrolling.length - (above + below - scroll));
	const position = scrolling.indexOf(table.rows[selected] as Row);
	const row =
		position < 0 ? table.rows[selected] : inView[clamp(position - scroll, 0, inView.length - 1)];
	return row ? select(model, viewport, row, scroll) : {};
}

export function focusOn(pane: PaneId): Changes {
	return {focus: pane, overlays: []};
}

export function focusBeside(state: State, step: 1 | -1): Changes {
	return focusOn(paneIds.at((paneIds.indexOf(state.focus) + step) % paneIds.length) as PaneId);
}

/** Shows time and money, or if they are showing, groups them in the next way. */
export function regroup({state, active}: ViewModel, step: 1 | -1): Changes {
	if (active !== 'totals') return focusOn('totals');
	const next = (groupings.indexOf(state.grouping) + step) % groupings.length;
	return {
		grouping: groupings.at(next) as Grouping,
		cursors: {...state.cursors, totals: undefined},
	};
}

/** Opens an overlay in place of any other, or closes it if it is open. */
export function toggle(state: State, id: Exclude<Overlay['id'], 'details' | 'jump'>): Changes {
	if (state.overlays.at(-1)?.id === id) return {overlays: state.overlays.slice(0, -1)};
	// Help opens on top of another overlay, which shows again when help is closed.
	const beneath = id === 'help' ? state.overlays : [];
	const cursors = id === 'incidents' ? state.cursors : {...state.cursors, [id]: undefined};
	return {overlays: [...beneath, {id}], cursors};
}

/** Opens the row's details, or the idle sessions that it stands for. */
export function open({state, target, selectedRow}: ViewModel): Changes {
	if (selectedRow?.key === foldKey) return {showsIdle: !state.showsIdle};
	if (!target || (!target.agent && !target.work && !target.sprint && !target.fact))
		return {message: 'This row has no details'};
	return {
		overlays: [...state.overlays.filter(({id}) => id !== 'details'), {id: 'details', target}],
		cursors: {...state.cursors, details: undefined},
	};
}

export function back({choices, isFiltered}: Scene): Changes {
	if (choices.overlays.length > 0) return {overlays: choices.overlays.slice(0, -1)};
	if (choices.isZoomed) return {isZoomed: false};
	if (choices.text !== '') return {text: ''};
	// With no filter left to clear, the order and the cursors go back to the most urgent rows.
	return isFiltered ? {filter: {}, unmatchedFilter: {}} : {cursors: {}, sorts: {}};
}

const homes: Readonly<Partial<Record<TableName, PaneId>>> = {
	stalls: 'stalls',
	findings: 'sentinel',
	cyber: 'sentinel',
	work: 'work',
};

/** Moves the playhead to the selected row, and selects that in its pane. */
export function seekToRow({scene, state, target}: ViewModel): Changes {
	const {agent, fact, time} = target ?? {};
	const subject = scene.snapshot.agents.find(({id}) => id === agent);
	const at = time ?? fact?.start ?? subject?.cause?.start ?? subject?.lastSign;
	if (at === undefined) return {message: 'This row has no time'};
	const home = fact && homes[fact.table];
	const [pane, key] = fact && home ? [home, fact.key] : ['agents' as const, agent ?? ''];
	return {
		...stopAt(at),
		...focusOn(pane),
		isZoomed: false,
		cursors: {...state.cursors, [pane]: {key, index: 0}},
	};
}

export function filterToAgent({state, target}: ViewModel): Changes {
	if (!target?.agent) return {message: 'This row has no agent'};
	return {
		filter: {...state.filter, agents: [target.agent]},
		unmatchedFilter: {...state.unmatchedFilter, agents: undefined},
		overlays: state.overlays.filter(({id}) => id !== 'details'),
	};
}

/** The alarms that the selected row stands for, most urgent first. */
export function selectedAlarms({scene, target}: ViewModel): Alarm[] {
	const {work, fact} = target ?? {};
	// A sub-agent's wait that its session reports is the session's alarm.
	const wait = scene.snapshot.waits.find(({agent}) => agent === target?.agent);
	const agents = [target?.agent, wait?.note.sharedWith];
	return scene.alarms().filter((alarm) => {
		if (fact && fact.table !== 'work') return alarm.fact.key === fact.key;
		return work === undefined
			? alarm.fact.agent && agents.includes(alarm.fact.agent)
			: alarm.fact.work === work;
	});
}
