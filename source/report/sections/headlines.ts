// The few facts that matter most.
import {isSwapped} from '../../crew/agent-history.ts';
import {distinctWaits} from '../../crew/alarms.ts';
import {type Fact, lengthOf} from '../../crew/fact.ts';
import {sum} from '../../store/collections.ts';
import {minute} from '../../text/duration.ts';
import {formatCompact, formatCount, phrase, plural} from '../../text/words.ts';
import {type Figure, type Point, paragraph, present, type Section, section} from '../document.ts';
import type {Study} from '../study.ts';
import {inWords, sentence} from '../wording.ts';
import {lostWork, tellFinding, tellHold, tellStall, tellSwap, tellWait} from './headline-points.ts';

/** A wait that has ended is news only if it was this long. */
const longWait = 15 * minute;

type Topic = {
	readonly points: readonly Point[];
	/** `3 more stalls (1 still open)` */
	readonly untold: string | undefined;
};

export function headlines(study: Study): Section {
	const {at, query} = study;
	const topic = <Item extends Fact>(
		noun: string,
		facts: readonly Item[],
		most: number,
		tell: (study: Study, fact: Item) => Point,
	): Topic => ({
		untold: countUntold(most > 0 ? `more ${noun}` : noun, facts.slice(most)),
		points: facts.slice(0, most).map((fact) => {
			const point = tell(study, fact);
			return {...point, rest: phrase([point.rest, study.say.provenance(fact)])};
		}),
	});
	const holds = study.incidentsOf('cyber').filter(({kind}) => kind === 'hold');
	const stalls = study.incidentsOf('stalls');
	const findings = study.incidentsOf('findings');
	const critical = findings.filter(({note}) => note.severity === 'critical');
	const waits = distinctWaits(query.all('waits'))
		.filter((wait) => !wait.end || lengthOf(wait, at) >= longWait)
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
	const untold = present(topics.map((one) => one.untold));
	return section('What matters', [
		points.length > 0 ? {type: 'points', points} : paragraph(allClear(study)),
		untold.length > 0 && paragraph(`Also ${inWords(untold)}.`),
		{type: 'figures', figures: keyFigures(study)},
	]);
}

function countUntold(noun: string, facts: readonly Fact[]): string | undefined {
	if (facts.length === 0) return undefined;
	const open = facts.filter(({end}) => end === undefined).length;
	return phrase([plural(facts.length, noun), open > 0 && `(${formatCount(open)} still open)`]);
}

function openFirst<Item extends Fact>(facts: readonly Item[]): Item[] {
	return facts.toSorted((a, b) => Number(a.end !== undefined) - Number(b.end !== undefined));
}

/** Claims only what the sources could have shown. */
function allClear({snapshot: {stalls, findings, cyber}, at, query}: Study): string {
	if ((query.crew.start ?? Infinity) > at) return 'Nothing had happened yet.';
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
