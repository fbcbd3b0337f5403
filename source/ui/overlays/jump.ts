// What a jump shows when it has not one pane to go to: the candidates, or the way to resume.
import type {Listing} from '../listing.ts';
import type {Scene} from '../scene.ts';
import {Sheet} from './sheet.ts';

export function jumpProblem({state, world}: Scene): Listing {
	const overlay = state.overlays.findLast((each) => each.id === 'jump');
	if (!overlay) return {title: 'Jump', columns: [], rows: [], empty: ''};
	const {agent, name, outcome} = overlay;
	if (outcome.type === 'ambiguous') {
		return {
			title: 'Which pane?',
			remark: `${name} is in one of these`,
			columns: [{}, {least: 10}],
			rows: outcome.panes.map(({id, address}) => ({
				key: id,
				cells: () => [id, address],
				target: {agent, pane: id},
			})),
			empty: '',
		};
	}
	const sheet = new Sheet(world.size);
	sheet.text(`Cannot go to ${name}: ${outcome.cause}.`, 'warn');
	if (outcome.folder) {
		sheet.heading('Its folder');
		sheet.text(outcome.folder);
	}
	if (outcome.resume) {
		sheet.heading('To resume it');
		sheet.text(outcome.resume);
	}
	return {title: 'Jump', columns: [], rows: sheet.rows, empty: '', isProse: true};
}
