// Moving the cursor and the focus, and acting on the selected row.

import type {Alarm} from '../../crew/snapshot/alarms.ts';
import {type Grouping, groupings} from '../../crew/totals/totals.ts';
import {clamp} from '../../store/numbers.ts';
import type {TableName} from '../../timeline/vocabulary.ts';
import {selectedRow, selectedTarget, viewportIn} from '../cursor.ts';
import {foldKey} from '../panes/agents.tsx';
import type {ScreenModel} from '../screen-model.ts';
import {
	type Changes,
	type Cursors,
	type Overlay,
	type PaneId,
	paneIds,
	withFilter,
} from '../state.ts';
import type {TableRow} from '../table.ts';
import type {Viewport} from '../viewport.ts';
import {stopAt} from './playback.ts';

/** The table stays scrolled as it is, as far as that keeps the row in view. */
export function select(viewport: Viewport, row: TableRow, scroll = viewport.above): Changes {
	const cursor = {key: row.key, index: viewport.table.rows.indexOf(row), scroll};
	return {cursors: {[viewport.id]: cursor}};
}

export function moveBy(model: ScreenModel, cursors: Cursors, distance: number): Changes {
	const viewport = viewportIn(model, cursors);
	const {rows, isProse} = viewport.table;
	if (isProse) return scrollBy(viewport, distance);
	const index = clamp(viewport.selected + distance, 0, rows.length - 1);
	return rows[index] ? select(viewport, rows[index], index === 0 ? 0 : viewport.above) : {};
}

export function turnPage(model: ScreenModel, cursors: Cursors, direction: 1 | -1): Changes {
	return moveBy(model, cursors, direction * Math.max(1, viewportIn(model, cursors).length));
}

/** The cursor is dragged along if it would go out of view. */
export function scrollBy(viewport: Viewport, distance: number): Changes {
	const {above, below, scrolling, table, selected} = viewport;
	const scroll = clamp(above + distance, 0, above + below);
	const inView = scrolling.slice(scroll, scrolling.length - (above + below - scroll));
	const position = scrolling.indexOf(table.rows[selected] as TableRow);
	const row =
		position < 0 ? table.rows[selected] : inView[clamp(position - scroll, 0, inView.length - 1)];
	return row ? select(viewport, row, scroll) : {};
}

export function focusOn(pane: PaneId): Changes {
	return {focus: pane, overlays: []};
}

export function focusBeside({choices}: ScreenModel, step: 1 | -1): Changes {
	return focusOn(paneIds.at((paneIds.indexOf(choices.focus) + step) % paneIds.length) as PaneId);
}

/** Shows time and money, or if they are showing, groups them in the next way. */
export function regroup({choices, active, snapshot}: ScreenModel, step: 1 | -1): Changes {
	if (active !== 'totals') return focusOn('totals');
	const useful = groupings.filter(
		(each) => each !== 'host' || snapshot.agents.some(({host}) => host),
	);
	const next = (useful.indexOf(choices.grouping) + step) % useful.length;
	return {grouping: useful.at(next) as Grouping, cursors: {totals: undefined}};
}

/** Opens an overlay in place of any other, or closes it if it is open. */
export function toggle(
	{choices}: ScreenModel,
	id: Exclude<Overlay['id'], 'details' | 'jump'>,
): Changes {
	if (choices.overlays.at(-1)?.id === id) return {overlays: choices.overlays.slice(0, -1)};
	// Help opens on top of another overlay, which shows again when help is closed.
	const beneath = id === 'help' ? choices.overlays : [];
	const cursors = id === 'incidents' ? {} : {[id]: undefined};
	return {overlays: [...beneath, {id}], cursors};
}

/** Opens the row's details, or the idle sessions that it stands for. */
export function open(model: ScreenModel, cursors: Cursors): Changes {
	const {choices} = model;
	const target = selectedTarget(model, cursors);
	if (selectedRow(model, cursors)?.key === foldKey) return {showsIdle: !choices.showsIdle};
	if (!target.agent && !target.work && !target.sprint && !target.fact)
		return {message: 'This row has no details'};
	return {
		overlays: [...choices.overlays.filter(({id}) => id !== 'details'), {id: 'details', target}],
		cursors: {details: undefined},
	};
}

/** From a list or details, the peek opens on the row's agent. */
export function togglePeek(model: ScreenModel, cursors: Cursors): Changes {
	if (model.active === model.choices.focus) return {wantsPeek: !model.choices.wantsPeek};
	const {agent} = selectedTarget(model, cursors);
	if (!agent) return {message: 'This row has no agent'};
	return {...focusOn('agents'), wantsPeek: true, cursors: {agents: {key: agent, index: 0}}};
}

export function back({choices, isFiltered}: ScreenModel, cursors: Cursors): Changes {
	if (choices.overlays.length > 0) return {overlays: choices.overlays.slice(0, -1)};
	if (choices.wantsPeek) return {wantsPeek: false};
	if (choices.isZoomed) return {isZoomed: false};
	if (choices.text !== '') return {text: ''};
	if (isFiltered) return {filter: {}, filterNames: {}, unmatchedFilter: {}};
	// With no filter left to clear, the order and the cursors go back to the most urgent rows.
	return {
		sorts: {},
		cursors: Object.fromEntries(Object.keys(cursors).map((id) => [id, undefined])),
	};
}

const homes: Readonly<Partial<Record<TableName, PaneId>>> = {
	stalls: 'stalls',
	findings: 'sentinel',
	cyber: 'sentinel',
	work: 'work',
};

/** Moves the playhead to the selected row, and selects that in its pane. */
export function seekToRow(model: ScreenModel, cursors: Cursors): Changes {
	const {agent, fact, time} = selectedTarget(model, cursors);
	const subject = model.snapshot.agents.find(({id}) => id === agent);
	const at = time ?? fact?.start ?? subject?.cause?.start ?? subject?.lastSign;
	if (at === undefined) return {message: 'This row has no time'};
	const home = fact && homes[fact.table];
	const [pane, key] = fact && home ? [home, fact.key] : ['agents' as const, agent ?? ''];
	return {
		...stopAt(at),
		...focusOn(pane),
		isZoomed: false,
		cursors: {[pane]: {key, index: 0}},
	};
}

export function filterToAgent(model: ScreenModel, cursors: Cursors): Changes {
	const {choices} = model;
	const {agent} = selectedTarget(model, cursors);
	if (!agent) return {message: 'This row has no agent'};
	return {
		...withFilter(choices, 'agents', [agent]),
		overlays: choices.overlays.filter(({id}) => id !== 'details'),
	};
}

/** The alarms that the selected row stands for, most urgent first. */
export function selectedAlarms(model: ScreenModel, cursors: Cursors): Alarm[] {
	const {agent, work, fact} = selectedTarget(model, cursors);
	// A sub-agent's wait that its session reports is the session's alarm.
	const wait = model.snapshot.waits.find((each) => each.agent === agent);
	const agents = [agent, wait?.note.sharedWith];
	return model.snapshot.alarms.filter((alarm) => {
		if (fact && fact.table !== 'work') return alarm.fact.key === fact.key;
		return work === undefined
			? alarm.fact.agent && agents.includes(alarm.fact.agent)
			: alarm.fact.work === work;
	});
}
