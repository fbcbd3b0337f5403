import type {ReactElement} from 'react';
import {lowerBoundNote} from '../../crew/query/unread.ts';
import {unreadElsewhereNote} from '../../crew/totals/away.ts';
import {barUses, type TimeUse, timeUses} from '../../crew/totals/time-spent.ts';
import {
	type Grouping,
	noKey,
	type TotalsRow,
	type TotalsTable,
	timeWhileHere,
} from '../../crew/totals/totals.ts';
import {listPriceNote, priceListDate, unpricedNote} from '../../pricing/cost.ts';
import {clamp, greatest, sum} from '../../store/numbers.ts';
import {Lines} from '../../terminal/lines.tsx';
import {
	bold,
	dim,
	type Line,
	line,
	spaces,
	span,
	type Text,
	widthOf,
	wrap,
} from '../../terminal/styled-text.ts';
import {formatClock} from '../../text/clock.ts';
import {listSome, phrase} from '../../text/words.ts';
import {limitLines} from '../bars/usage-limits.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import {
	awayColumn,
	costLabel,
	nameLabel,
	shortModel,
	timeHeading,
	timeLabel,
	tokensLabel,
} from '../labels.ts';
import {shapeOf} from '../layout.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Target} from '../state.ts';
import type {Column, TableData, TableRow} from '../table.ts';
import {gutter, roomForRows} from '../viewport.ts';
import {laneGlyphs} from './lane-cells.ts';

type GroupRow = TableRow & TotalsRow;

const priorities: Readonly<Record<TimeUse, number | undefined>> = {
	working: undefined,
	waiting: 10,
	stalled: 7,
	held: 6,
	awaiting: 3,
};

/** In a lower terminal the usage limits would crowd out the rows, unless the pane is zoomed. */
const heightForLimits = {boxes: 30, stack: 24, single: Infinity} as const;

export function TotalsPane(props: PaneProps): ReactElement {
	const {model, viewport} = props;
	const {sums} = model.totals();
	const asOf = formatClock(sums?.at ?? model.at);
	const remark = phrase([asOf !== formatClock(model.at) && `as of ${asOf}`, 'b regroups'], ' · ');
	const notes = notesOf(model).map((note) => line(spaces(gutter), note));
	return (
		<Pane
			{...props}
			title="Time and money"
			count={`by ${model.choices.grouping}`}
			remark={remark}
			empty={sums ? 'nothing in this window' : 'adding up…'}
		>
			<Lines lines={notes} width={viewport.width - (viewport.isBoxed ? 2 : 0)} />
		</Pane>
	);
}

export function totalsTable(model: ScreenModel): TableData<GroupRow> {
	const {grouping} = model.choices;
	const totals = model.totals().sums;
	if (!totals) return {rows: [], columns: []};
	const groups = totals.rows.map((row) => ({...row, target: targetOf(grouping, row.key)}));
	// Today matters most.
	if (grouping === 'day' || grouping === 'week') groups.reverse();
	const total = {...totals.total, key: '', label: 'total', isTotal: true, isPinned: true};
	return {
		rows: groups.length > 1 ? [...groups, total] : groups,
		columns: columnsOf(totals, model),
		hasHeadings: true,
		needsHeadings: true,
		footerHeight: notesOf(model).length,
	};
}

function targetOf(grouping: Grouping, key: string): Target | undefined {
	if (key === noKey) return undefined;
	return grouping === 'agent' || grouping === 'sprint' ? {[grouping]: key} : undefined;
}

const busyTime = (row: TotalsRow): number => sum(barUses.map((use) => timeWhileHere(row, use)));

