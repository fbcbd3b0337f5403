import type {TimeWindow} from '../../crew/query/view.ts';
import type {Snapshot} from '../../crew/snapshot/snapshot.ts';
import {awayNote} from '../../crew/totals/away.ts';
import {type TimeUse, timeUses} from '../../crew/totals/time-spent.ts';
import type {Grouping, TotalsRow, TotalsTable} from '../../crew/totals/totals.ts';
import {listPriceNote, unpricedNote} from '../../pricing/cost.ts';
import {bold, dim} from '../../terminal/styled-text.ts';
import {phrase} from '../../text/words.ts';
import {awayColumn, costLabel, nameLabel, timeHeading, timeLabel, tokensLabel} from '../labels.ts';
import type {Column} from '../table.ts';
import {describeView, omissionNotes, type Page} from './page.ts';

const priorities: Readonly<Record<TimeUse, number | undefined>> = {
	working: undefined,
	waiting: undefined,
	stalled: 5,
	held: 4,
	awaiting: 3,
};

export function statsPage(
	{query, placeOf}: Snapshot,
	window: TimeWindow,
	grouping: Grouping,
	{rows, total}: TotalsTable,
): Page {
	const title = `Time and money by ${grouping}, ${describeView(query, window)}`;
	if (rows.length === 0)
		return {title, columns: [], rows, notes: ['Nothing in this window.', ...omissionNotes(query)]};

	const totalRow: TotalsRow = {...total, key: '', label: 'total'};
	// A column whose every cell is empty is left out, and a note says that it is not recorded.
	const columns: Column<TotalsRow>[] = [
		{
			name: grouping.toUpperCase(),
			minWidth: 14,
			cell: (row) => (row === totalRow ? bold(row.label) : nameLabel(row.label)),
		},
		{name: 'PROGRAM', priority: 1, cell: ({key}) => grouping === 'agent' && dim(placeOf(key))},
		...timeUses.flatMap((use) =>
			use === 'waiting' ? [timeColumn(use), awayColumn(total, 6)] : timeColumn(use),
		),
		{
			name: 'TOKENS',
			align: 'right',
			priority: 2,
			cell: tokensLabel,
		},
		{name: 'COST', align: 'right', cell: ({cost}) => costLabel(cost)},
	];
	const unrecorded = phrase(
		[
			...timeUses.filter((use) => total.time[use] === undefined),
			!total.tokens && 'tokens',
			!total.cost && 'cost',
		],
		', ',
	);
	const notes = [
		...omissionNotes(query),
		total.time.awaiting !== undefined &&
			'Waiting: it could not go on without you. Your turn: it had finished, until your next prompt.',
		Boolean(total.waitingAway) && awayNote,
		unrecorded && `In these sources, not recorded: ${unrecorded}.`,
		total.cost && listPriceNote,
		total.cost && unpricedNote(total.cost),
	];
	return {title, columns, rows: [...rows, totalRow], notes};
}

function timeColumn(use: TimeUse): Column<TotalsRow> {
	return {
		name: timeHeading(use),
		align: 'right',
		priority: priorities[use],
		cell: (row) => row.time[use] !== undefined && timeLabel(row, row.time[use]),
	};
}
