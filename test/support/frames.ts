// Drives the reducer and draws the screen's tree, with no terminal.
import {createElement} from 'react';
import {printTree} from '../../source/terminal/print.tsx';
import {Dashboard} from '../../source/ui/components/dashboard.tsx';
import {RecentTotals} from '../../source/ui/recent-totals.ts';
import {reduce} from '../../source/ui/reducer.ts';
import {initialState} from '../../source/ui/state.ts';
import {ViewModel} from '../../source/ui/view-model.ts';

/** `choices` are what differs from the first state. An input is a key's name or an event. */
export function screenOf({crew}, {mode = 'live', size, clock, ...choices}) {
	const [width, height] = size;
	const world = {
		crew,
		mode,
		size: {width, height},
		clock: clock ?? crew.newestRow ?? Date.now(),
		totals: new RecentTotals(),
		places: [],
		isDismissed: () => false,
	};
	let state = initialState(mode, choices);
	const screen = {
		press(...keys) {
			const inputs = keys.map((key) => (typeof key === 'string' ? {type: 'key', key} : key));
			state = reduce(state, {type: 'input', world, inputs});
			return screen;
		},
		model: () => new ViewModel(world, state),
		text() {
			const tree = createElement(Dashboard, {model: screen.model()});
			return printTree(tree, {styles: 'none', ascii: false}, width);
		},
		lines: () => screen.text().split('\n'),
	};
	return screen;
}
