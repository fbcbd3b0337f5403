// An item as work. Its files say where it stands now; the contract's times give the way there.
import type {Subject, WorkNote} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {latestDetails, planDetails} from './details.ts';
import {type Item, isWithPerson, startOf} from './item.ts';

export function addWork(timeline: Timeline, item: Item, subject: Subject): void {
	const {title, closedAt, status, reworks} = item;
	const {work} = timeline.tables;
	const start = startOf(item);
	const settledAt = closedAt ?? item.changedAt;
	const plan: WorkNote = {title, turn: turnOf(item, undefined), details: planDetails(item)};
	let row = timeline.addWork({subject, origin: item, start, note: plan});

	const milestones = [
		{at: item.pickedUpAt ?? settledAt, phase: 'in_progress'},
		{at: item.deliveredAt ?? settledAt, phase: 'delivered'},
	].filter(({at}) => at < settledAt);
	for (const {at, phase} of milestones.sort((a, b) => a.at - b.at)) {
		row = work.revise(row, at, {note: {...plan, phase, turn: turnOf(item, phase)}});
	}

	const isOpen = closedAt === undefined;
	const wasReviewed = Boolean(reworks) || item.deliveredAt !== undefined;
	const outcome = status === 'cancelled' ? 'cancelled' : 'completed';
	work.revise(row, settledAt, {
		end: closedAt,
		outcome: isOpen ? undefined : outcome,
		note: {
			title,
			phase: isOpen ? (status ?? item.column) : outcome,
			turn: isOpen ? turnOf(item, status) : undefined,
			round: wasReviewed ? (reworks ?? 0) + 1 : undefined,
			details: latestDetails(item),
		},
	});
}

function turnOf(item: Item, status: string | undefined): WorkNote['turn'] {
	if (status === 'delivered') return 'reviewer';
	return status === 'blocked' || isWithPerson(item) ? 'operator' : 'producer';
}
