import {describeHappening} from '../../crew/describe.ts';
import {type NudgeCounts, nudgeEffect, stallResponses} from '../../crew/nudges.ts';
import {greatest} from '../../store/collections.ts';
import {formatNear} from '../../text/clock.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCount} from '../../text/words.ts';
import {dim, fit, span} from '../draw/line.ts';
import {type Listing, notRecorded, type Row, rowOf} from '../listing.ts';
import {nameLabel, shortName} from '../looks.ts';
import type {Scene} from '../scene.ts';

const barWidth = 5;
const recipientsFirst = 3;

export function nudgesPane(scene: Scene): Listing {
	const {nudges} = scene.snapshot;
	const pane = {title: 'Nudges', columns: [], rows: []};
	if (!nudges) return {...pane, empty: notRecorded};
	if (nudges.total === 0) return {...pane, count: '0', empty: 'none'};
	const recipients = recipientRows(nudges, scene);
	const shownFirst = scene.unfolds('nudges') ? recipients.length : recipientsFirst;
	return {
		...pane,
		count: formatCount(nudges.total),
		remark: nudges.timed < nudges.total && `${formatCount(nudges.timed)} timed`,
		rows: [
			...recipients.slice(0, shownFirst),
			...figureRows(nudges, scene),
			...recipients.slice(shownFirst),
			...(scene.unfolds('nudges') ? eachNudge(scene) : []),
		],
		empty: 'none',
	};
}

function recipientRows({byRecipient}: NudgeCounts, scene: Scene): Row[] {
	const {snapshot} = scene;
	const longest = greatest([...byRecipient.keys()].map((id) => span(snapshot.nameOf(id)).width));
	const nameWidth = Math.min(longest, scene.unfolds('nudges') ? 30 : 13);
	const most = greatest(byRecipient.values());
	return [...byRecipient].map(([agent, count]) => ({
		key: `to ${agent}`,
		target: {agent},
		isWide: true,
		cells: () => {
			const bar = '■'.repeat(Math.ceil((barWidth * count) / most));
			const name = fit(nameLabel(snapshot.nameOf(agent)), nameWidth);
			return [[name, ' ', span(bar, 'accent')], formatCount(count)];
		},
	}));
}

function figureRows(nudges: NudgeCounts, {snapshot}: Scene): Row[] {
	const {at, lens, agents, work} = snapshot;
	const {last, interventions, followUps} = nudges;
	const effect = nudgeEffect(stallResponses(lens, lens.all('stalls'), agents));
	const figures: [string, string | false | undefined][] = [
		['last', last && `${formatAge(at - last.start)} ago`],
		['resumed', effect.nudgedStalls > 0 && `${effect.resumed} of ${effect.nudgedStalls}`],
		['stall → nudge', effect.medianDelay !== undefined && formatAge(effect.medianDelay)],
		['interventions', interventions + followUps > 0 && formatCount(interventions)],
		['follow-ups', followUps > 0 && formatCount(followUps)],
		['per item done', work.completed > 0 && (nudges.total / work.completed).toFixed(1)],
	];
	const kinds = [...nudges.byKind].map(([kind, count]) => [kind, formatCount(count)] as const);
	return [...figures, ...kinds].flatMap(([label, value], index) =>
		value
			? {
					key: `${index} ${label}`,
					isWide: true,
					cells: () => [dim(label), value],
					target: index === 0 && last ? rowOf(last).target : undefined,
				}
			: [],
	);
}

function eachNudge(scene: Scene): Row[] {
	const {at, lens, nameOf} = scene.snapshot;
	return lens.lastEnded('nudges', scene.pastRows('nudges')).map((fact) => ({
		...rowOf(fact),
		isPast: false,
		isWide: true,
		cells: () => [
			[
				dim(`${formatNear(fact.start, at)}  `),
				describeHappening({side: 'start', time: fact.start, fact}, (agent) =>
					shortName(nameOf(agent), scene.world.size.width),
				),
			],
		],
	}));
}
