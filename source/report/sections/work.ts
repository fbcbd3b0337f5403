// Cycle times, review rounds, and what is still open.
import {type Fact, lengthOf, silenceOf} from '../../crew/query/fact.ts';
import {workCost} from '../../crew/snapshot/spending.ts';
import {groupBy} from '../../store/maps.ts';
import {median, sum} from '../../store/numbers.ts';
import {formatAge, formatDuration} from '../../text/duration.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import {whoseTurn} from '../../timeline/vocabulary.ts';
import {
	type Block,
	compact,
	footnote,
	paragraph,
	type Section,
	section,
	subheading,
} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {amount, type ColumnOf, prose, table, text} from '../table.ts';
import {costOrBlank} from '../totals-table.ts';
import {countOrBlank, joinList, truncate} from '../wording.ts';

const maxOpen = 6;

type Work = Fact<'work'>;

export function work(data: ReportData): Section {
	const {snapshot, work: totals} = data;
	if (totals.bySprint.size === 0) return section('Work', [paragraph('No work items.')]);
	return section('Work', [
		paragraph(describeCounts(data)),
		...(snapshot.work.completed > 0 ? cycleTimes(data) : []),
		subheading('Review rounds'),
		paragraph(reviewRounds(data)),
		...(snapshot.work.open.length > 0 ? openWork(data) : []),
	]);
}

function describeCounts({snapshot: {work}}: ReportData): string {
	const counts = compact([
		`${formatCount(work.completed)} completed`,
		`${formatCount(work.open.length)} still open`,
		work.cancelled > 0 && `${formatCount(work.cancelled)} cancelled`,
		work.lost > 0 && `${formatCount(work.lost)} lost`,
	]);
	return `${joinList(counts)}.`;
}

function costColumn({query}: ReportData): ColumnOf<Work> {
	return amount('Cost', ({work}) => work && costOrBlank({cost: workCost(query, work)}));
}

function cycleTimes(data: ReportData): Block[] {
	const {at, wording, snapshot} = data;
	const {cycleTimes: times, slowest} = data.work;
	const stalls = groupBy(data.incidentsOf('stalls'), (stall) => stall.work);
	const silence = ({work}: Work): string | undefined => {
		const length = sum(stalls.get(work)?.map((stall) => silenceOf(stall, at)) ?? []);
		return length > 0 ? formatAge(length) : undefined;
	};
	const detail = (label: string) => (item: Work) =>
		truncate(item.note.details?.find(([name]) => name === label)?.[1] ?? '', 60);
	const untimed = snapshot.work.completed - times.length;
	return compact([
		subheading('Cycle times'),
		times.length > 1 && paragraph(describeSpread(times, times.length > slowest.length)),
		table(slowest, [
			prose('Completed', (item) =>
				phrase([wording.work(item.work, item.note.title ?? ''), wording.provenance(item)]),
			),
			text('Producer', ({agent}) => wording.agent(agent)),
			amount('Took', (item) => formatDuration(lengthOf(item, at))),
			costColumn(data),
			amount('In stalls', silence),
			amount('Rounds', ({note}) => countOrBlank(note.round)),
			prose('Estimate', detail('Estimate')),
			prose('Actual', detail('Actual')),
		]),
		untimed > 0 && footnote(`The start of ${plural(untimed, 'completed item')} is not recorded.`),
	]);
}

function describeSpread(sorted: Float64Array, isCut: boolean): string {
	const percentile90 = sorted[Math.ceil(sorted.length * 0.9) - 1] as number;
	const tail =
		sorted.length >= 10 ? `, and nine in ten took ${formatDuration(percentile90)} or less` : '';
	return phrase([
		`From commission to completion, the median of ${plural(sorted.length, 'item')} is ${formatDuration(median(sorted) ?? 0)}${tail}.`,
		isCut && 'The slowest:',
	]);
}

function reviewRounds({work: {rounds, mostReviewed}, wording}: ReportData): string {
	if (rounds.size === 0) return 'No review is recorded.';
	const reviewed = sum(rounds.values());
	const names = ['one round', 'two rounds', 'three rounds', 'four or more'];
	const bands = groupBy(rounds, ([round]) => Math.min(round, names.length) - 1);
	const counts = names.flatMap((name, band) => {
		const count = sum(bands.get(band)?.map(([, items]) => items) ?? []);
		return count > 0
			? `${count === reviewed ? (reviewed > 1 ? 'each with' : 'with') : `${formatCount(count)} with`} ${name}`
			: [];
	});
	const topItems = mostReviewed.map(
		({work, note}) => `${wording.work(work, note.title ?? '')} (${note.round})`,
	);
	return phrase([
		`${plural(reviewed, 'item')} went to review${counts.length > 1 ? ':' : ','} ${joinList(counts)}.`,
		topItems.length > 0 && `Most rounds: ${topItems.join(', ')}.`,
	]);
}

function openWork(data: ReportData): Block[] {
	const {snapshot, wording, at} = data;
	const {open} = snapshot.work;
	const holder = (item: Work): string =>
		item.note.turn === 'operator' ? 'the operator' : wording.agent(whoseTurn(item, item.note));
	return compact([
		subheading('Still open'),
		table(open.slice(0, maxOpen), [
			prose('Item', (item) =>
				phrase([wording.work(item.work, item.note.title ?? ''), wording.provenance(item)]),
			),
			text('Producer', ({agent}) => wording.agent(agent)),
			text('Now with', holder),
			text('Phase', ({note}) => truncate(note.phase ?? '', 30)),
			amount('Rounds', ({note}) => countOrBlank(note.round)),
			amount('Age', (item) => formatAge(lengthOf(item, at))),
			costColumn(data),
		]),
		open.length > maxOpen && footnote(`The oldest ${maxOpen} of ${formatCount(open.length)}.`),
	]);
}