function columnsOf({rows, total}: TotalsTable, model: ScreenModel): Column<GroupRow>[] {
	const {grouping} = model.choices;
	const {width} = model.size;
	const barWidth = clamp(Math.floor((width - 60) / 4), width < 60 ? 6 : 10, 36);
	const longest = greatest(rows.map(busyTime));
	const dearest = greatest(rows.map(({cost}) => cost?.usd));
	const timeColumn = (use: TimeUse): Column<GroupRow> => ({
		name: timeHeading(use),
		align: 'right',
		priority: priorities[use],
		cell: (row) =>
			(use === 'working' || use === 'waiting' || Boolean(total.time[use])) &&
			timeLabel(row, row.time[use]),
		rank: (row) => timeWhileHere(row, use),
	});
	// It outlasts the bar, since without it a night would pass for slow answers.
	const away = awayColumn(total, 9);
	return [
		{
			name: grouping.toUpperCase(),
			minWidth: clamp(Math.floor(width / 4), 10, 30),
			cell: ({label, isTotal}) =>
				isTotal ? bold(label) : nameLabel(grouping === 'model' ? shortModel(label) : label),
		},
		{
			name: 'TIME',
			priority: 8,
			cell: (row) => !row.isTotal && timeBar(row, barWidth / longest),
			rank: busyTime,
		},
		...timeUses.flatMap((use) => (use === 'waiting' ? [timeColumn(use), away] : timeColumn(use))),
		{
			name: 'TOKENS',
			align: 'right',
			priority: 2,
			cell: tokensLabel,
			rank: ({tokens}) => tokens && sum(tokens),
		},
		{name: 'COST', align: 'right', cell: ({cost}) => costLabel(cost), rank: ({cost}) => cost?.usd},
		{
			name: 'SHARE OF COST',
			hidesHeading: true,
			priority: 4,
			cell: ({cost, isTotal}) =>
				!isTotal &&
				cost &&
				cost.usd > 0 &&
				span('■'.repeat(Math.ceil(barWidth * (cost.usd / dearest))), 'accent'),
			rank: ({cost}) => cost?.usd,
		},
	];
}

/** The edges between the parts are rounded, and not their lengths, so that errors do not add up. */
function timeBar(row: TotalsRow, cellsPerMillisecond: number): Text {
	const whole = busyTime(row);
	if (whole === 0) return false;
	const width = Math.max(1, Math.round(whole * cellsPerMillisecond));
	let [elapsed, drawn] = [0, 0];
	return barUses.map((use) => {
		elapsed += timeWhileHere(row, use);
		const cells = Math.round((width * elapsed) / whole) - drawn;
		drawn += cells;
		return span(laneGlyphs[use].text.repeat(cells), laneGlyphs[use].tone);
	});
}

/** What the bars and the money mean, and the usage limits. A low terminal keeps what is of money. */
function notesOf(model: ScreenModel): Line[] {
	const {size} = model;
	const {sums} = model.totals();
	if (!sums) return [];
	const {rows, total} = sums;
	const {cost} = total;
	const shape = shapeOf(size);
	const room = roomForRows(size.width, shape === 'boxes');
	const hasRoom =
		size.height >= heightForLimits[shape] || (model.choices.isZoomed && shape !== 'single');
	const limits = hasRoom ? limitLines(model.snapshot, room) : [];
	if (rows.length === 0) return limits;
	const shortPrice = cost ? `List prices of ${priceListDate}.` : 'Money is not recorded.';
	if (shape === 'single') {
		const unpriced = cost?.unpricedModels ?? [];
		const warning = span(`No price: ${listSome(unpriced, 3)}`, 'warn');
		return [line(dim(shortPrice)), ...(unpriced.length > 0 ? [line(warning)] : [])];
	}
	const nameOf = (use: TimeUse): string =>
		use === 'waiting' && total.waitingAway ? 'waiting, not away' : use;
	const legend = barUses.map(
		(use) => timeWhileHere(total, use) > 0 && [laneGlyphs[use], dim(` ${nameOf(use)}  `)],
	);
	const warning = phrase([
		total.isLowerBound && lowerBoundNote,
		unreadElsewhereNote(model.query.view),
		cost && unpricedNote(cost),
	]);
	const price = cost && widthOf(line(legend, listPriceNote)) <= room ? listPriceNote : shortPrice;
	const fitsOneLine = widthOf(line(legend, price)) <= room;
	return [
		...(fitsOneLine ? [line(legend, dim(price))] : [line(legend), line(dim(price))]),
		...(warning ? wrap(warning, room).slice(0, 3) : []).map((text) => line(span(text, 'warn'))),
		...limits,
	];
}
