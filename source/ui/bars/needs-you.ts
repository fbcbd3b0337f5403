import type {Alarm} from '../../crew/alarms.ts';
import {describeAlarm} from '../../crew/describe.ts';
import {formatCount, phrase} from '../../text/words.ts';
import {
	badge,
	bold,
	clip,
	dim,
	joined,
	type Line,
	line,
	span,
	textOf,
	widthOf,
} from '../draw/line.ts';
import {alarmTones} from '../looks.ts';
import type {Scene} from '../scene.ts';
import {flow} from './segments.ts';

const separator = ' · ';
/** More than the widest terminal can show. */
const mostDescribed = 40;

export function needsYouLines(scene: Scene, mostLines: number): Line[] {
	const {world, at, snapshot} = scene;
	const alarms = scene.alarms().filter(({fact}) => !world.isDismissed(fact, at));
	const [worst] = alarms;
	if (!worst) return [calmLine(scene)];

	const label = line(' ', badge('NEEDS YOU', alarmTones[worst.type]), ' ');
	// A long name must not push what is wrong off the line.
	const shortName = (agent: string | undefined): string =>
		textOf(clip(line(snapshot.nameOf(agent)), world.size.width < 80 ? 16 : 28));
	const pieceOf = (alarm: Alarm): Line =>
		line(
			bold(describeAlarm(alarm, at, shortName), alarmTones[alarm.type]),
			alarm.fact.provenance === 'synthetic' && scene.marksSynthetic && dim(' (synthetic)'),
		);
	const pieces = alarms.slice(0, mostDescribed).map(pieceOf);
	const deal = (width: number): Line[][] =>
		flow(pieces, separator, width - 1, width - widthOf(label));
	let lines = deal(world.size.width);
	if (lines.length > mostLines || pieces.length < alarms.length) {
		lines = deal(world.size.width - ` +${alarms.length}`.length).slice(0, mostLines);
	}
	const hidden = alarms.length - lines.flat().length;
	return lines.map((each, index) =>
		line(
			index === 0 ? label : ' ',
			joined(each, dim(separator)),
			hidden > 0 && index === lines.length - 1 && bold(` +${hidden}`),
		),
	);
}

function calmLine(scene: Scene): Line {
	const {crew} = scene.world;
	if (crew.sources.every(({rows}) => rows === 0)) {
		const trouble = crew.sources.find((source) => source.trouble)?.trouble;
		return line(' ', dim(phrase(['Waiting for a first row', trouble], ': ')));
	}
	const working = scene.snapshot.agents.filter(({state}) => state === 'working').length;
	const dismissed = scene.alarms().length;
	const remarks = [
		working > 0 && `${formatCount(working)} working`,
		dismissed > 0 && `${formatCount(dismissed)} dismissed`,
	];
	return line(
		' ',
		span(`Nobody needs you${scene.isFiltered ? ' in this filter' : ''}`, 'good'),
		remarks.map((remark) => remark && dim(separator + remark)),
	);
}
