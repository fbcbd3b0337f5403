// Each kind of headline, as a sentence.

import {stallLength} from '../../crew/incidents/describe.ts';
import {incidentEvidence} from '../../crew/incidents/incidents.ts';
import {type Fact, lengthOf, silentSince} from '../../crew/query/fact.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import type {ModelUse} from '../../timeline/agent-history.ts';
import {isSwapped} from '../../timeline/agent-history.ts';
import {describeModel} from '../../timeline/describe-model.ts';
import {changesOf, emptySeries, valueAt} from '../../timeline/series.ts';
import {compact, type Point} from '../document.ts';
import {describeEnding, describeStallEnding} from '../endings.ts';
import type {ReportData} from '../report-data.ts';
import {joinList, sentence, truncate} from '../wording.ts';

/** `on W-14 "Retry failed webhooks", from 01:50.` */
function whereAndWhen({wording}: ReportData, {work, end}: Fact, start: number): string {
	const when = `${end === start ? 'at' : 'from'} ${wording.time(start)}`;
	return `${phrase([work && `on ${wording.work(work)}`, when], ', ')}.`;
}

const who = ({wording}: ReportData, {agent}: Fact): string =>
	wording.agent(agent) || 'Unassigned work';

export function holdPoint(data: ReportData, hold: Fact<'cyber'>): Point {
	const {at} = data;
	const length = formatAge(lengthOf(hold, at));
	const isOpen = hold.end === undefined;
	return {
		tone: 'held',
		lead: `${who(data, hold)} ${isOpen ? 'is still held, after' : 'was held for'} ${length}`,
		rest: phrase([
			whereAndWhen(data, hold, hold.start),
			sentence(truncate(incidentEvidence(hold, at), 200)),
			!isOpen && sentence(describeEnding(data, hold)),
		]),
	};
}

export function findingPoint(data: ReportData, finding: Fact<'findings'>): Point {
	const {severity, evidence = ''} = finding.note;
	const agent = data.wording.agent(finding.agent);
	const isCritical = severity === 'critical';
	return {
		tone: isCritical ? 'critical' : 'notice',
		lead: phrase([
			isCritical ? 'Critical finding' : 'Finding',
			truncate(finding.kind ?? '', 40),
			agent && `for ${agent}`,
		]),
		rest: phrase([
			whereAndWhen(data, finding, finding.start),
			sentence(truncate(evidence, 200)),
			sentence(describeEnding(data, finding)),
		]),
	};
}

export function stallPoint(data: ReportData, stall: Fact<'stalls'>): Point {
	const {lengthUnknown, evidence = ''} = stall.note;
	const verb = stall.end === undefined ? 'has been stalled' : 'stalled';
	const silence =
		stall.outcome === 'lost' ? 'went silent' : `${verb} for ${stallLength(stall, data.at)}`;
	const what = lengthUnknown ? 'timed out' : silence;
	return {
		tone: 'stalled',
		lead: `${who(data, stall)} ${what}`,
		rest: phrase([
			whereAndWhen(data, stall, silentSince(stall)),
			sentence(truncate(evidence, 200)),
			!lengthUnknown && sentence(describeStallEnding(data, stall)),
		]),
	};
}

export function swapPoint(data: ReportData, mark: Fact<'marks'>): Point {
	const {at, wording} = data;
	const series = data.historyOf(mark.agent)?.model ?? emptySeries<ModelUse>();
	const [restored] =
		changesOf(series).find(
			([time, use]) => time > mark.start && time <= at && !isSwapped(use ?? {}),
		) ?? [];
	const until = restored === undefined ? 'on' : `to ${wording.time(restored)}`;
	return {
		tone: 'notice',
		lead: `${who(data, mark)} ${truncate(describeModel(valueAt(series, mark.start) ?? {}), 120)}`,
		rest: `from ${wording.time(mark.start)} ${until}.`,
	};
}

export function lostWorkPoint({snapshot, work, wording}: ReportData): Point | undefined {
	const count = snapshot.work.lost;
	if (count === 0) return undefined;
	const lead = `${plural(count, 'work item was', 'work items were')} lost:`;
	const named = work.lastLost.map((item) => wording.work(item.work, item.note.title ?? ''));
	const items = joinList(
		compact([...named, count > named.length && `${formatCount(count - named.length)} more`]),
	);
	return {
		tone: 'notice',
		lead,
		rest: `${items}, left unfinished with no sign of progress for a day.`,
	};
}
