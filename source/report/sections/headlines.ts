// The worst of what went wrong. Waits have sections of their own.

import type {Fact} from '../../crew/query/fact.ts';
import {isCritical} from '../../crew/query/fact.ts';
import {sum} from '../../store/numbers.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import {isSwapped} from '../../timeline/agent-history.ts';
import {valueAt} from '../../timeline/series.ts';
import {compact, type Point, paragraph, pointList, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {joinList, sentence} from '../wording.ts';
import {findingPoint, holdPoint, lostWorkPoint, stallPoint, swapPoint} from './headline-points.ts';

type Topic = {
	readonly points: readonly Point[];
	/** `3 more stalls (1 still open)` */
	readonly omitted: string | undefined;
};

export function headlines(data: ReportData): Section {
	const topic = <Item extends Fact>(
		noun: string,
		facts: readonly Item[],
		limit: number,
		toPoint: (data: ReportData, fact: Item) => Point,
	): Topic => ({
		omitted: countOmitted(limit > 0 ? `more ${noun}` : noun, facts.slice(limit)),
		points: facts.slice(0, limit).map((fact) => {
			const point = toPoint(data, fact);
			const rest = phrase([point.rest, data.wording.provenance(fact)]);
			return {...point, rest, command: data.replay(fact)};
		}),
	});
	const holds = data.incidentsOf('cyber').filter(({kind}) => kind === 'hold');
	const stalls = data.incidentsOf('stalls');
	const findings = data.incidentsOf('findings');
	const critical = findings.filter(isCritical);
	const swaps = data
		.incidentsOf('marks')
		.filter((mark) => isSwapped(valueAt(data.historyOf(mark.agent)?.model, mark.start) ?? {}));
	const serious = [
		topic('hold', openFirst(holds), 2, holdPoint),
		topic('critical finding', openFirst(critical), 2, findingPoint),
		topic('stall', lostLast(stalls.filter(({note}) => !note.lengthUnknown)), 3, stallPoint),
		topic(
			'timeout',
			stalls.filter(({note}) => note.lengthUnknown),
			1,
			stallPoint,
		),
		topic('model swap', swaps, 1, swapPoint),
	];
	// Lesser findings fill whatever room the serious topics leave.
	const room = Math.max(0, 4 - sum(serious.map(({points}) => points.length)));
	const lesser = findings.filter((finding) => !isCritical(finding));
	const topics = [
		...serious,
		topic(critical.length > 0 ? 'lesser finding' : 'finding', lesser, room, findingPoint),
	];

	const points = compact([...topics.flatMap((one) => one.points), lostWorkPoint(data)]);
	const omitted = compact(topics.map((one) => one.omitted));
	return section('Holds, findings and stalls', [
		pointList(points) ?? paragraph(allClear(data)),
		omitted.length > 0 && paragraph(`Also ${joinList(omitted)}.`),
	]);
}

function countOmitted(noun: string, facts: readonly Fact[]): string | undefined {
	if (facts.length === 0) return undefined;
	const open = facts.filter(({end}) => end === undefined).length;
	return phrase([plural(facts.length, noun), open > 0 && `(${formatCount(open)} still open)`]);
}

function openFirst<Item extends Fact>(facts: readonly Item[]): Item[] {
	return facts.toSorted((a, b) => Number(a.end !== undefined) - Number(b.end !== undefined));
}

/** What was given up lasts a day by rule, and would otherwise top the list. */
function lostLast<Item extends Fact>(facts: readonly Item[]): Item[] {
	return facts.toSorted((a, b) => Number(a.outcome === 'lost') - Number(b.outcome === 'lost'));
}

/** Says "no stalls" and the like only of what the sources record. */
function allClear({snapshot: {stalls, findings, cyber}, at, query}: ReportData): string {
	if ((query.crew.start ?? Infinity) > at) return 'Nothing had happened yet.';
	const kinds = {stalls, findings, 'classifier holds': cyber};
	const named = (isRecorded: boolean): string[] =>
		Object.entries(kinds).flatMap(([name, part]) => (Boolean(part) === isRecorded ? name : []));
	return phrase([
		named(true).length > 0 && `No ${joinList(named(true), 'or')}.`,
		named(false).length > 0 && sentence(`${joinList(named(false))} are not recorded`),
	]);
}
