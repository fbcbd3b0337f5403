import {printTree} from '../terminal/print.tsx';
import {printWidth} from '../terminal/print-width.ts';
import {themeFor} from '../terminal/theme.ts';
import {deriveModel} from './derive-model.ts';
import {RecentTotals} from './recent-totals.ts';
import type {ModelInput} from './screen-model.ts';
import {Dashboard} from './screens/dashboard.tsx';
import {type Changes, initialState} from './state.ts';

/** The screen's own tree as text, as tall as its panes need. */
export function printFrame(input: ModelInput, choices: Changes, ascii: boolean): string {
	const size = {width: printWidth(), height: Infinity};
	const state = initialState(input.mode, choices);
	const model = deriveModel(input, size, state.choices, new RecentTotals());
	return printTree(<Dashboard model={model} state={state} />, themeFor(ascii), size.width);
}
