import {lengthOf} from '../../crew/fact.ts';
import {gravity, incidentEvidence} from '../../crew/incidents.ts';
import {formatNear} from '../../text/clock.ts';
import {formatAge} from '../../text/duration.ts';
import {phrase} from '../../text/words.ts';
import type {Column} from '../draw/columns.ts';
import {dim} from '../draw/line.ts';
import {type Listing, rowOf} from '../listing.ts';
import {incidentLabel, incidentWord, nameLabel} from '../looks.ts';
import type {Scene} from '../scene.ts';
import {incidentHeading} from './incident-pane.ts';

const columns: readonly Column[] = [
	{},
	{least: 8},
	{priority: 1},
	{least: 15},
	{least: 8, priority: 2},
	{align: 'right', priority: 3},
	{least: 14, priority: 0},
];

export function sentinelPane(scene: Scene): Listing {
	const {at, lens, findings, cyber, nameOf, placeOf} = scene.snapshot;
	const open = [...(cyber?.open ?? []), ...(findings?.open ?? [])].sort(
		(a, b) => gravity(b) - gravity(a) || a.start - b.start,
	);
	const limit = scene.pastRows('sentinel');
	const ended = [...lens.lastEnded('cyber', limit), ...lens.lastEnded('findings', limit)]
		.sort((a, b) => (b.end as number) - (a.end as number))
		.slice(0, limit);
	const total = (findings?.total ?? 0) + (cyber?.total ?? 0);
	const heading = incidentHeading(
		'Sentinel',
		(findings ?? cyber) && {open: open.length, total},
		open[0] && incidentLabel(open[0]).tone,
	);
	return {
		...heading,
		remark: phrase([heading.remark, cyber && !findings && 'findings not recorded'], ' · '),
		columns,
		rows: [...open, ...ended].map((incident) => ({
			...rowOf(incident),
			cells: () => [
				incident.end === undefined ? incidentLabel(incident) : 'past',
				nameLabel(nameOf(incident.agent)),
				dim(placeOf(incident.agent)),
				incidentWord(incident),
				incident.work,
				incident.end === undefined
					? formatAge(lengthOf(incident, at))
					: formatNear(incident.start, at),
				dim(
					phrase(
						[scene.world.isDismissed(incident, at) && 'dismissed', incidentEvidence(incident, at)],
						'; ',
					),
				),
			],
		})),
	};
}
