import {type Fact, lengthOf, whoseTurn} from '../../crew/fact.ts';
import {sprintName} from '../../crew/sprints.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCount, phrase} from '../../text/words.ts';
import type {Column} from '../draw/columns.ts';
import {span, type Text} from '../draw/line.ts';
import {type Listing, rowOf} from '../listing.ts';
import {nameLabel, stateLabel} from '../looks.ts';
import type {Scene} from '../scene.ts';

const columns: readonly Column[] = [
	{heading: 'WORK', least: 12},
	{heading: 'TITLE', least: 18, priority: 8},
	{heading: 'SPRINT', least: 10, priority: 4},
	{heading: 'PRODUCER', least: 10, priority: 6},
	{heading: 'REVIEWER', least: 10, priority: 3},
	{heading: 'ROUND', priority: 2},
	{heading: 'STATUS', least: 10, priority: 5},
	{heading: 'AGE', align: 'right'},
];

export function workPane(scene: Scene): Listing {
	const {at, lens, work, nameOf} = scene.snapshot;
	const troubles = troubledWork(scene);
	const ranks = new Map([...troubles.keys()].map((id, rank) => [id, rank]));
	const urgency = ({work: id}: Fact): number => ranks.get(id) ?? ranks.size;
	const open = work.open.toSorted((a, b) => urgency(a) - urgency(b));
	const ended = scene.unfolds('work') ? lens.lastEnded('work', scene.pastRows('work')) : [];
	const tally = (word: string, count: number) => count > 0 && `${word} ${formatCount(count)}`;
	return {
		title: 'Open work',
		count: formatCount(open.length),
		remark: phrase(
			[tally('done', work.completed), tally('cancelled', work.cancelled), tally('lost', work.lost)],
			' · ',
		),
		columns,
		rows: [...open, ...ended].map((item) => ({
			...rowOf(item),
			cells: () => [
				item.work,
				item.note.title,
				sprintName(lens, item.sprint),
				nameLabel(nameOf(item.agent)),
				nameLabel(nameOf(item.peer)),
				item.note.round !== undefined && String(item.note.round),
				item.outcome ?? troubles.get(item.work) ?? statusOf(item),
				formatAge(lengthOf(item, at)),
			],
		})),
		empty: 'none',
	};
}

/** The worst alarm on each item that has one, worst first. */
function troubledWork(scene: Scene): Map<string | undefined, Text> {
	const labels = {
		hold: stateLabel('held'),
		wait: stateLabel('waiting'),
		finding: span('! critical', 'bad'),
		stall: stateLabel('stalled'),
	};
	const troubles = new Map<string | undefined, Text>();
	for (const {type, fact} of scene.alarms()) {
		if (type !== 'turn' && !troubles.has(fact.work)) troubles.set(fact.work, labels[type]);
	}
	// A sub-agent's prompt is its session's alarm, but it holds up the sub-agent's work.
	for (const {work, note} of scene.snapshot.waits) {
		if (note.sharedWith && !troubles.has(work)) troubles.set(work, labels.wait);
	}
	return troubles;
}

function statusOf(item: Fact<'work'>): string | undefined {
	const {phase, turn} = item.note;
	if (turn === 'operator') return phase ?? 'with you';
	return turn === 'reviewer' && whoseTurn(item, item.note) ? 'in review' : phase;
}
