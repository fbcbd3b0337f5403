// An item as work. Its files say where it stands now; the contract's times give the way there.
import type {Subject, WorkNote, WorkOutcome} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {latestDetails, planDetails} from './details.ts';
import {type Item, isWithPerson, rowAt, startOf} from './item.ts';

export function addWork(harness: Harness, item: Item, subject: Subject & {work: string}): void {
	const {title, closedAt, status, reworks} = item;
	const settledAt = closedAt ?? item.changedAt;
	const plan: WorkNote = {title, turn: turnOf(item, undefined), details: planDetails(item)};
	const tell = (at: number, note: WorkNote, status?: WorkOutcome): void =>
		harness.emit(rowAt(item, at), {type: 'work', subject, note, status});
	harness.emit(rowAt(item, startOf(item)), {type: 'work', subject, note: plan, isNew: true});

	const milestones = [
		{at: item.pickedUpAt ?? settledAt, phase: 'in_progress'},
		{at: item.deliveredAt ?? settledAt, phase: 'delivered'},
	].filter(({at}) => at < settledAt);
	for (const {at, phase} of milestones.sort((a, b) => a.at - b.at)) {
		tell(at, {...plan, phase, turn: turnOf(item, phase)});
	}

	const isOpen = closedAt === undefined;
	const wasReviewed = Boolean(reworks) || item.deliveredAt !== undefined;
	const outcome = status === 'cancelled' ? 'cancelled' : 'completed';
	const latest = {
		title,
		phase: isOpen ? (status ?? item.column) : outcome,
		turn: isOpen ? turnOf(item, status) : undefined,
		round: wasReviewed ? (reworks ?? 0) + 1 : undefined,
		details: latestDetails(item),
	};
	tell(settledAt, latest, isOpen ? undefined : outcome);
}

function turnOf(item: Item, status: string | undefined): WorkNote['turn'] {
	if (status === 'delivered') return 'reviewer';
	return status === 'blocked' || isWithPerson(item) ? 'operator' : 'producer';
}
