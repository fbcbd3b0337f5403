import {describeHappening} from '../../crew/describe.ts';
import {feed} from '../../crew/happenings.ts';
import type {Happening} from '../../crew/lens.ts';
import {formatDay, formatSeconds} from '../../text/clock.ts';
import {phrase} from '../../text/words.ts';
import {dim, span, type Tone} from '../draw/line.ts';
import {type Listing, type Row, rowOf} from '../listing.ts';
import {incidentLabel, shortName} from '../looks.ts';
import type {Scene} from '../scene.ts';

const feedLength = 300;

export function eventFeed({snapshot, world: {size}}: Scene): Listing {
	const {at, lens} = snapshot;
	const nameOf = (agent: string | undefined): string => {
		const place = size.width >= 100 && snapshot.placeOf(agent);
		return phrase([shortName(snapshot.nameOf(agent), size.width), place && `(${place})`]);
	};
	const happenings = feed(lens, at, -1, feedLength);
	return {
		title: 'Events',
		remark: happenings.length === feedLength ? `the last ${feedLength}` : 'newest first',
		columns: [{align: 'right'}, {least: 20}],
		rows: happenings.map((happening) => ({
			...happeningRow(happening),
			cells: () => [
				dim(timeNear(happening.time, at)),
				span(describeHappening(happening, nameOf), toneOf(happening)),
			],
		})),
		empty: 'nothing has happened yet',
	};
}

export function happeningRow({fact, side, time}: Happening): Omit<Row, 'cells'> {
	const {target, provenance} = rowOf(fact);
	return {key: `${fact.key} ${fact.origin.line} ${side}`, provenance, target: {...target, time}};
}

function timeNear(time: number, present: number): string {
	const day = formatDay(time);
	return `${day === formatDay(present) ? '' : `${day} `}${formatSeconds(time)}`;
}

export function toneOf({fact, side}: Happening): Tone {
	if (fact.table === 'work') return fact.outcome === 'completed' ? 'good' : 'plain';
	if (side === 'end') return 'plain';
	switch (fact.table) {
		case 'cyber':
		case 'findings':
		case 'stalls':
			return incidentLabel(fact).tone;
		case 'nudges':
			return 'accent';
		case 'waits':
			return 'ask';
		default:
			return 'plain';
	}
}
