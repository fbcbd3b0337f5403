import type {AgentState} from '../../crew/agent-states.ts';
import {keyGroups} from '../keys.ts';
import type {Listing} from '../listing.ts';
import {stateLabel} from '../looks.ts';
import {laneGlyphs} from '../panes/timeline.ts';
import type {Scene} from '../scene.ts';
import {Sheet} from './sheet.ts';
import {describeSources} from './sources.ts';

const stateMeanings: Readonly<Record<AgentState, string>> = {
	held: 'A classifier holds it',
	stalled: 'It has work, and has been silent past the limit',
	waiting: 'It is blocked on a person',
	working: 'It has a run going',
	your_turn: 'Its session has finished a turn',
	idle: 'It has nothing in hand',
};

export function help({world}: Scene): Listing {
	const sheet = new Sheet(world.size);
	for (const [group, bindings] of Object.entries(keyGroups)) {
		sheet.heading(group);
		for (const {label, description} of bindings) sheet.entry(label, description);
	}
	sheet.heading('Signs');
	for (const [state, meaning] of Object.entries(stateMeanings)) {
		sheet.entry(stateLabel(state as AgentState).text, meaning);
	}
	sheet.entry('~', 'Derived by a rule, not recorded by the source');
	sheet.entry('*', 'Synthetic: the source says that it is made up');
	sheet.entry('! +3', 'After a name: a critical finding; sub-agents at work');
	sheet.entry('≠', 'Served another model or effort than it asked for');
	const legend = Object.entries(laneGlyphs).map(([name, {text}]) =>
		// No-break spaces keep each glyph beside its name.
		`${text} ${name}`.replace(/[ _]/g, '\u00A0'),
	);
	sheet.entry('Timeline', legend.join('  '));
	sheet.heading('Sources');
	describeSources(sheet, world);
	return {title: 'Help', columns: [], rows: sheet.rows, empty: '', isProse: true};
}
