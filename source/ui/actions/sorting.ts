import type {Changes, Sort} from '../state.ts';
import {sortValue} from '../table.ts';
import type {ViewModel} from '../view-model.ts';

/** The cursor goes back to the top, where what was asked for now is. */
export function sortBy({state}: ViewModel, id: ViewModel['active'], sort: Sort): Changes {
	return {sorts: {...state.sorts, [id]: sort}, cursors: {...state.cursors, [id]: undefined}};
}

const unsortable: Changes = {message: 'There is nothing to sort here'};

/** Goes round the columns that have anything in them, and back to the table's own order. */
export function sortByNext(model: ViewModel, step: 1 | -1): Changes {
	const {active, state} = model;
	const {columns, rows} = model.table(active);
	const filled = columns.filter((column) =>
		rows.some((row) => sortValue(column, row) !== undefined),
	);
	if (filled.length === 0) return unsortable;
	const names = [undefined, ...filled.map(({name}) => name)];
	const current = Math.max(0, names.indexOf(state.sorts[active]?.column));
	return sortBy(model, active, {column: names.at((current + step) % names.length)});
}

export function reverse(model: ViewModel): Changes {
	const {active, state} = model;
	if (model.table(active).columns.length === 0) return unsortable;
	const sort = state.sorts[active];
	return sortBy(model, active, {...sort, isReversed: !sort?.isReversed});
}
