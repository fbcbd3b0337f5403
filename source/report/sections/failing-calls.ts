// Calls that failed, by tool and session. A call's description and path stay out of a report.
import type {CrewQuery} from '../../crew/query/query.ts';
import {groupBy} from '../../store/maps.ts';
import {sum} from '../../store/numbers.ts';
import {formatCount, listSome, phrase, plural} from '../../text/words.ts';
import {footnote, type Point, paragraph, pointList, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {percent, truncate} from '../wording.ts';

const maxPoints = 5;

type Calls = ReturnType<CrewQuery['ended']>;

const countOf = (calls: Calls): number => sum(calls.map(({count}) => count));
const failed = (calls: Calls): Calls => calls.filter(({outcome}) => outcome === 'failed');
const toolOf = ({kind}: Calls[number]): string => truncate(kind ?? 'unnamed tool', 60);

/** The groups that hold a failure, with the most failures first. */
function worstFirst(groups: Iterable<Calls>): Calls[] {
	return [...groups]
		.filter((calls) => failed(calls).length > 0)
		.sort((a, b) => countOf(failed(b)) - countOf(failed(a)) || countOf(a) - countOf(b));
}

export function failingCalls(data: ReportData): Section | undefined {
	const calls = data.query.ended('calls');
	if (calls.length === 0) return undefined;
	const byTool = [...groupBy(calls, ({kind}) => kind).values()];
	const bySession = worstFirst(
		byTool.flatMap((same) => [...groupBy(same, ({agent}) => data.sessions.of(agent)).values()]),
	);
	return section('Failing calls', [
		paragraph(describeAll(calls, worstFirst(byTool))),
		pointList(bySession.slice(0, maxPoints).map((group) => failurePoint(data, group))),
		bySession.length > maxPoints &&
			footnote(`The top ${maxPoints} of ${formatCount(bySession.length)}, by tool and session.`),
	]);
}

function describeAll(calls: Calls, byTool: readonly Calls[]): string {
	const [failures, all] = [countOf(failed(calls)), countOf(calls)];
	const refused = countOf(calls.filter(({outcome}) => outcome === 'refused'));
	const tools = byTool.map(
		(same) =>
			`${toolOf(same[0] as Calls[number])} ${formatCount(countOf(failed(same)))} of ${formatCount(countOf(same))}`,
	);
	return phrase([
		failures > 0
			? `${formatCount(failures)} of ${plural(all, 'call')} failed (${percent(failures, all)}): ${listSome(tools, 5)}.`
			: `No failure is recorded in ${plural(all, 'call')}.`,
		refused > 0 && `${plural(refused, 'call was', 'calls were')} refused.`,
	]);
}

function failurePoint(data: ReportData, calls: Calls): Point {
	const {wording, sessions} = data;
	const last = failed(calls).reduce((a, b) => (b.lastEnd > a.lastEnd ? b : a));
	const session = sessions.of(last.agent);
	const by = last.agent !== session && `, by ${wording.agent(last.agent)}`;
	return {
		lead: `${toolOf(last)} failed ${formatCount(countOf(failed(calls)))} of ${plural(countOf(calls), 'time')}`,
		rest: `in ${wording.agent(session)}, last at ${wording.time(last.lastEnd)}${by || ''}.`,
		command: data.replay({agent: last.agent, start: last.lastEnd}),
	};
}
