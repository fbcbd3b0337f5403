import {stallEvidence, stallLength} from '../../crew/describe.ts';
import {silenceOf, silentSince} from '../../crew/fact.ts';
import {type StallResponse, stallResponses} from '../../crew/nudges.ts';
import {formatNear} from '../../text/clock.ts';
import {formatAge} from '../../text/duration.ts';
import type {Column} from '../draw/columns.ts';
import {dim, span} from '../draw/line.ts';
import {type Listing, rowOf} from '../listing.ts';
import {nameLabel} from '../looks.ts';
import type {Scene} from '../scene.ts';
import {incidentHeading} from './incident-pane.ts';

const columns: readonly Column[] = [
	{least: 12},
	{priority: 1},
	{least: 8, priority: 3},
	{align: 'right'},
	{least: 9, priority: 2},
	{least: 24, priority: 0},
];

export function stallsPane(scene: Scene): Listing {
	const {at, lens, stalls, agents, nameOf, placeOf} = scene.snapshot;
	const open = (stalls?.open ?? []).toSorted((a, b) => silenceOf(b, at) - silenceOf(a, at));
	const listed = [...open, ...lens.lastEnded('stalls', scene.pastRows('stalls'))];
	return {
		...incidentHeading('Stalls', stalls && {open: open.length, total: stalls.total}, 'warn'),
		columns,
		rows: stallResponses(lens, listed, agents).map((response) => {
			const {stall} = response;
			const isDismissed = stall.end === undefined && scene.world.isDismissed(stall, at);
			return {
				...rowOf(stall),
				cells: () => [
					nameLabel(nameOf(stall.agent)),
					dim(placeOf(stall.agent)),
					stall.work,
					span(`${stall.end === undefined ? '' : 'was '}${stallLength(stall, at)}`, 'warn'),
					isDismissed ? dim('dismissed') : standing(response, at),
					(stall.note.limit !== undefined || stall.note.evidence) && dim(stallEvidence(stall, at)),
				],
			};
		}),
	};
}

function standing({stall, nudges}: StallResponse, at: number): string {
	if (stall.end !== undefined) return `${stall.outcome ?? 'ended'} ${formatNear(stall.end, at)}`;
	const last = nudges.at(-1);
	if (last) return `nudged ${formatAge(at - last.start)} ago`;
	return `since ${formatNear(silentSince(stall), at)}`;
}
