// A post-mortem: the few facts that matter first, then the detail. Every list in it is capped, so
// that its length does not grow with the log.
import {startOfTime} from '../crew/facts.ts';
import type {Snapshot} from '../crew/snapshot.ts';
import {least} from '../store/collections.ts';
import {formatClock, formatDate, formatZone} from '../text/clock.ts';
import {formatDuration, minute} from '../text/duration.ts';
import {listSome, phrase, plural} from '../text/words.ts';
import {compact, paragraph, type Report} from './document.ts';
import {ReportData} from './report-data.ts';
import {chronology} from './sections/chronology.ts';
import {headlines} from './sections/headlines.ts';
import {incidents} from './sections/incidents.ts';
import {nudges} from './sections/nudges.ts';
import {sources} from './sections/sources.ts';
import {sprints} from './sections/sprints.ts';
import {timeSpent} from './sections/time-spent.ts';
import {timeline} from './sections/timeline.ts';
import {tokens} from './sections/tokens.ts';
import {work} from './sections/work.ts';

type ReportOptions = {
	readonly withPicture: boolean;
	/** A folder tells files of one name apart, but may be named after a title. */
	readonly withFolders: boolean;
};

export function buildReport(snapshot: Snapshot, {withPicture, withFolders}: ReportOptions): Report {
	const data = new ReportData(snapshot, withFolders);
	const filters = describeFilters(data);
	const recordEnd = describeRecordEnd(data);
	return {
		title: `Crew post-mortem, ${dateOf(data.at)}`,
		opening: compact([
			paragraph(describePeriod(data)),
			filters && paragraph(filters),
			recordEnd && paragraph(recordEnd),
			data.query.crew.isAllSynthetic && paragraph('Synthetic: this crew is made up.'),
		]),
		sections: compact([
			headlines(data),
			withPicture && timeline(data),
			timeSpent(data),
			incidents(data),
			sprints(data),
			work(data),
			nudges(data),
			tokens(data),
			chronology(data),
			sources(data),
		]),
	};
}

const yearOf = (time: number): number => new Date(time).getFullYear();
const dateOf = (time: number): string => `${formatDate(time)} ${yearOf(time)}`;

function describePeriod({start, at, snapshot}: ReportData): string {
	const from = `${yearOf(start) === yearOf(at) ? formatDate(start) : dateOf(start)} ${formatClock(start)}`;
	const to = phrase([dateOf(start) !== dateOf(at) && formatDate(at), formatClock(at)]);
	const period = start < at ? `${from} to ${to} (${formatDuration(at - start)})` : `At ${from}`;
	const zones = [...new Set([formatZone(start), formatZone(at)])].join(', then ');
	return `${period}, ${plural(snapshot.agents.length, 'agent')}. Times are in ${zones}.`;
}

/** Warns when the report runs past a record's end, where open work only seems to stay open. */
function describeRecordEnd({query, at}: ReportData): string | undefined {
	const end = least(query.crew.projects.map((project) => project.timeline.present));
	if (at - end < minute) return undefined;
	return `A record ends at ${dateOf(end)} ${formatClock(end)}. What was open then is counted as open ever since.`;
}

function describeFilters({query, wording}: ReportData): string {
	const {since, filter} = query.view;
	const agents = filter.agents && `agent ${listSome(filter.agents.map(wording.agent), 5)}`;
	const names = filter.sprints?.map((id) => wording.sprint(id));
	const kept = phrase([agents, names && `sprint ${listSome(names, 5)}`], ' in ');
	return phrase([
		kept && `Only what concerns ${kept}.`,
		since > startOfTime &&
			`What had ended before ${dateOf(since)} ${formatClock(since)} is left out.`,
	]);
}
