import {printTree} from '../terminal/print.tsx';
import {themeFor} from '../terminal/theme.ts';
import {Dashboard} from './components/dashboard.tsx';
import {RecentTotals} from './recent-totals.ts';
import {type Changes, initialState} from './state.ts';
import {ViewModel} from './view-model.ts';
import type {World} from './world.ts';

/** The screen's own tree as text, as tall as its panes need. */
export function printFrame(given: Omit<World, 'totals'>, choices: Changes, ascii: boolean): string {
	const world = {...given, totals: new RecentTotals()};
	const model = new ViewModel(world, initialState(world.mode, choices));
	return printTree(<Dashboard model={model} />, themeFor(ascii), world.size.width);
}
