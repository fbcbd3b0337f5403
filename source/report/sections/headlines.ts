// The few facts that matter most.
import {isSwapped} from '../../crew/agent-history.ts';
import {describeModel, stallLength} from '../../crew/describe.ts';
import {type Fact, lengthOf} from '../../crew/fact.ts';
import {incidentEvidence} from '../../crew/incidents.ts';
import {sum} from '../../store/collections.ts';
import {formatAge, minute} from '../../text/duration.ts';
import {formatCompact, formatCount, phrase, plural} from '../../text/words.ts';
import {type Figure, type Point, paragraph, present, type Section, section} from '../document.ts';
import {endingOf, stallStory} from '../endings.ts';
import type {Study} from '../study.ts';
import {clip, inWords, sentence} from '../wording.ts';

/** A wait that has ended is news only if it was this long. */
const longWait = 15 * minute;

type Topic = {readonly noun: string; readonly count: number; readonly points: readonly Point[]};

export function headlines(study: Study): Section {
	const {at, lens} = study;
	const topic = <Item extends Fact>(
		noun: string,
		facts: readonly Item[],
		most: number,
		tell: (study: Study, fact: Item) => Point,
	): Topic => ({
		noun,
		count: facts.length,
		points: facts.slice(0, most).map((fact) => {
			const point = tell(study, fact);
			return {...point, rest: phrase([point.rest, study.say.provenance(fact)])};
		}),
	});
	const holds = study.incidentsOf('cyber').filter(({kind}) => kind === 'hold');
	const stalls = study.incidentsOf('stalls');
	const findings = study.incidentsOf('findings');
	const critical = findings.filter(({note}) => note.severity === 'critical');
	const waits = lens
		.all('waits')
		.filter((wait) => wait.kind === 'waiting' && (!wait.end || lengthOf(wait, at) >= longWait))
		.sort((a, b) => lengthOf(b, at) - lengthOf(a, at));
	const swaps = study
		.incidentsOf('marks')
		.filter((mark) => isSwapped(study.historyOf(mark.agent)?.model.at(mark.start) ?? {}));
	const grave = [
		topic('hold', openFirst(holds), 2, tellHold),
		topic('critical finding', openFirst(critical), 2, tellFinding),
		topic(
			'stall',
			stalls.filter(({note}) => !note.lengthUnknown),
			3,
			tellStall,
		),
		topic(
			'timeout',
			stalls.filter(({note}) => note.lengthUnknown),
			1,
			tellStall,
		),
		topic('wait', openFirst(waits), 1, tellWait),
		topic('model swap', swaps, 1, tellSwap),
	];
	// Lesser findings get the room that graver things leave.
	const room = Math.max(0, 4 - sum(grave.map(({points}) => points.length)));
	const lesser = findings.filter(({note}) => note.severity !== 'critical');
	const topics = [
		...grave,
		topic(critical.length > 0 ? 'lesser finding' : 'finding', lesser, room, tellFinding),
	];

	const points = present([...topics.flatMap((one) => one.points), lostWork(study)]);
	const untold = topics
		.filter(({count, points}) => count > points.length)
		.map(({noun, count, points}) =>
			plural(count - points.length, points.length > 0 ? `more ${noun}` : noun),
		);
	return section('What matters', [
		points.length > 0 ? {type: 'points', points} : paragraph(allClear(study)),
		untold.length > 0 && paragraph(`Also ${inWords(untold)}.`),
		{type: 'figures', figures: keyFigures(study)},
	]);
}

function openFirst<Item extends Fact>(facts: readonly Item[]): Item[] {
	return facts.toSorted((a, b) => Number(a.end !== undefined) - Number(b.end !== undefined));
}

/** `on W-14 "Retry failed webhooks", from 01:50.` */
function whereAndWhen({say}: Study, {work, end}: Fact, start: number): string {
	const when = `${end === start ? 'at' : 'from'} ${say.time(start)}`;
	return `${phrase([work && `on ${say.work(work)}`, when], ', ')}.`;
}

const who = ({say}: Study, {agent}: Fact): string => say.agent(agent) || 'Unassigned work';

function tellHold(study: Study, hold: Fact<'cyber'>): Point {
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

function tellFinding(study: Study, finding: Fact<'findings'>): Point {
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

function tellStall(study: Study, stall: Fact<'stalls'>): Point {
	const {quietSince = stall.start, lengthUnknown, evidence = ''} = stall.note;
	const verb = stall.end === undefined ? 'has been stalled' : 'stalled';
	const what = lengthUnknown ? 'timed out' : `${verb} for ${stallLength(stall, study.at)}`;
	return {
		tone: 'stalled',
		lead: `${who(study, stall)} ${what}`,
		rest: phrase([
			whereAndWhen(study, stall, quietSince),
			sentence(clip(evidence, 200)),
			!lengthUnknown && sentence(stallStory(study, stall)),
		]),
	};
}

function tellWait(study: Study, wait: Fact<'waits'>): Point {
	const length = formatAge(lengthOf(wait, study.at));
	const {reason} = wait.note;
	return {
		tone: 'waiting',
		lead: `${who(study, wait)} ${wait.end === undefined ? 'has waited' : 'waited'} ${length} for a person`,
		rest: phrase([reason && `(${clip(reason, 60)})`, whereAndWhen(study, wait, wait.start)]),
	};
}

function tellSwap(study: Study, mark: Fact<'marks'>): Point {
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

function lostWork({snapshot, work, say}: Study): Point | undefined {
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

/** Claims only what the sources could have shown. */
function allClear({snapshot: {stalls, findings, cyber}, at, lens}: Study): string {
	if ((lens.crew.start ?? Infinity) > at) return 'Nothing had happened yet.';
	const kinds = {stalls, findings, 'classifier holds': cyber};
	const named = (isRecorded: boolean): string[] =>
		Object.entries(kinds).flatMap(([name, part]) => (Boolean(part) === isRecorded ? name : []));
	return phrase([
		named(true).length > 0 && `No ${inWords(named(true), 'or')}.`,
		named(false).length > 0 && sentence(`${inWords(named(false))} are not recorded`),
	]);
}

function keyFigures({snapshot: {work, stalls, findings, nudges, tokens}}: Study): Figure[] {
	const count = (label: string, value: number | undefined): Figure => ({
		label,
		value: value === undefined ? undefined : formatCount(value),
	});
	return present([
		count('Completed', work.completed),
		count('Still open', work.open.length),
		work.cancelled > 0 && count('Cancelled', work.cancelled),
		work.lost > 0 && count('Lost', work.lost),
		count('Stalls', stalls?.total),
		count('Findings', findings?.total),
		count('Nudges', nudges?.total),
		{label: 'Tokens', value: tokens && formatCompact(sum(tokens))},
	]);
}
