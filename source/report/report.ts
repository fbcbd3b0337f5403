// A review of a period: what cost most, the key figures, what to change, then the detail. Every list in it is capped,
// so that its length does not grow with the log.

import {nothingRecentNote, projectName} from '../crew/query/view.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {least} from '../store/numbers.ts';
import {formatClock, formatZone} from '../text/clock.ts';
import {minute} from '../text/duration.ts';
import {listSome, phrase, plural} from '../text/words.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {compact, folded, footnote, paragraph, type Report, type Section} from './document.ts';
import {pathPlaceholder} from './replay-command.ts';
import {ReportData, type ReportOptions} from './report-data.ts';
import {biggestCosts} from './sections/biggest-costs.ts';
import {breakdown} from './sections/breakdown.ts';
import {charts, periodTable} from './sections/by-day.ts';
import {chronology} from './sections/chronology.ts';
import {commands} from './sections/commands.ts';
import {costliestSessions} from './sections/costliest.ts';
import {failingCalls} from './sections/failing-calls.ts';
import {headlines} from './sections/headlines.ts';
import {incidents} from './sections/incidents.ts';
import {nudges} from './sections/nudges.ts';
import {sources, unreadBlocks} from './sections/sources.ts';
import {sprints} from './sections/sprints.ts';
import {summary} from './sections/summary.ts';
import {timeline} from './sections/timeline.ts';
import {costliestPrompts, longestWaits} from './sections/waits.ts';
import {work} from './sections/work.ts';
import {formatPeriod, fullDate, joinList, startDate} from './wording.ts';

export function buildReport(snapshot: Snapshot, options: ReportOptions): Report {
	const data = new ReportData(snapshot, options);
	const filters = describeFilters(data);
	const recordEnd = describeRecordEnd(data);
	const nothingRecent = nothingRecentNote(data.query.crew, data.query.view);
	const main = compact([
		options.isPage && charts(data),
		commands(data),
		longestWaits(data),
		costliestPrompts(data),
		costliestSessions(data),
		failingCalls(data),
		headlines(data),
		options.isPage && timeline(data),
	]);
	const details = [breakdown, periodTable, incidents, sprints, work, nudges, chronology, sources];
	return {
		title: `Crew report, ${describeDays(data)}`,
		opening: compact([
			paragraph(describePeriod(data)),
			filters && paragraph(filters),
			recordEnd && paragraph(recordEnd),
			data.query.crew.isAllSynthetic && paragraph('Synthetic: this crew is made up.'),
			nothingRecent && paragraph(nothingRecent),
			...unreadBlocks(data),
			biggestCosts(data),
			...summary(data),
			hasPlaceholder(main) &&
				footnote(
					`In a command, ${pathPlaceholder} stands for the logs that this report was made from.`,
				),
		]),
		sections: [...main, ...compact(details.map((build) => folded(build(data))))],
	};
}

function hasPlaceholder(sections: readonly Section[]): boolean {
	return sections
		.flatMap(({blocks}) => blocks)
		.flatMap((block) => (block.type === 'points' ? block.points : []))
		.some(({command}) => command?.needsPaths);
}

/** `Tue 3 Nov 2026`, or `Tue 27 Oct to Tue 3 Nov 2026`. */
function describeDays({start, at}: ReportData): string {
	if (fullDate(start) === fullDate(at)) return fullDate(at);
	return `${startDate(start, at)} to ${fullDate(at)}`;
}

/** `88 sessions and 72 sub-agents`. The agents of a harness are neither. */
function countAgents({snapshot: {agents}}: ReportData): string {
	const sessions = agents.filter(({program, parent}) => program && !parent).length;
	const subagents = agents.filter(({program, parent}) => program && parent).length;
	const others = agents.length - sessions - subagents;
	if (others === agents.length) return plural(others, 'agent');
	return joinList(
		compact([
			sessions > 0 && plural(sessions, 'session'),
			subagents > 0 && plural(subagents, 'sub-agent'),
			others > 0 && plural(others, 'other agent'),
		]),
	);
}

function describePeriod(data: ReportData): string {
	const {start, at} = data;
	const zones = [...new Set([formatZone(start), formatZone(at)])].join(', then ');
	return `${formatPeriod(start, at)}, ${countAgents(data)}. Times are in ${zones}.`;
}

/** Warns when the report runs past a record's end, where open work only seems to stay open. */
function describeRecordEnd({query, at}: ReportData): string | undefined {
	const end = least(query.crew.timelines.map(({present}) => present));
	if (at - end < minute) return undefined;
	return `A record ends at ${fullDate(end)} ${formatClock(end)}. What was open then is counted as open ever since.`;
}

function describeFilters({query, wording, options}: ReportData): string {
	const {since, filter} = query.view;
	const agents = filter.agents && `agent ${listSome(filter.agents.map(wording.agent), 5)}`;
	const names = filter.sprints?.map((id) => wording.sprint(id));
	const projects =
		filter.projects &&
		(options.withTitles
			? `project ${listSome([...new Set(filter.projects.map(projectName))], 5)}`
			: plural(filter.projects.length, 'project'));
	const kept = phrase([agents, names && `sprint ${listSome(names, 5)}`, projects], ' in ');
	return phrase([
		kept && `Only what concerns ${kept}.`,
		since > startOfTime &&
			`What had ended before ${fullDate(since)} ${formatClock(since)} is left out.`,
	]);
}
