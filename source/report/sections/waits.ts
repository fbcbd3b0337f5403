// The longest waits for a person, and what the waiting was for.

import {describeReason} from '../../crew/incidents/describe.ts';
import {countedFrom, type Fact, lengthOf} from '../../crew/query/fact.ts';
import {timeWhileHere} from '../../crew/totals/totals.ts';
import {groupBy} from '../../store/maps.ts';
import {median, sum} from '../../store/numbers.ts';
import {formatDuration, formatHours, second} from '../../text/duration.ts';
import {formatCount, markBound, phrase, plural} from '../../text/words.ts';
import {type Command, footnote, type Point, pointList, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {percent, truncate} from '../wording.ts';

const maxPoints = 5;

type Wait = Fact<'waits'>;

/** A wait that was given up has no known length, and its day of silence would top every list. */
function longestFirst(data: ReportData): Wait[] {
	return data.waits
		.filter(({outcome}) => outcome !== 'lost')
		.sort(
			(a, b) =>
				lengthHere(data, b) - lengthHere(data, a) || lengthOf(b, data.at) - lengthOf(a, data.at),
		);
}

/** Waits are ranked without the time for which the person was away. */
const lengthHere = (data: ReportData, wait: Wait): number =>
	lengthOf(wait, data.at) - data.awayDuring(wait);

export function longestWaits(data: ReportData): Section | undefined {
	if (data.waits.length === 0) return undefined;
	const ranked = longestFirst(data);
	const open = ranked.slice(maxPoints).filter(({end}) => end === undefined).length;
	const lost = data.waits.length - ranked.length;
	const notes = phrase([
		ranked.length > maxPoints && `The longest ${maxPoints} of ${formatCount(ranked.length)}.`,
		ranked.some((wait) => data.awayDuring(wait) > 0) && 'They are ranked without your time away.',
		open > 0 && `${plural(open, 'shorter one is', 'shorter ones are')} still open.`,
		lost > 0 && `Left out: ${plural(lost, 'wait')} that had no answer within a day.`,
	]);
	return section('Longest waits', [
		pointList(ranked.slice(0, maxPoints).map((wait) => waitPoint(data, wait))),
		notes && footnote(notes),
	]);
}

function waitPoint(data: ReportData, wait: Wait): Point {
	const {at, wording} = data;
	const {tool} = wait.note;
	const [whole, here] = [lengthOf(wait, at), lengthHere(data, wait)];
	const reason = truncate(describeReason(wait.note, wait.start), 60);
	return {
		tone: 'waiting',
		lead: phrase([
			formatDuration(here || whole),
			wait.end === undefined && 'so far',
			here === 0 && whole > 0 && 'while you were away',
		]),
		rest: phrase([
			`${wording.agent(wait.agent) || wording.work(wait.work)},`,
			`from ${wording.time(countedFrom(wait))}:`,
			`${phrase([reason, tool && `at ${truncate(tool, 60)}`])}.`,
			here > 0 && here < whole && `With your time away, it lasted ${formatDuration(whole)}.`,
			wording.provenance(wait),
		]),
		command: replayOf(data, wait),
	};
}

/** It opens the last second: a log often gives no sign of a wait when it begins. */
function replayOf(data: ReportData, {agent, start, end = data.at}: Wait): Command | undefined {
	return data.replay({agent, start: Math.max(start, end - second), end});
}

export function costliestPrompts(data: ReportData): Section | undefined {
	const prompts = longestFirst(data).filter((wait) => wait.note.tool && data.timeLostTo(wait) > 0);
	const tools = [...groupBy(prompts, ({note}) => note.tool as string)]
		.map(([tool, waits]) => ({
			tool,
			waits,
			time: sum(waits.map((wait) => data.timeLostTo(wait))),
		}))
		.sort((a, b) => b.time - a.time);
	if (tools.length === 0) return undefined;

	const {total} = data.totalsBy('agent');
	const whole = timeWhileHere(total, 'waiting');
	const shown = tools.slice(0, maxPoints);
	const points = shown.map(({tool, waits, time}): Point => {
		const lengths = waits.map((wait) => lengthHere(data, wait));
		const spread = `; median ${formatDuration(median(lengths) ?? 0)}, longest ${formatDuration(lengths[0] as number)}`;
		return {
			tone: 'waiting',
			lead: `${truncate(tool, 60)}: ${markBound(formatHours(time), data.query.crew)}`,
			rest: `in ${plural(waits.length, 'prompt')}, ${percent(time, whole)} of ${total.waitingAway ? 'the waiting while you were here' : 'all waiting'}${waits.length > 1 ? spread : ''}.`,
			command: replayOf(data, waits[0] as Wait),
		};
	});
	const asksPermission = shown.some(({waits}) =>
		waits.some(({note}) => note.reason === 'permission'),
	);
	return section('Tools whose prompts cost the most waiting', [
		pointList(points),
		footnote(
			phrase([
				tools.length > maxPoints && `The top ${maxPoints} of ${plural(tools.length, 'tool')}.`,
				Boolean(total.waitingAway) && 'Your time away is left out.',
				'Each command opens the longest prompt.',
				asksPermission &&
					"To be asked less often, allow the calls that you always approve in the agent's own settings.",
				!data.options.withCommands &&
					shown.some(({waits}) => waits.some((wait) => data.isForShell(wait))) &&
					'For the shell, report --commands says which.',
			]),
		),
	]);
}
