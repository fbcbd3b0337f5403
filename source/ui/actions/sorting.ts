import type {ScreenModel} from '../screen-model.ts';
import type {Changes, Sort, TableId} from '../state.ts';
import {sortValue} from '../table.ts';

/** The cursor goes back to the top, where what was asked for now is. */
export function sortBy({choices}: ScreenModel, id: TableId, sort: Sort): Changes {
	return {sorts: {...choices.sorts, [id]: sort}, cursors: {[id]: undefined}};
}

const unsortable: Changes = {message: 'There is nothing to sort here'};

/** Goes round the columns that have anything in them, and back to the table's own order. */
export function sortByNext(model: ScreenModel, step: 1 | -1): Changes {
	const {active, choices} = model;
	const {columns, rows} = model.table(active);
	const filled = columns.filter((column) =>
		rows.some((row) => sortValue(column, row) !== undefined),
	);
	if (filled.length === 0) return unsortable;
	const names = [undefined, ...filled.map(({name}) => name)];
	const current = Math.max(0, names.indexOf(choices.sorts[active]?.column));
	return sortBy(model, active, {column: names.at((current + step) % names.length)});
}

export function reverse(model: ScreenModel): Changes {
	const {active, choices} = model;
	if (model.table(active).columns.length === 0) return unsortable;
	const sort = choices.sorts[active];
	return sortBy(model, active, {...sort, isReversed: !sort?.isReversed});
}
