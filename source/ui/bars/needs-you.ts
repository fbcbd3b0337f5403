import {describeTrouble, shortReason} from '../../crew/incidents/describe.ts';
import {lengthOf} from '../../crew/query/fact.ts';
import {newestBeforeWindow} from '../../crew/query/view.ts';
import {countWithoutLog} from '../../crew/snapshot/agent-states.ts';
import type {Alarm} from '../../crew/snapshot/alarms.ts';
import {
	badge,
	bold,
	dim,
	joined,
	type Line,
	line,
	span,
	widthOf,
} from '../../terminal/styled-text.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCount, phrase} from '../../text/words.ts';
import {alarmTones, nameLabel, shortName} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import {flow} from './segments.ts';

const separator = ' · ';
/** More than the widest terminal can show. */
const mostDescribed = 40;
/** An alarm is told more briefly before its agent's name is cut to less than this. */
const leastName = 12;

/** How fully the agents are named, the fullest first. */
const nameStyles = ['places', 'whole names', 'short names'] as const;
type NameStyle = (typeof nameStyles)[number];

export function needsYouLines(model: ScreenModel, mostLines: number): Line[] {
	const alarms = model.undismissedAlarms();
	const [worst] = alarms;
	if (!worst) return [calmLine(model)];

	const label = line(' ', badge('NEEDS YOU', alarmTones[worst.type]), ' ');
	const described = alarms.slice(0, mostDescribed);
	const deal = (width: number, style: NameStyle): Line[][] => {
		const [room, firstRoom] = [width - 1, width - widthOf(label)];
		const pieces = described.map((alarm, index) =>
			pieceOf(alarm, model, index === 0 ? firstRoom : room, style),
		);
		return flow(pieces, separator, room, firstRoom);
	};
	const {width} = model.size;
	const fitsAll = (dealt: Line[][]): boolean =>
		dealt.length <= mostLines && described.length === alarms.length;
	const withCount = (style: NameStyle): Line[][] =>
		deal(width - ` +${alarms.length}`.length, style).slice(0, mostLines);
	// Names are shortened only where that makes room for another alarm.
	const lines =
		nameStyles.map((style) => deal(width, style)).find(fitsAll) ??
		[withCount('whole names'), withCount('short names')].reduce((a, b) =>
			b.flat().length > a.flat().length ? b : a,
		);
	const hidden = alarms.length - lines.flat().length;
	return lines.map((each, index) =>
		line(
			index === 0 ? label : ' ',
			joined(each, dim(separator)),
			hidden > 0 && index === lines.length - 1 && bold(` +${hidden}`),
		),
	);
}

/** The fullest account of the alarm that fits in `room`. What is wrong outlasts the name. */
function pieceOf(alarm: Alarm, model: ScreenModel, room: number, style: NameStyle): Line {
	const {type, fact} = alarm;
	const {at, nameOf, placeOf} = model.snapshot;
	const tone = alarmTones[type];
	const who = nameOf(fact.agent);
	const called = who || (fact.work ?? '');
	const name = nameLabel(
		style === 'short names' ? shortName(called, model.size.width) : called,
		tone,
		'bold',
	);
	const mark = fact.provenance === 'synthetic' && !model.crew.isAllSynthetic && dim(' (synthetic)');
	const trouble = line(bold(` ${describeTrouble(alarm, at, who)}`, tone), mark);
	const place = style === 'places' && placeOf(fact.agent);
	const whole = line(name, place && dim(` (${place})`), trouble);
	if (widthOf(whole) <= room) return whole;

	const briefer = brieferAccounts(alarm, at).map((text) => line(bold(` ${text}`, tone), mark));
	const fittingAfter = (nameWidth: number): Line | undefined =>
		[trouble, ...briefer].find((text) => nameWidth + widthOf(text) <= room);
	return line(
		name,
		fittingAfter(widthOf(name)) ??
			fittingAfter(Math.min(leastName, widthOf(name))) ??
			briefer.at(-1),
	);
}

/** Ever shorter words for what is wrong. */
function brieferAccounts({type, fact}: Alarm, at: number): string[] {
	if (type !== 'wait' || fact.table !== 'waits') {
		return [describeTrouble({type, fact: {...fact, work: undefined}}, at, '')];
	}
	const reason = shortReason(fact.note, at);
	const age = formatAge(lengthOf(fact, at));
	return [`waiting ${age} (${reason})`, `${reason} ${age}`];
}

function calmLine(model: ScreenModel): Line {
	const {crew} = model;
	const lacksHosts = crew.hosts.some(({state}) => state !== 'connected');
	if (
		crew.hosts.length === 0 &&
		crew.sources.every(({rows}) => rows === 0) &&
		model.snapshot.agents.length === 0
	) {
		const trouble = crew.sources.find((source) => source.trouble)?.trouble;
		return line(' ', dim(phrase(['Waiting for a first row', trouble], ': ')));
	}
	const newest = newestBeforeWindow(crew, model.query.view);
	const working = model.snapshot.agents.filter(
		({state, lostAt}) => state === 'working' && lostAt === undefined,
	).length;
	const {waiting, unknown} = countWithoutLog(model.snapshot.agents);
	const dismissed = model.snapshot.alarms.length;
	const remarks = [
		newest && `nothing since ${newest}`,
		working > 0 && `${formatCount(working)} working`,
		unknown > 0 && `${formatCount(unknown)} unknown`,
		dismissed > 0 && `${formatCount(dismissed)} dismissed`,
	];
	return line(
		' ',
		waiting > 0
			? span(`${formatCount(waiting)} waiting with no log`, 'ask')
			: span(
					phrase([
						'Nobody needs you',
						model.isFiltered && 'in this filter',
						lacksHosts && 'as far as is known',
					]),
					lacksHosts ? 'plain' : 'good',
				),
		remarks.map((remark) => remark && dim(separator + remark)),
	);
}
