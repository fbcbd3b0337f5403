import {moments} from '../crew/query/feed.ts';
import {CrewQuery} from '../crew/query/query.ts';
import {isFiltering, windowEnd, windowStart} from '../crew/query/view.ts';
import {takeSnapshot} from '../crew/snapshot/snapshot.ts';
import {getOrCreate} from '../store/maps.ts';
import {lazy} from '../store/memoized.ts';
import {greatest} from '../store/numbers.ts';
import type {Size} from '../terminal/screen.ts';
import {axisEnd} from '../text/periods.ts';
import {areaOf} from './layout.ts';
import {hasPicker} from './overlays/picker.tsx';
import {foldIdle} from './panes/agents.tsx';
import type {RecentTotals} from './recent-totals.ts';
import {views} from './registry.ts';
import {layOutScreen} from './screen-layout.ts';
import type {ModelInput, ScreenModel} from './screen-model.ts';
import {type Choices, isSearchable, type TableId} from './state.ts';
import {filtered, sorted, type TableData} from './table.ts';
import {pageOf} from './viewport.ts';

/** The costly parts are made on demand, because a held key passes many times that are never drawn. */
export function deriveModel(
	input: ModelInput,
	size: Size,
	choices: Choices,
	recentTotals: RecentTotals,
): ScreenModel {
	const {crew, clock, mode, elsewhere} = input;
	const {focus, filter, text, sorts, grouping, window} = choices;
	const {at, since, start, end} = timesOf(input, choices);
	const isPast = mode === 'live' && choices.playhead !== undefined;
	const query = new CrewQuery(crew, {at, since, filter, isPast, elsewhere});
	const snapshot = lazy(() => takeSnapshot(crew, query.view));
	const overlay = choices.overlays.at(-1);
	const beneath = crew.isEmpty ? 'welcome' : focus;
	const active = hasPicker(choices.prompt) ? 'picker' : (overlay?.id ?? beneath);
	const isLive = mode === 'live' && choices.playhead === undefined;
	const isMoving = isLive || choices.isPlaying;

	const tables = new Map<TableId, TableData>();
	const wholeTable = (id: TableId): TableData =>
		getOrCreate(tables, id, () =>
			sorted(filtered(views[id].table(model), isSearchable(id) ? text : ''), sorts[id]),
		);
	const foldedAgents = lazy(() => {
		const [table, area] = [wholeTable('agents'), areaOf(model.layout(), 'agents')];
		return foldIdle(table, area ? pageOf(table, area).length : Infinity, model);
	});

	const model: ScreenModel = {
		...input,
		size,
		choices,
		at,
		start,
		end,
		query,
		get snapshot() {
			return snapshot();
		},
		active,
		isPeeking: choices.wantsPeek && active === focus,
		detailed: overlay?.id === 'details' ? overlay.target : undefined,
		isLive,
		isFiltered: isFiltering(filter),
		isSearching: text.trim() !== '',
		undismissedAlarms: lazy(() =>
			snapshot().alarms.filter(({fact}) => !input.isDismissed(fact, at)),
		),
		busyUntil: lazy(() => {
			const [lastMoment] = moments(query.with({at: end, filter: {}}), end, -1, 1);
			return axisEnd(start, greatest([start, crew.lastRow(clock), lastMoment?.time]), end);
		}),
		totals: lazy(() => recentTotals.of({query, grouping, window, isMoving})),
		unfolds: (pane) => (choices.isZoomed && focus === pane) || model.isSearching,
		pastRows: (pane) => (model.unfolds(pane) ? 500 : 20),
		table: (id) => (id === 'agents' ? foldedAgents() : wholeTable(id)),
		layout: lazy(() => layOutScreen(model, wholeTable)),
		with: (others) => (others === choices ? model : deriveModel(input, size, others, recentTotals)),
	};
	return model;
}

function timesOf(
	{crew, clock, mode}: ModelInput,
	{window, playhead}: Choices,
): Record<'at' | 'since' | 'start' | 'end', number> {
	const present = crew.present(clock);
	const latest = windowEnd(window, mode === 'live' ? present : crew.end(clock), present);
	// A window with a fixed start takes an earlier playhead along.
	const at = playhead === undefined ? latest : windowEnd(window, playhead, playhead);
	const last = mode === 'still' ? at : latest;
	const since = Math.min(windowStart(window, last), at);
	const start = Math.min(at, Math.max(crew.start ?? last, since));
	return {at, since, start, end: Math.max(last, at)};
}
