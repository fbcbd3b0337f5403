// Cycle times, review rounds, and what is still open.
import {type Fact, lengthOf, silenceOf, whoseTurn} from '../../crew/fact.ts';
import {groupBy, median, sum} from '../../store/collections.ts';
import {formatAge, formatDuration} from '../../text/duration.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import {
	amount,
	type Block,
	paragraph,
	present,
	prose,
	remark,
	type Section,
	section,
	subheading,
	table,
	text,
} from '../document.ts';
import type {Study} from '../study.ts';
import {clip, countOrBlank, inWords} from '../wording.ts';

const mostOpen = 6;

type Work = Fact<'work'>;

export function work(study: Study): Section {
	const {snapshot, work: totals} = study;
	if (totals.bySprint.size === 0) return section('Work', [paragraph('No work items.')]);
	return section('Work', [
		...(snapshot.work.completed > 0 ? cycleTimes(study) : []),
		subheading('Review rounds'),
		paragraph(reviewRounds(study)),
		...(snapshot.work.open.length > 0 ? openWork(study) : []),
	]);
}

function cycleTimes(study: Study): Block[] {
	const {at, say, snapshot} = study;
	const {cycleTimes: times, slowest} = study.work;
	const stalls = groupBy(study.incidentsOf('stalls'), (stall) => stall.work);
	const silence = ({work}: Work): string | undefined => {
		const length = sum(stalls.get(work)?.map((stall) => silenceOf(stall, at)) ?? []);
		return length > 0 ? formatAge(length) : undefined;
	};
	const detail = (label: string) => (item: Work) =>
		clip(item.note.details?.find(([name]) => name === label)?.[1] ?? '', 60);
	const untimed = snapshot.work.completed - times.length;
	return present([
		subheading('Cycle times'),
		times.length > 1 && paragraph(spread(times, times.length > slowest.length)),
		table(slowest, [
			prose('Completed', (item) =>
				phrase([say.work(item.work, item.note.title ?? ''), say.provenance(item)]),
			),
			text('Producer', ({agent}) => say.agent(agent)),
			amount('Took', (item) => formatDuration(lengthOf(item, at))),
			amount('In stalls', silence),
			amount('Rounds', ({note}) => countOrBlank(note.round)),
			prose('Estimate', detail('Estimate')),
			prose('Actual', detail('Actual')),
		]),
		untimed > 0 && remark(`The start of ${plural(untimed, 'completed item')} is not recorded.`),
	]);
}

function spread(sorted: Float64Array, isCut: boolean): string {
	const ninth = sorted[Math.ceil(sorted.length * 0.9) - 1] as number;
	const tail = sorted.length >= 10 ? `, and nine in ten took ${formatDuration(ninth)} or less` : '';
	return phrase([
		`From commission to completion, the median of ${plural(sorted.length, 'item')} is ${formatDuration(median(sorted) ?? 0)}${tail}.`,
		isCut && 'The slowest:',
	]);
}

function reviewRounds({work: {rounds, mostReviewed}, say}: Study): string {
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
	const most = mostReviewed.map(
		({work, note}) => `${say.work(work, note.title ?? '')} (${note.round})`,
	);
	return phrase([
		`${plural(reviewed, 'item')} went to review${counts.length > 1 ? ':' : ','} ${inWords(counts)}.`,
		most.length > 0 && `Most rounds: ${most.join(', ')}.`,
	]);
}

function openWork({snapshot, say, at}: Study): Block[] {
	const {open} = snapshot.work;
	const holder = (item: Work): string =>
		item.note.turn === 'operator' ? 'the operator' : say.agent(whoseTurn(item, item.note));
	return present([
		subheading('Still open'),
		table(open.slice(0, mostOpen), [
			prose('Item', (item) =>
				phrase([say.work(item.work, item.note.title ?? ''), say.provenance(item)]),
			),
			text('Producer', ({agent}) => say.agent(agent)),
			text('Now with', holder),
			text('Phase', ({note}) => clip(note.phase ?? '', 30)),
			amount('Rounds', ({note}) => countOrBlank(note.round)),
			amount('Age', (item) => formatAge(lengthOf(item, at))),
		]),
		open.length > mostOpen && remark(`The oldest ${mostOpen} of ${formatCount(open.length)}.`),
	]);
}
