// Each kind of headline, as a sentence.
import {isSwapped} from '../../crew/agent-history.ts';
import {describeModel, describeReason, stallLength} from '../../crew/describe.ts';
import {type Fact, lengthOf, silentSince} from '../../crew/fact.ts';
import {incidentEvidence} from '../../crew/incidents.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import {type Point, present} from '../document.ts';
import {endingOf, stallStory} from '../endings.ts';
import type {Study} from '../study.ts';
import {clip, inWords, sentence} from '../wording.ts';

/** `on W-14 "Retry failed webhooks", from 01:50.` */
function whereAndWhen({say}: Study, {work, end}: Fact, start: number): string {
	const when = `${end === start ? 'at' : 'from'} ${say.time(start)}`;
	return `${phrase([work && `on ${say.work(work)}`, when], ', ')}.`;
}

const who = ({say}: Study, {agent}: Fact): string => say.agent(agent) || 'Unassigned work';

export function tellHold(study: Study, hold: Fact<'cyber'>): Point {
	const {at} = study;
	const length = formatAge(lengthOf(hold, at));
	const isOpen = hold.end === undefined;
	return {
		tone: 'held',
		lead: `${who(study, hold)} ${isOpen ? 'is still held, after' : 'was held for'} ${length}`,
		rest: phrase([
			whereAndWhen(study, hold, hold.start),
			sentence(clip(incidentEvidence(hold, at), 200)),
			!isOpen && sentence(endingOf(study, hold)),
		]),
	};
}

export function tellFinding(study: Study, finding: Fact<'findings'>): Point {
	const {severity, evidence = ''} = finding.note;
	const agent = study.say.agent(finding.agent);
	const isCritical = severity === 'critical';
	return {
		tone: isCritical ? 'critical' : 'notice',
		lead: phrase([
			isCritical ? 'Critical finding' : 'Finding',
			clip(finding.kind ?? '', 40),
			agent && `for ${agent}`,
		]),
		rest: phrase([
			whereAndWhen(study, finding, finding.start),
			sentence(clip(evidence, 200)),
			sentence(endingOf(study, finding)),
		]),
	};
}

export function tellStall(study: Study, stall: Fact<'stalls'>): Point {
	const {lengthUnknown, evidence = ''} = stall.note;
	const verb = stall.end === undefined ? 'has been stalled' : 'stalled';
	const what = lengthUnknown ? 'timed out' : `${verb} for ${stallLength(stall, study.at)}`;
	return {
		tone: 'stalled',
		lead: `${who(study, stall)} ${what}`,
		rest: phrase([
			whereAndWhen(study, stall, silentSince(stall)),
			sentence(clip(evidence, 200)),
			!lengthUnknown && sentence(stallStory(study, stall)),
		]),
	};
}

export function tellWait(study: Study, wait: Fact<'waits'>): Point {
	const length = formatAge(lengthOf(wait, study.at));
	const reason = describeReason(wait.note, wait.start);
	return {
		tone: 'waiting',
		lead: `${who(study, wait)} ${wait.end === undefined ? 'has waited' : 'waited'} ${length} for a person`,
		rest: phrase([reason && `(${clip(reason, 60)})`, whereAndWhen(study, wait, wait.start)]),
	};
}

export function tellSwap(study: Study, mark: Fact<'marks'>): Point {
	const {at, say} = study;
	const series = study.historyOf(mark.agent)?.model;
	const [restored] =
		series
			?.changes()
			.find(([time, use]) => time > mark.start && time <= at && !isSwapped(use ?? {})) ?? [];
	const until = restored === undefined ? 'on' : `to ${say.time(restored)}`;
	return {
		tone: 'notice',
		lead: `${who(study, mark)} ${clip(describeModel(series?.at(mark.start) ?? {}), 120)}`,
		rest: `from ${say.time(mark.start)} ${until}.`,
	};
}

export function lostWork({snapshot, work, say}: Study): Point | undefined {
	const count = snapshot.work.lost;
	if (count === 0) return undefined;
	const lead = `${plural(count, 'work item was', 'work items were')} lost:`;
	const named = work.lastLost.map((item) => say.work(item.work, item.note.title ?? ''));
	const items = inWords(
		present([...named, count > named.length && `${formatCount(count - named.length)} more`]),
	);
	return {
		tone: 'notice',
		lead,
		rest: `${items}, left unfinished with no sign of progress for a day.`,
	};
}
