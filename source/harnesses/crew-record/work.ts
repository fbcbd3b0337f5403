// A record holds final values. This replays its work and messages to find what was true earlier.

import type {LogRow} from '../../parsing/format.ts';
import {groupBy, uniqueBy} from '../../store/maps.ts';
import {timeOf} from '../../text/timestamp.ts';
import {phrase} from '../../text/words.ts';
import {
	closingEvents,
	type Detail,
	type MarkKind,
	type WorkNote,
	type WorkOutcome,
} from '../../timeline/vocabulary.ts';
import {markOn} from '../../tracking/harness/events.ts';
import {isReplayed, messagesOf, outcomeOf, unlessUnknown} from './meanings.ts';
import type {Reading} from './reading.ts';
import type {RecordDelivery, RecordEvent, RecordWork} from './record.ts';
import {Schedule, type Step} from './schedule.ts';
import {finalDetails, openingDetails} from './work-details.ts';

/** Of steps that share an instant, work opens first and closes last. */
const Order = {open: 0, message: 1, change: 2, close: 3} as const;

export function readWork(reading: Reading): void {
	const {record} = reading;
	const schedule = new Schedule();
	const takeMessage: Step<RecordDelivery> = (at, item) =>
		readMessage(reading, reading.row(item, at), item);
	for (const item of messagesOf(record) ?? []) {
		if (isReplayed(item)) schedule.add(timeOf(item.sent_at), Order.message, item, takeMessage);
	}
	const takeEvent: Step<RecordEvent> = (at, item) =>
		readOtherEvent(reading, reading.row(item, at), item);
	for (const item of record.events) {
		if (isReplayed(item) && !isUnderstood(item))
			schedule.add(timeOf(item.at), Order.message, item, takeEvent);
	}
	scheduleWork(reading, schedule);
	schedule.run();
}

function scheduleWork(reading: Reading, schedule: Schedule): void {
	const {record, present} = reading;
	const turningPoints = record.events.filter(
		({type}) => closingEvents.has(type) || type === 'reopened',
	);
	const eventsByWork = groupBy(turningPoints, (event) => event.work);
	const steps = workSteps(reading);
	for (const work of uniqueBy(record.work.filter(isReplayed), ({id}) => id)) {
		const created = timeOf(work.created_at);
		const updated = timeOf(work.updated_at) ?? present;
		const add = (at: number, order: number, step: Step<RecordWork>): void =>
			schedule.add(Math.max(at, created), order, work, step);

		add(created, Order.open, steps.open);
		for (const {at, kind, round} of work.reports ?? []) {
			const text = phrase([`got a report (${kind})`, round !== undefined && `in round ${round}`]);
			add(timeOf(at), Order.change, steps.mark('review', text, round));
		}
		for (const {at, sha, subject} of work.git?.commits ?? []) {
			const text = phrase(['committed', sha?.slice(0, 7), subject && `"${subject}"`]);
			add(timeOf(at) ?? updated, Order.change, steps.mark('commit', text));
		}
		add(updated, Order.change, steps.giveFinalValues);

		let closing: RecordEvent | undefined;
		const events = eventsByWork.get(work.id) ?? [];
		for (const event of events.sort((a, b) => timeOf(a.at) - timeOf(b.at))) {
			if (closingEvents.has(event.type)) closing = event;
			if (event.type !== 'reopened' || !closing) continue;
			const outcome = closingEvents.get(closing.type) as WorkOutcome;
			if (timeOf(closing.at) < timeOf(event.at)) {
				add(timeOf(closing.at), Order.close, steps.close[outcome]);
				add(timeOf(event.at), Order.open, steps.reopen);
			}
			closing = undefined;
		}
		const outcome = outcomeOf(work);
		if (outcome) add(timeOf(closing?.at) ?? updated, Order.close, steps.close[outcome]);
	}
}

/** What can happen to a work item. */
type WorkSteps = {
	readonly open: Step<RecordWork>;
	readonly reopen: Step<RecordWork>;
	readonly giveFinalValues: Step<RecordWork>;
	readonly close: Readonly<Record<WorkOutcome, Step<RecordWork>>>;
	mark(kind: MarkKind, text: string, round?: number): Step<RecordWork>;
};

function workSteps(reading: Reading): WorkSteps {
	const {harness, commissions} = reading;
	const closeAs =
		(outcome: WorkOutcome): Step<RecordWork> =>
		(at, work) =>
			commissions.close(reading.row(work, at), work.id, outcome);
	const change = (at: number, work: RecordWork, note: WorkNote): void =>
		commissions.change(reading.row(work, at), work.id, {note});
	return {
		open: (at, work) =>
			commissions.open(reading.row(work, at), work.id, {
				producer: reading.useAgent(work.producer, at),
				reviewer: reading.useAgent(work.reviewer, at),
				sprint: reading.sprintOf(work.id),
				note: {
					title: work.title,
					details: unlessEmpty(openingDetails(work)),
					...reading.note(work),
				},
			}),
		reopen: (at, work) => commissions.open(reading.row(work, at), work.id),
		giveFinalValues(at, work) {
			const details = unlessEmpty([...openingDetails(work), ...finalDetails(work)]);
			const round = work.round ?? harness.work.noteOf(work.id)?.round;
			change(at, work, {round, phase: work.progress?.phase, details});
		},
		close: {
			completed: closeAs('completed'),
			cancelled: closeAs('cancelled'),
			lost: closeAs('lost'),
		},
		mark: (kind, text, round) => (at, work) => {
			const subject = {...harness.work.subjectOf(work.id)};
			harness.emit(reading.row(work, at), markOn(subject, reading.markNote(work, text), kind));
			if (round !== undefined) change(at, work, {round});
		},
	};
}

const unlessEmpty = (details: Detail[]): Detail[] | undefined =>
	details.length > 0 ? details : undefined;

function readMessage(reading: Reading, row: LogRow, message: RecordDelivery): void {
	const {provenance, original} = reading.note(message);
	reading.messages.deliver(row, {
		from: reading.agentId(message.sender),
		to: reading.agentId(message.recipient),
		byOperator: reading.operators.has(message.sender),
		toOperator: reading.operators.has(message.recipient),
		kind: unlessUnknown(message.kind),
		work: message.work,
		sprint: message.sprint ?? reading.sprintOf(message.work),
		manner: message.manner,
		note: {
			provenance,
			original,
			seenAt: timeOf(message.seen_at),
			replyAt: timeOf(message.reply_at),
		},
	});
}

function isUnderstood({type}: RecordEvent): boolean {
	return closingEvents.has(type) || ['delivery', 'commissioned', 'reopened'].includes(type);
}

function readOtherEvent(reading: Reading, row: LogRow, event: RecordEvent): void {
	const {at} = row;
	const sender = reading.agentId(event.from);
	if (sender) {
		reading.harness.emit(row, {type: 'agent', id: sender, isActive: true});
		reading.commissions.progress(row, sender);
	}
	const note = reading.markNote(event, phrase([event.type, event.kind], ': '));
	reading.harness.emit(row, markOn(reading.subject(event.from, event.work, at), note));
}
