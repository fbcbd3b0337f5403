// The one key table. Dispatch, the footer and the help screen read it, and a test holds the docs to it.

/** `list` is the incident list, the feed or a details view, whose rows each have a time. */
export type Context = 'panes' | 'list' | 'prose';

type Binding = {
	/** Each key with its action. */
	readonly keys: Readonly<Record<string, string>>;
	/** How the keys are written. */
	readonly label: string;
	readonly description: string;
};

/** Labels and descriptions are short, so that the help has two columns on a screen 80 wide. */
export const keyGroups = {
	Act: [
		{keys: {n: 'jumpToNext'}, label: 'n', description: 'Go to who needs you next'},
		{keys: {o: 'jumpToAgent'}, label: 'o', description: "Go to the row's tmux pane"},
		{keys: {p: 'peek'}, label: 'p', description: 'Peek at that pane'},
		{keys: {x: 'dismiss'}, label: 'x', description: 'Dismiss or restore alarm'},
		{keys: {d: 'details'}, label: 'Enter d', description: 'Details of the row'},
		{keys: {escape: 'back'}, label: 'Esc', description: 'Close, then clear filters'},
		{
			keys: {'?': 'help', q: 'quit', ctrlC: 'quit', ctrlZ: 'suspend'},
			label: '? q ^Z',
			description: 'Help; quit; suspend',
		},
	],
	Move: [
		{
			keys: {up: 'up', k: 'up', down: 'down', j: 'down', g: 'top', G: 'bottom'},
			label: '↑↓ j k g G',
			description: 'Select a row; first; last',
		},
		{
			keys: {pageUp: 'pageUp', pageDown: 'pageDown'},
			label: 'PgUp PgDn',
			description: 'Move by a page',
		},
		{
			keys: {
				tab: 'nextPane',
				shiftTab: 'previousPane',
				1: 'focus',
				2: 'focus',
				3: 'focus',
				4: 'focus',
				5: 'focus',
				6: 'focus',
			},
			label: 'Tab 1-6',
			description: 'Focus a pane',
		},
		{
			keys: {7: 'focusTotals', b: 'groupNext', B: 'groupPrevious'},
			label: '7 b B',
			description: 'Time and money; regroup',
		},
		{keys: {z: 'zoom'}, label: 'z', description: 'Zoom pane; show ended rows'},
		{
			keys: {c: 'sortNext', C: 'sortPrevious', R: 'reverse'},
			label: 'c C R',
			description: 'Sort by a column; reverse',
		},
		{
			keys: {i: 'incidents', e: 'feed', S: 'sources'},
			label: 'i e S',
			description: 'Incidents; events; sources',
		},
	],
	Filter: [
		{
			keys: {a: 'pickAgent', f: 'filterToAgent'},
			label: 'a f',
			description: 'Pick an agent; this agent',
		},
		{
			keys: {s: 'pickSprint', P: 'pickProject'},
			label: 's P',
			description: 'Pick a sprint; a project',
		},
		{
			keys: {w: 'pickWindow', '/': 'search'},
			label: 'w /',
			description: 'Pick a period; match text',
		},
	],
	Time: [
		{
			keys: {' ': 'playOrPause', '+': 'faster', '=': 'faster', '-': 'slower'},
			label: 'Space + -',
			description: 'Pause/play; faster; slower',
		},
		{
			keys: {left: 'seekBack', right: 'seekOn', shiftLeft: 'leapBack', shiftRight: 'leapOn'},
			label: '←→',
			description: 'Seek; with Shift, further',
		},
		{
			keys: {',': 'stepBack', '.': 'stepOn', '[': 'momentBack', ']': 'momentOn'},
			label: ', . [ ]',
			description: 'Step by event; by incident',
		},
		{
			keys: {home: 'toStart', end: 'toEnd', F: 'toEnd'},
			label: 'Home End F',
			description: 'Start; end; back to live',
		},
		{
			keys: {t: 'seekToRow', ':': 'askTime'},
			label: 't :',
			description: "Go to row's time; type one",
		},
		{keys: {'>': 'zoomIn', '<': 'zoomOut'}, label: '> <', description: 'Zoom the timeline in; out'},
	],
} as const satisfies Record<string, readonly Binding[]>;

type ValuesOf<Table> = Table extends unknown ? Table[keyof Table] : never;

export type KeyAction = ValuesOf<ValuesOf<typeof keyGroups>[number]['keys']>;

export const bindings: readonly Binding[] = Object.values(keyGroups).flat();

/** In a list, Enter goes to the row's time. It is the only key whose action depends on where it is pressed. */
const enterActions: Partial<Record<Context, KeyAction>> = {panes: 'details', list: 'seekToRow'};

export function actionOf(key: string, context: Context): KeyAction | undefined {
	if (key === 'enter') return enterActions[context];
	return bindings.find(({keys}) => Object.hasOwn(keys, key))?.keys[key] as KeyAction | undefined;
}

/** The first key that the table gives an action, as a hint writes it. */
export function keyFor(action: KeyAction, context: Context): string {
	const keys = ['enter', ...bindings.flatMap(({keys}) => Object.keys(keys))];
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
