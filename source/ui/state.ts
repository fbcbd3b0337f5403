// All that the person has chosen. Everything else on screen follows from this and the crew.

import type {Fact} from '../crew/query/fact.ts';
import type {Filter, TimeWindow} from '../crew/query/view.ts';
import type {Grouping} from '../crew/totals/totals.ts';
import type {JumpOutcome} from '../jump/jump.ts';
import {hour} from '../text/duration.ts';

/** A `still` is one frame, printed. */
export type Mode = 'live' | 'replay' | 'still';

export const paneIds = [
	'agents',
	'work',
	'stalls',
	'sentinel',
	'nudges',
	'timeline',
	'totals',
] as const;

export type PaneId = (typeof paneIds)[number];

/** What a row stands for. */
export type Target = {
	readonly agent?: string | undefined;
	readonly work?: string | undefined;
	readonly sprint?: string | undefined;
	readonly fact?: Fact | undefined;
	/** One of several tmux panes that the agent may be in. */
	readonly pane?: string | undefined;
	/** Where the playhead goes for it, if not to the start of its fact. */
	readonly time?: number | undefined;
};

export type Overlay =
	| {readonly id: 'incidents' | 'feed' | 'help' | 'sources'}
	| {readonly id: 'details'; readonly target: Target}
	| {
			readonly id: 'jump';
			readonly agent: string;
			readonly name: string;
			readonly outcome: Exclude<JumpOutcome, {type: 'arrived'}>;
	  };

export type Prompt = {
	readonly kind: 'agent' | 'sprint' | 'project' | 'window' | 'text' | 'time';
	readonly text: string;
};

/** Every pane and overlay shows one table. */
export type TableId = PaneId | Overlay['id'] | 'picker' | 'welcome' | 'peek';

/** The text filter applies to the panes and to these lists. */
export const isSearchable = (id: TableId): boolean =>
	paneIds.includes(id as PaneId) || id === 'incidents' || id === 'feed';

/** The selected row, by its key and its last position, and how far the table is scrolled. */
export type Cursor = {readonly key: string; readonly index: number; readonly scroll?: number};

/** With no column, rows are in their own order, which is by urgency. */
export type Sort = {readonly column?: string | undefined; readonly isReversed?: boolean};

type ByTable<Value> = Readonly<Partial<Record<TableId, Value | undefined>>>;

export type Cursors = ByTable<Cursor>;

/** The choices that decide which rows there are. */
export type Choices = {
	readonly focus: PaneId;
	readonly isZoomed: boolean;
	/** The selected agent's tmux pane is to show under the focused pane. */
	readonly wantsPeek: boolean;
	/** The last is on top. */
	readonly overlays: readonly Overlay[];
	readonly prompt: Prompt | undefined;
	readonly filter: Filter;
	/** The names that were typed or picked. A live screen matches them anew whenever the crew changes. */
	readonly filterNames: Filter;
	/** Those of them that match nothing yet. */
	readonly unmatchedFilter: Filter;
	readonly text: string;
	readonly sorts: ByTable<Sort>;
	/** The line that stands for idle sessions has been opened. */
	readonly showsIdle: boolean;
	readonly window: TimeWindow;
	/** The person has set the window, and it is no longer the default. */
	readonly isWindowChosen: boolean;
	/** Missing while the view keeps to the present, or in replay to the end. */
	readonly playhead: number | undefined;
	readonly isPlaying: boolean;
	readonly speed: number;
	/** In play, the time at which something last happened. */
	readonly lastChange: number;
	/** The length of time that the timeline shows; missing for all of it. */
	readonly timelineLength: number | undefined;
	/** What the rows of time and money are. */
	readonly grouping: Grouping;
};

export type UiState = {
	readonly choices: Choices;
	readonly cursors: Cursors;
	/** The answer to the last key. */
	readonly message: string | undefined;
};

/** What the reducer is given. The cursors of the tables that it does not name stay as they are. */
export type Changes = Partial<Choices & Omit<UiState, 'choices'>>;

export function initialState(mode: Mode, {cursors = {}, message, ...chosen}: Changes): UiState {
	const choices: Choices = {
		focus: 'agents',
		isZoomed: false,
		wantsPeek: false,
		overlays: [],
		prompt: undefined,
		filter: {},
		filterNames: {},
		unmatchedFilter: {},
		text: '',
		sorts: {},
		showsIdle: false,
		window: 'all',
		isWindowChosen: false,
		playhead: undefined,
		isPlaying: false,
		speed: 60,
		lastChange: chosen.playhead ?? 0,
		timelineLength: mode === 'live' ? 2 * hour : undefined,
		grouping: 'day',
		...chosen,
	};
	return {choices, cursors, message};
}

/** With no ids, the list keeps all. */
export function withFilter(
	choices: Choices,
	list: keyof Filter,
	ids: string[] | undefined,
): Changes {
	return {
		filter: {...choices.filter, [list]: ids},
		filterNames: {...choices.filterNames, [list]: ids},
		unmatchedFilter: {...choices.unmatchedFilter, [list]: undefined},
	};
}
