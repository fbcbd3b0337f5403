// Moving the cursor and the focus, and acting on the selected row.
import type {Alarm} from '../../crew/alarms.ts';
import type {TableName} from '../../crew/facts.ts';
import {clamp} from '../../store/collections.ts';
import type {Frame} from '../frame.ts';
import type {Scene} from '../scene.ts';
import {type Changes, type Overlay, type PaneId, paneIds} from '../state.ts';
import {stopAt} from './playback.ts';

export function moveBy(frame: Frame, distance: number): Changes {
	const {rows, isProse} = frame.listing(frame.active);
	const index = clamp(frame.selected + distance, 0, rows.length - (isProse ? frame.pageLength : 1));
	const row = rows[index];
	return {cursors: {...frame.scene.state.cursors, [frame.active]: row && {key: row.key, index}}};
}

export function focusOn(pane: PaneId): Changes {
	return {focus: pane, overlays: []};
}

export function focusBeside({state}: Scene, step: 1 | -1): Changes {
	return focusOn(paneIds.at((paneIds.indexOf(state.focus) + step) % paneIds.length) as PaneId);
}

/** Opens an overlay in place of any other, or closes it if it is open. */
export function toggle({state}: Scene, id: Exclude<Overlay['id'], 'details' | 'jump'>): Changes {
	if (state.overlays.at(-1)?.id === id) return {overlays: state.overlays.slice(0, -1)};
	// Help is read on the way, and gives way to what was there.
	const beneath = id === 'help' ? state.overlays : [];
	const cursors = id === 'incidents' ? state.cursors : {...state.cursors, [id]: undefined};
	return {overlays: [...beneath, {id}], cursors};
}

export function showDetails({scene: {state}, target}: Frame): Changes {
	if (!target || (!target.agent && !target.work && !target.fact))
		return {message: 'This row has no details'};
	return {
		overlays: [...state.overlays.filter(({id}) => id !== 'details'), {id: 'details', target}],
		cursors: {...state.cursors, details: undefined},
	};
}

export function back({state, isFiltered}: Scene): Changes {
	if (state.overlays.length > 0) return {overlays: state.overlays.slice(0, -1)};
	if (state.isZoomed) return {isZoomed: false};
	if (state.text !== '') return {text: ''};
	// With nothing left to clear, the cursors go back to following the most urgent rows.
	return isFiltered ? {filter: {}, awaited: {}} : {cursors: {}};
}

const homes: Readonly<Partial<Record<TableName, PaneId>>> = {
	stalls: 'stalls',
	findings: 'sentinel',
	cyber: 'sentinel',
	work: 'work',
};

/** Moves the playhead to the selected row, and selects that in its pane. */
export function goThere({scene, target}: Frame): Changes {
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
		cursors: {...scene.state.cursors, [pane]: {key, index: 0}},
	};
}

export function filterToAgent({scene: {state}, target}: Frame): Changes {
	if (!target?.agent) return {message: 'This row has no agent'};
	return {
		filter: {...state.filter, agents: [target.agent]},
		awaited: {...state.awaited, agents: undefined},
		overlays: state.overlays.filter(({id}) => id !== 'details'),
	};
}

/** The alarms that the selected row stands for, most urgent first. */
export function selectedAlarms({scene, target}: Frame): Alarm[] {
	const {agent, work, fact} = target ?? {};
	return scene.alarms().filter((alarm) => {
		if (fact && fact.table !== 'work') return alarm.fact.key === fact.key;
		return work === undefined ? agent && alarm.fact.agent === agent : alarm.fact.work === work;
	});
}
