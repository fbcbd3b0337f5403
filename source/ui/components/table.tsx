import type {ReactElement} from 'react';
import {Lines} from '../../terminal/lines.tsx';
import {bold, dim, type Line, line} from '../../terminal/styled-text.ts';
import {fitColumns, lineAcross} from '../column-widths.ts';
import {provenanceMark} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import {isSearchable} from '../state.ts';
import {isTextRow, type TableRow} from '../table.ts';
import type {Viewport} from '../viewport.ts';

export type TableProps = {
	readonly model: ScreenModel;
	readonly viewport: Viewport;
	readonly isFocused: boolean;
	/** What is said in place of rows. */
	readonly empty?: string;
};

/** The rows that are in view, under their columns' headings. */
export function Table({model, viewport, isFocused, empty = ''}: TableProps): ReactElement {
	const {table, rows, width, length, isBoxed, showsHeadings} = viewport;
	const {columns, gap} = fitColumns(viewport);

	const draw = (row: TableRow): Line => {
		const isSelected = isFocused && !table.isProse && row === table.rows[viewport.selected];
		const cells = isTextRow(row) ? line(row.text()) : lineAcross(columns, gap, row);
		const fact = row.isPast ? undefined : row.target?.fact;
		const isDismissed = row.isDismissed ?? (fact && model.isDismissed(fact, model.at));
		const mark = isDismissed ? 'x' : (provenanceMark(row, model.crew) ?? ' ');
		return line(
			isSelected ? bold('>', 'accent') : ' ',
			dim(mark),
			emphasised(cells, Boolean(row.isPast || row.isStale || isDismissed), isSelected),
		);
	};

	const isSearched = model.isSearching && isSearchable(viewport.id);
	const lines = [
		...(showsHeadings ? [line('  ', lineAcross(columns, gap))] : []),
		...rows.map(draw),
		...(rows.length === 0 && length > 0 ? [line('  ', dim(isSearched ? 'no match' : empty))] : []),
	];
	return <Lines lines={lines} width={isBoxed ? width - 2 : width} />;
}

function emphasised(cells: Line, isDimmed: boolean, isSelected: boolean): Line {
	if (isSelected) return cells.map((each) => ({...each, weight: each.weight ?? 'bold'}));
	return isDimmed ? cells.map((each) => ({...each, tone: 'dim'})) : cells;
}
