// The key figures, each against the baseline.

import {awayNote, unreadElsewhereNote} from '../../crew/totals/away.ts';
import {addCosts, formatCost, listPriceNote, unpricedNote} from '../../pricing/cost.ts';
import {formatWithYear} from '../../text/clock.ts';
import {formatDuration, formatHours} from '../../text/duration.ts';
import {markBound, phrase, plural} from '../../text/words.ts';
import type {Baseline} from '../baseline.ts';
import {isPartlyRecorded} from '../baseline.ts';
import {type Block, compact, type Figure, footnote, notRecorded} from '../document.ts';
import {type KeyFigures, keyFigures} from '../key-figures.ts';
import type {ReportData} from '../report-data.ts';
import {formatPeriod, percent, truncate} from '../wording.ts';

type Measure = {
	readonly label: string;
	/** It is shown only if this holds for one of the two sides. */
	readonly isOfUse?: (figures: KeyFigures) => boolean;
	/** Missing where a change in it would mean nothing. */
	readonly amount: (figures: KeyFigures) => number | undefined;
	readonly format: (figures: KeyFigures) => string;
	readonly detail: (figures: KeyFigures) => string | false | undefined;
};

const measures: readonly Measure[] = [
	{
		label: 'Cost',
		amount: ({cost}) => (cost?.isLowerBound ? undefined : cost?.usd),
		format: ({cost}) => (cost ? formatCost(cost) : notRecorded),
		detail: ({cost}) => cost && phrase(['list price', cost.isLowerBound && 'a lower bound'], ', '),
	},
	{
		label: 'Worked',
		amount: ({working}) => working,
		format: ({working, isLowerBound}) =>
			working === undefined ? notRecorded : markBound(formatHours(working), {isLowerBound}),
		detail: ({working}) => Boolean(working) && 'summed over agents',
	},
	{
		label: 'Waiting for you',
		amount: ({waiting}) => waiting || undefined,
		// Not every source shows a wait, so finding none does not prove that there was none.
		format: ({waiting, isLowerBound}) => {
			if (waiting === undefined) return notRecorded;
			return waiting > 0 ? markBound(formatHours(waiting), {isLowerBound}) : 'none seen';
		},
		detail: ({working = 0, waiting = 0}) =>
			waiting > 0 && `${percent(waiting, working + waiting)} of working and waiting`,
	},
	{
		label: 'While you were here',
		isOfUse: ({away}) => away > 0,
		amount: ({waiting = 0, away}) => waiting - away || undefined,
		format: ({waiting = 0, away, isLowerBound}) =>
			waiting > away ? markBound(formatHours(waiting - away), {isLowerBound}) : 'none seen',
		detail: ({away, isLowerBound}) =>
			away > 0 && `the waiting without ${markBound(formatHours(away), {isLowerBound})} away`,
	},
	{
		label: 'You answered in',
		amount: ({answerTime}) => answerTime,
		format: ({answerTime, waiting, away}) => {
			if (answerTime !== undefined) return formatDuration(answerTime);
			if (away > 0) return 'none while here';
			return waiting === undefined ? notRecorded : 'no answer seen';
		},
		detail: ({answers}) =>
			answers > 0 && `${answers > 1 ? 'median of ' : ''}${plural(answers, 'wait')}`,
	},
];

const baselineNames = {period: 'Previous period', sprint: 'Other sprint', source: 'Other source'};

export function summary(data: ReportData): Block[] {
	const {baseline} = data.options;
	const own = keyFigures(data.query, data.totalsBy('agent').total, data.waits);
	const other = baseline?.figures;
	// A change from or to a part of the whole could be of any size.
	const isWhole =
		!own.isLowerBound && !other?.isLowerBound && !(baseline && isPartlyRecorded(baseline));
	const shown = measures.filter(({isOfUse}) => !isOfUse || compact([own, other]).some(isOfUse));
	const figures = shown.map(({label, amount, format, detail}): Figure => {
		const isComparable = other && /\d/.test(format(own) + format(other));
		return {
			label,
			value: format(own),
			detail: detail(own) || undefined,
			baseline: isComparable ? format(other) : undefined,
			change: other && isWhole ? describeChange(amount(own), amount(other)) : undefined,
		};
	});
	const costs = compact([own.cost, other?.cost]);
	return compact<Block>([
		{type: 'figures', figures, baselineName: baselineNames[baseline?.kind ?? 'period']},
		footnote(baseline ? describeBaseline(data, baseline) : noBaseline),
		compact([own, other]).some(({away}) => away > 0) &&
			footnote(phrase([awayNote, unreadElsewhereNote(data.query.view)])),
		costs.length > 0 && footnote(phrase([listPriceNote, unpricedNote(costs.reduce(addCosts))])),
	]);
}

const noBaseline =
	'There is no previous period. To compare, give --since 7d, or --compare with a sprint or a path.';

function describeChange(now: number | undefined, before: number | undefined): string | undefined {
	if (now === undefined || !before) return undefined;
	const ratio = now / before;
	if (Math.abs(ratio - 1) < 0.005) return 'no change';
	if (ratio >= 3) return `up ${ratio < 10 ? Number(ratio.toFixed(1)) : Math.round(ratio)}-fold`;
	return `${ratio > 1 ? 'up' : 'down'} ${percent(Math.abs(now - before), before)}`;
}

function describeBaseline({options, query}: ReportData, baseline: Baseline): string {
	const {view, active, figures} = baseline;
	if (baseline.kind === 'period') {
		const period = `previous period, ${formatPeriod(view.since, query.view.since)}`;
		if (!figures)
			return `Nothing ${baseline.unread.length > 0 ? 'was read from' : 'is recorded in'} the ${period}, so there is no comparison.`;
		return !isPartlyRecorded(baseline)
			? `Compared with the ${period}.`
			: `The ${period}, is fully on record only from ${formatWithYear(baseline.recordedFrom)}, so there are no percentages.`;
	}
	const name = options.withTitles
		? `${baseline.kind} ${truncate(baseline.name, 80)}`
		: `another ${baseline.kind}`;
	if (!figures) return `No time or cost is recorded for ${name}, so there is no comparison.`;
	return phrase([
		`Compared with ${phrase([name, active && formatPeriod(active.start, active.end)], ', ')}.`,
		baseline.isSynthetic && !query.crew.isAllSynthetic && 'Its figures include synthetic data.',
	]);
}
