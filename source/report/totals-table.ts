// Tables of time and money, with the same columns whatever their rows are.

import {type TimeUse, timeUses} from '../crew/totals/time-spent.ts';
import type {Totals, TotalsRow} from '../crew/totals/totals.ts';
import {costOf, formatCost, lacksPrices} from '../pricing/cost.ts';
import {sum} from '../store/numbers.ts';
import {formatHours} from '../text/duration.ts';
import {formatCompact, markBound, plural} from '../text/words.ts';
import type {Table} from './document.ts';
import {amount, prose, table} from './table.ts';

export const timeNames: Readonly<Record<TimeUse, string>> = {
	working: 'Working',
	waiting: 'Waiting for you',
	stalled: 'Stalled',
	held: 'Held',
	awaiting: 'Your turn',
};

/** The sum of one use of time over the rows, or of the waiting while the person was away. */
export function timeOrBlank(rows: readonly (Totals | undefined)[], use: TimeUse | 'away'): string {
	const time = sum(rows.map((row) => (use === 'away' ? row?.waitingAway : row?.time[use]) ?? 0));
	const isLowerBound = rows.some((row) => row?.isLowerBound);
	return time ? markBound(formatHours(time), {isLowerBound}) : '';
}

export const costOrBlank = ({cost}: Partial<Totals> = {}): string =>
	cost && (cost.usd > 0 || lacksPrices(cost)) ? formatCost(cost) : '';

/** Rows past the limit are added up in a last one, so that the columns keep their totals. */
export function totalsTable(
	heading: string,
	rows: readonly TotalsRow[],
	nameOf: (row: TotalsRow) => string,
	limit = Infinity,
): Table | undefined {
	const listed = rows.length > limit + 1 ? rows.slice(0, limit) : rows;
	const lines = listed.map((row) => ({name: nameOf(row), parts: [row]}));
	const others = rows.slice(listed.length);
	if (others.length > 0) lines.push({name: plural(others.length, 'other'), parts: others});
	type Line = (typeof lines)[number];
	return table(lines, [
		prose(heading, ({name}) => name),
		amount('Cost', ({parts}) => costOrBlank({cost: costOf(parts)})),
		...timeUses.flatMap((use) => [
			amount<Line>(timeNames[use], ({parts}) => timeOrBlank(parts, use)),
			use === 'waiting' && amount<Line>('Of it away', ({parts}) => timeOrBlank(parts, 'away')),
		]),
		amount('Tokens', ({parts}) => {
			const count = sum(parts.flatMap(({tokens}) => tokens ?? []));
			return count > 0 ? markBound(formatCompact(count), parts[0] as Totals) : '';
		}),
	]);
}
