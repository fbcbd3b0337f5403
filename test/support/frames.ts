// Drives the reducer and draws the screen's tree, with no terminal.
import {createElement} from 'react';
import {printTree} from '../../source/terminal/print.tsx';
import {respond} from '../../source/ui/actions/respond.ts';
import {deriveModel} from '../../source/ui/derive-model.ts';
import {RecentTotals} from '../../source/ui/recent-totals.ts';
import {reduce} from '../../source/ui/reducer.ts';
import {Dashboard} from '../../source/ui/screens/dashboard.tsx';
import {initialState} from '../../source/ui/state.ts';

/** `choices` are what differs from the first state. An input is a key's name or an event. */
export function screenOf({crew}, {mode = 'live', size, clock, ...choices}) {
	const [width, height] = size;
	const input = {
		crew,
		mode,
		clock: clock ?? crew.newestRow ?? Date.now(),
		places: [],
		isDismissed: () => false,
	};
	let state = initialState(mode, choices);
	let model = deriveModel(input, {width, height}, state.choices, new RecentTotals());
	const screen = {
		press(...keys) {
			for (const key of keys) {
				const pressed = typeof key === 'string' ? {type: 'key', key} : key;
				const {effect, ...changes} = respond(pressed, model, state.cursors);
				state = reduce(state, {message: undefined, ...changes});
				model = model.with(state.choices);
			}
			return screen;
		},
		model: () => model,
		text() {
			const tree = createElement(Dashboard, {model, state});
			return printTree(tree, {styles: 'none', ascii: false}, width);
		},
		lines: () => screen.text().split('\n'),
	};
	return screen;
}
