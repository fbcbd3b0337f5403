// The three things that cost most, with which a report opens.
//
// Hours and dollars cannot be ranked together. So the costliest session has one place, and the
// largest losses of time have the others.

import type {Fact} from '../../crew/query/fact.ts';
import {costOf, formatCost} from '../../pricing/cost.ts';
import {groupBy} from '../../store/maps.ts';
import {sum} from '../../store/numbers.ts';
import {formatHours, minute} from '../../text/duration.ts';
import {formatCount, markBound, phrase, plural} from '../../text/words.ts';
import type {WaitReason} from '../../timeline/vocabulary.ts';
import type {Block, Point} from '../document.ts';
import {compact, pointList} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {truncate} from '../wording.ts';
import {rankSessions, shareOfCost} from './costliest.ts';

const places = 3;

/** Time that agents lost to one cause, and its sentence. */
type Loss = {readonly time: number; readonly point: Point};

/** What the waits for each reason are called, and what would shorten them. */
const waitWords: Readonly<Record<WaitReason, readonly [noun: string, advice: string]>> = {
	permission: ['permission prompt', 'allow the calls that you always approve'],
	question: ['question', 'settle such points in the first prompt'],
	plan: ['plan', 'crew-top --notify tells you when one is ready'],
	failed: ['failed turn', 'crew-top --notify tells you when one fails'],
	limit: ['usage limit', 'spread the work over more hours or programs'],
	blocked: ['blocked run', 'crew-top --notify tells you when one is blocked'],
};

export function biggestCosts(data: ReportData): Block | undefined {
	const losses = [...waitLosses(data), ...stopLosses(data)]
		.filter(({time}) => time >= minute)
		.sort((a, b) => b.time - a.time)
		.map(({point}) => point);
	const [costliest, ...others] = sessionPoints(data);
	const first = [...losses.slice(0, costliest ? places - 1 : places), costliest];
	return pointList(compact([...first, awayPoint(data), ...others]).slice(0, places));
}

const hours = ({query}: ReportData, time: number): string =>
	markBound(formatHours(time), query.crew);

function waitLosses(data: ReportData): Loss[] {
	const toolOf = ({note}: Fact<'waits'>): string | undefined =>
		note.reason === 'permission' ? note.tool : undefined;
	return [...groupBy(data.waits, (wait) => `${wait.note.reason} ${toolOf(wait)}`).values()].map(
		(all) => {
			const waits = all.filter((wait) => data.timeLostTo(wait) > 0);
			const first = all[0] as Fact<'waits'>;
			const [noun, advice] = waitWords[first.note.reason ?? 'blocked'];
			const time = sum(waits.map((wait) => data.timeLostTo(wait)));
			const tool = toolOf(first);
			const what = phrase([plural(waits.length, noun), tool && `for ${truncate(tool, 60)}`]);
			const guesses = waits.filter(({note}) => note.isInferred).length;
			const doubt =
				guesses > 0 &&
				(guesses < waits.length ? `(${formatCount(guesses)} inferred)` : '(inferred)');
			const shellAdvice = data.options.withCommands
				? 'the commands are ranked below'
				: 'report --commands says which commands to allow';
			const rest = `went to ${phrase([what, doubt])}; ${data.isForShell(first) ? shellAdvice : advice}.`;
			return {time, point: {tone: 'waiting', lead: hours(data, time), rest}};
		},
	);
}

function stopLosses(data: ReportData): Loss[] {
	const {stalled = 0, held = 0} = data.totalsBy('agent').total.time;
	const loss = (use: 'stalled' | 'held', time: number, what: string): Loss => {
		const [worst] = data
			.totalsBy('agent')
			.rows.toSorted((a, b) => (b.time[use] ?? 0) - (a.time[use] ?? 0));
		const own = worst?.time[use] ?? 0;
		const share = own < time ? `${hours(data, own)} of it` : 'all of it';
		const rest = `went to ${what}, ${share} in ${data.wording.agent(worst?.key)}.`;
		return {time, point: {tone: use, lead: hours(data, time), rest}};
	};
	return [loss('stalled', stalled, 'stalls'), loss('held', held, 'classifier holds')];
}

function awayPoint(data: ReportData): Point | undefined {
	const {waitingAway = 0} = data.totalsBy('agent').total;
	if (waitingAway < minute) return undefined;
	const rest = 'went to waiting while you were away; --on-alert can tell your phone.';
	return {tone: 'waiting', lead: hours(data, waitingAway), rest};
}

function sessionPoints(data: ReportData): Point[] {
	const whole = costOf(data.totalsBy('agent').rows);
	return rankSessions(data)
		.filter(({cost}) => cost.usd > 0)
		.slice(0, places)
		.map(({id, cost}) => ({
			lead: formatCost(cost),
			rest: `went to ${data.wording.agent(id)}, which is ${shareOfCost(cost, whole)}.`,
		}));
}
