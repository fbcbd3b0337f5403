import type {ReactElement} from 'react';
import {Lines} from '../../terminal/lines.tsx';
import {bold, dim, fit, joined, type Line, line, spaces} from '../../terminal/styled-text.ts';
import {fitColumns, headingOf} from '../column-widths.ts';
import {isSearchable} from '../state.ts';
import {isTextRow, type TableRow} from '../table.ts';
import type {PaneProps} from './pane.tsx';

/** `empty` is said in place of rows. */
type Props = PaneProps & {readonly empty?: string};

/** The rows that are in view, under their columns' headings. */
export function Table({model, viewport, isFocused, empty = ''}: Props): ReactElement {
	const {table, rows, width, length, isBoxed, showsHeadings} = viewport;
	const {columns, gap} = fitColumns(viewport);
	const inColumns = (cells: readonly Line[]): Line =>
		joined(
			columns.map(({width, column}, index) => fit(cells[index] ?? [], width, column.align)),
			spaces(gap),
		);
	const draw = (row: TableRow): Line => {
		const isSelected = isFocused && !table.isProse && row === table.rows[viewport.selected];
		const cells = isTextRow(row)
			? line(row.text())
			: inColumns(columns.map(({cellOf}) => cellOf(row)));
		const mark = markOf(row, !model.crew.isAllSynthetic);
		return line(
			isSelected ? bold('>', 'accent') : ' ',
			dim(mark),
			emphasised(cells, row, isSelected),
		);
	};
	const headings = columns.map(({column}) => line(dim(headingOf(column, viewport))));
	const isSearched = model.isSearching && isSearchable(viewport.id);
	const lines = [
		...(showsHeadings ? [line('  ', inColumns(headings))] : []),
		...rows.map(draw),
		...(rows.length === 0 && length > 0 ? [line('  ', dim(isSearched ? 'no match' : empty))] : []),
	];
	return <Lines lines={lines} width={isBoxed ? width - 2 : width} />;
}

/** Where everything is synthetic, the top line says so once. */
function markOf({provenance}: TableRow, marksSynthetic: boolean): string {
	if (provenance === 'derived') return '~';
	return provenance === 'synthetic' && marksSynthetic ? '*' : ' ';
}

function emphasised(cells: Line, {isPast}: TableRow, isSelected: boolean): Line {
	if (isSelected) return cells.map((each) => ({...each, weight: each.weight ?? 'bold'}));
	return isPast ? cells.map((each) => ({...each, tone: 'dim'})) : cells;
}
