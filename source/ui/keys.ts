// The one key table. Dispatch, the footer and the help screen read it, and a test holds the docs to it.

/** `list` is the incident list, the feed or a details view, whose rows each have a time. */
export type Context = 'panes' | 'list' | 'prose';

export type Binding = {
	/** Each key with its action. */
	readonly keys: Readonly<Record<string, string>>;
	/** How the keys are written. */
	readonly label: string;
	readonly description: string;
	/** Where it applies, if not everywhere. */
	readonly only?: readonly Context[];
};

export const keyGroups = {
	Move: [
		{
			keys: {up: 'up', k: 'up', down: 'down', j: 'down'},
			label: '↑↓ j k',
			description: 'Select a row',
		},
		{
			keys: {pageUp: 'pageUp', pageDown: 'pageDown', g: 'top', G: 'bottom'},
			label: 'PgUp PgDn g G',
			description: 'Move by a page; to the first or last row',
		},
		{
			keys: {tab: 'nextPane', shiftTab: 'previousPane'},
			label: 'Tab Shift-Tab',
			description: 'Focus the next or previous pane',
		},
		{
			keys: {1: 'focus', 2: 'focus', 3: 'focus', 4: 'focus', 5: 'focus', 6: 'focus'},
			label: '1-6',
			description: 'Focus a pane by its number',
		},
		{keys: {z: 'zoom'}, label: 'z', description: 'Zoom the pane, with what is finished too'},
	],
	Jump: [
		{keys: {o: 'goToPane'}, label: 'o', description: 'Go to the tmux pane of the agent on the row'},
		{keys: {n: 'goToNext'}, label: 'n', description: 'Go to the next agent that needs you'},
	],
	Look: [
		{keys: {enter: 'details'}, label: 'Enter', description: 'Details of the row', only: ['panes']},
		{
			keys: {enter: 'goThere'},
			label: 'Enter',
			description: 'In a list or in details, go to the time of the row',
			only: ['list'],
		},
		{keys: {d: 'details'}, label: 'd', description: 'Details of the row, in any list'},
		{keys: {t: 'goThere'}, label: 't', description: 'Go to the time of the row, in any pane'},
		{keys: {i: 'incidents'}, label: 'i', description: 'Incidents, worst first'},
		{keys: {e: 'feed'}, label: 'e', description: 'Event feed'},
		{keys: {S: 'sources'}, label: 'S', description: 'Sources, with rows read and skipped'},
		{keys: {x: 'dismiss'}, label: 'x', description: 'Dismiss the alarm on the row, or restore it'},
		{keys: {escape: 'back'}, label: 'Esc', description: 'Close, then clear the filters'},
	],
	Filter: [
		{keys: {a: 'pickAgent', s: 'pickSprint'}, label: 'a s', description: 'Pick an agent; a sprint'},
		{keys: {f: 'filterToAgent'}, label: 'f', description: 'Keep only the agent of the row'},
		{keys: {'/': 'search'}, label: '/', description: 'Filter rows by text'},
		{keys: {w: 'pickWindow'}, label: 'w', description: 'Change how far back to look'},
	],
	Time: [
		{keys: {' ': 'playOrPause'}, label: 'Space', description: 'Pause or play'},
		{
			keys: {'+': 'faster', '=': 'faster', '-': 'slower'},
			label: '+ -',
			description: 'Play faster; slower',
		},
		{
			keys: {left: 'seekBack', right: 'seekOn', shiftLeft: 'leapBack', shiftRight: 'leapOn'},
			label: '←→',
			description: 'Seek by 1% of the timeline; with Shift, 10%',
		},
		{keys: {',': 'stepBack', '.': 'stepOn'}, label: ', .', description: 'Step one event'},
		{
			keys: {'[': 'momentBack', ']': 'momentOn'},
			label: '[ ]',
			description: 'Previous or next stall, finding, hold, nudge or model change',
		},
		{
			keys: {home: 'toStart', end: 'toEnd'},
			label: 'Home End',
			description: 'Go to the start; the end',
		},
		{keys: {':': 'askTime'}, label: ':', description: 'Go to a time: 02:30, 20m ago or ISO 8601'},
		{keys: {F: 'follow'}, label: 'F', description: 'Back to live'},
		{keys: {'>': 'zoomIn', '<': 'zoomOut'}, label: '> <', description: 'Zoom the timeline in; out'},
	],
	Leave: [
		{keys: {'?': 'help'}, label: '?', description: 'Help'},
		{keys: {q: 'quit', ctrlC: 'quit'}, label: 'q Ctrl-C', description: 'Quit'},
		{keys: {ctrlZ: 'suspend'}, label: 'Ctrl-Z', description: 'Suspend'},
	],
} as const satisfies Record<string, readonly Binding[]>;

type ValuesOf<Table> = Table extends unknown ? Table[keyof Table] : never;

export type Action = ValuesOf<ValuesOf<typeof keyGroups>[number]['keys']>;

export const bindings: readonly Binding[] = Object.values(keyGroups).flat();

export function actionOf(key: string, context: Context): Action | undefined {
	const binding = bindings.find(
		({keys, only}) => Object.hasOwn(keys, key) && (!only || only.includes(context)),
	);
	return binding?.keys[key] as Action | undefined;
}

/** The first key that the table gives an action, as a hint writes it. */
export function keyFor(action: Action, context: Context): string {
	const keys = bindings.flatMap(({keys}) => Object.keys(keys));
	const key = keys.find((each) => actionOf(each, context) === action) ?? '';
	return spellings[key] ?? key;
}

const spellings: Readonly<Record<string, string>> = {
	' ': 'space',
	escape: 'esc',
	left: '←',
	right: '→',
	up: '↑',
	down: '↓',
};
