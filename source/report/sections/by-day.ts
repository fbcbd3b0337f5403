// Time and money over the period: charts on a page, and a table in either form.

import {barUses} from '../../crew/totals/time-spent.ts';
import type {TotalsRow} from '../../crew/totals/totals.ts';
import {timeWhileHere} from '../../crew/totals/totals.ts';
import {formatDollars, lacksPrices} from '../../pricing/cost.ts';
import {sum} from '../../store/numbers.ts';
import {periodFinder} from '../../text/calendar.ts';
import {formatDate, formatDay} from '../../text/clock.ts';
import {day, formatHours, hour, minute} from '../../text/duration.ts';
import {markBound, phrase} from '../../text/words.ts';
import {type Block, type Chart, footnote, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {costOrBlank, timeNames, totalsTable} from '../totals-table.ts';

const maxBars = 100;
const maxRows = 15;

type Unit = 'day' | 'week';
type Slot = {readonly start: number; readonly row: TotalsRow | undefined};

const startOf = ({key}: TotalsRow): number => Date.parse(`${key}T00:00`);

/** Days while they fit, then weeks. */
function unitFor({start, at}: ReportData, limit: number): Unit {
	return at - start < (limit - 1) * day ? 'day' : 'week';
}

export function charts(data: ReportData): Section | undefined {
	const unit = unitFor(data, maxBars);
	const {rows} = data.totalsBy(unit);
	const slots = slotsOf(data, unit);
	const blocks = [timeChart(slots, unit), costChart(slots, unit)].flatMap((chart): Block[] =>
		chart.bars.some(({values}) => sum(values) > 0) ? [{type: 'chart', chart}] : [],
	);
	if (blocks.length === 0) return undefined;
	const isCut = slots.filter(({row}) => row).length < rows.length;
	return section(`By ${unit}`, [...blocks, isCut && footnote(`The last ${maxBars} weeks.`)]);
}

export function periodTable(data: ReportData): Section | undefined {
	const limit = data.options.isPage ? maxBars : maxRows;
	const unit = unitFor(data, limit);
	const {rows} = data.totalsBy(unit);
	if (rows.length < 2) return undefined;
	return section(data.options.isPage ? `Each ${unit} in figures` : `By ${unit}`, [
		totalsTable(unit === 'day' ? 'Day' : 'Week from', rows.slice(-limit), (row) =>
			formatDate(startOf(row)),
		),
		rows.length > limit && footnote(`The last ${limit} weeks with any activity.`),
	]);
}

/** The latest days or weeks of the report, the empty ones included. */
function slotsOf(data: ReportData, unit: Unit): Slot[] {
	const rows = new Map(data.totalsBy(unit).rows.map((row) => [row.key, row]));
	const periodAt = periodFinder(unit);
	const slots: Slot[] = [];
	for (let time = data.at; time >= data.start && slots.length < maxBars; ) {
		const {date, start} = periodAt(time);
		slots.unshift({start, row: rows.get(date)});
		time = start - 1;
	}
	return slots;
}

function barOf({start}: Slot, unit: Unit, values: number[], words: string): Chart['bars'][number] {
	const when = phrase([unit === 'week' && 'Week from', formatDate(start)]);
	return {label: formatDay(start), values, text: `${when}: ${words || 'nothing recorded'}`};
}

function timeChart(slots: readonly Slot[], unit: Unit): Chart {
	const uses = barUses.filter((use) => slots.some(({row}) => row && timeWhileHere(row, use) > 0));
	const timesOf = ({row}: Slot): number[] => uses.map((use) => (row ? timeWhileHere(row, use) : 0));
	const title = uses.length === 1 && uses[0] ? `Time: ${timeNames[uses[0]].toLowerCase()}` : 'Time';
	const wasAway = slots.some(({row}) => row?.waitingAway);
	const isLong = slots.some((slot) => sum(timesOf(slot)) > 2 * hour);
	const [size, symbol] = isLong ? [hour, 'h'] : [minute, 'm'];
	return {
		title: wasAway ? `${title}, without the waiting while you were away` : title,
		series: uses.map((use) => ({name: timeNames[use].toLowerCase(), style: use})),
		formatValue: (value) => `${value}${symbol}`,
		bars: slots.map((slot) => {
			const {row} = slot;
			const words = uses.map((use) => {
				const time = row && timeWhileHere(row, use);
				return (
					Boolean(time) &&
					`${markBound(formatHours(time as number), row as TotalsRow)} ${timeNames[use].toLowerCase()}`
				);
			});
			const values = timesOf(slot).map((time) => time / size);
			return barOf(slot, unit, values, phrase(words, ', '));
		}),
	};
}

function costChart(slots: readonly Slot[], unit: Unit): Chart {
	const isUnpriced = slots.some(({row}) => row?.cost && lacksPrices(row.cost));
	return {
		title: phrase(['Cost at list price', isUnpriced && 'without what has no price'], ', '),
		series: [{name: 'cost', style: 'cost'}],
		formatValue: (usd) => (usd < 0.01 ? `$${usd}` : formatDollars(usd).replace(/\.00$/, '')),
		bars: slots.map((slot) => barOf(slot, unit, [slot.row?.cost?.usd ?? 0], costOrBlank(slot.row))),
	};
}
