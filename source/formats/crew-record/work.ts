// A record holds final values. This replays its work and messages to find what was true earlier.
import {closingEvents, type MarkKind, type WorkNote, type WorkOutcome} from '../../crew/facts.ts';
import type {Row} from '../../parsing/format.ts';
import {groupBy, uniqueBy} from '../../store/collections.ts';
import {timeOf} from '../../text/timestamp.ts';
import {phrase} from '../../text/words.ts';
import {isReplayed, messagesOf, outcomeOf, unlessUnknown} from './meanings.ts';
import type {Reading} from './reading.ts';
import type {RecordDelivery, RecordEvent, RecordWork} from './record.ts';
import {finalDetails, openingDetails} from './work-details.ts';

/** Of steps that share an instant, work opens first and closes last. */
const Order = {open: 0, message: 1, change: 2, close: 3} as const;

/** A long record has millions, so those of one list share their `take`. */
type Step<Item extends object = object> = {
	readonly at: number;
	readonly order: number;
	readonly item: Item;
	take(row: Row, item: Item): void;
};

export function readWork(reading: Reading): void {
	const {record} = reading;
	const turningPoints = record.events.filter(
		({type}) => closingEvents.has(type) || type === 'reopened',
	);
	const eventsByWork = groupBy(turningPoints, (event) => event.work);

	const steps: Step[] = [];
	const takeMessage = (row: Row, item: RecordDelivery): void => readMessage(reading, row, item);
	for (const item of messagesOf(record) ?? []) {
		if (isReplayed(item))
			steps.push({at: timeOf(item.sent_at), order: Order.message, item, take: takeMessage});
	}
	const takeEvent = (row: Row, item: RecordEvent): void => readOtherEvent(reading, row, item);
	for (const item of record.events) {
		if (isReplayed(item) && !isUnderstood(item))
			steps.push({at: timeOf(item.at), order: Order.message, item, take: takeEvent});
	}
	const replayed = record.work.filter(isReplayed);
	for (const work of uniqueBy(replayed, ({id}) => id)) {
		for (const step of lifeOf(reading, work, eventsByWork.get(work.id) ?? [])) steps.push(step);
	}
	steps.sort((a, b) => a.at - b.at || a.order - b.order);
	for (const {at, item, take} of steps) take(reading.row(item, at), item);
}

function lifeOf(reading: Reading, work: RecordWork, events: RecordEvent[]): Step[] {
	const {harness} = reading;
	const {id} = work;
	const created = timeOf(work.created_at);
	const updated = timeOf(work.updated_at) ?? reading.present;
	const steps: Step[] = [];
	const add = (time: number, order: number, take: (row: Row) => void): void => {
		steps.push({at: Math.max(time, created), order, item: work, take});
	};

	add(created, Order.open, (row) =>
		harness.emit(row, {
			type: 'commissioned',
			work: id,
			producer: reading.useAgent(work.producer, created),
			reviewer: reading.useAgent(work.reviewer, created),
			sprint: reading.sprintOf(work.id),
			note: {title: work.title, details: openingDetails(work), ...reading.note(work)},
		}),
	);
	const mark = (row: Row, kind: MarkKind, text: string): void => {
		const subject = {...harness.work.subjectOf(id)};
		harness.emit(row, {type: 'mark', subject, kind, note: reading.markNote(work, text)});
	};
	const change = (row: Row, note: WorkNote): void =>
		harness.emit(row, {type: 'commission-changed', work: id, note});
	const close = (at: number, outcome: WorkOutcome): void =>
		add(at, Order.close, (row) =>
			harness.emit(row, {type: 'commission-closed', work: id, outcome}),
		);
	for (const {at, kind, round} of work.reports ?? []) {
		add(timeOf(at), Order.change, (row) => {
			mark(
				row,
				'review',
				phrase([`got a report (${kind})`, round !== undefined && `in round ${round}`]),
			);
			if (round !== undefined) change(row, {round});
		});
	}
	for (const {at, sha, subject} of work.git?.commits ?? []) {
		const text = phrase(['committed', sha?.slice(0, 7), subject && `"${subject}"`]);
		add(timeOf(at) ?? updated, Order.change, (row) => mark(row, 'commit', text));
	}
	add(updated, Order.change, (row) => {
		const details = [...openingDetails(work), ...finalDetails(work)];
		const round = work.round ?? harness.work.noteOf(id)?.round;
		change(row, {round, phase: work.progress?.phase, details});
	});

	let closing: RecordEvent | undefined;
	for (const event of events.toSorted((a, b) => timeOf(a.at) - timeOf(b.at))) {
		if (closingEvents.has(event.type)) closing = event;
		if (event.type !== 'reopened' || !closing) continue;
		const outcome = closingEvents.get(closing.type) as WorkOutcome;
		if (timeOf(closing.at) < timeOf(event.at)) {
			close(timeOf(closing.at), outcome);
			add(timeOf(event.at), Order.open, (row) =>
				harness.emit(row, {type: 'commissioned', work: id}),
			);
		}
		closing = undefined;
	}
	const outcome = outcomeOf(work);
	if (outcome) close(timeOf(closing?.at) ?? updated, outcome);
	return steps;
}

function readMessage(reading: Reading, row: Row, message: RecordDelivery): void {
	const {provenance, pointer, original} = reading.note(message);
	reading.harness.emit(row, {
		type: 'message',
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
			pointer,
			original,
			seenAt: timeOf(message.seen_at),
			replyAt: timeOf(message.reply_at),
		},
	});
}

function isUnderstood({type}: RecordEvent): boolean {
	return closingEvents.has(type) || ['delivery', 'commissioned', 'reopened'].includes(type);
}

function readOtherEvent(reading: Reading, row: Row, event: RecordEvent): void {
	const {at} = row;
	const sender = reading.agentId(event.from);
	if (sender) {
		reading.harness.emit(row, {type: 'agent', id: sender, isActive: true});
		reading.harness.emit(row, {type: 'agent-progressed', agent: sender});
	}
	reading.harness.emit(row, {
		type: 'mark',
		subject: reading.subject(event.from, event.work, at),
		kind: 'event',
		note: reading.markNote(event, phrase([event.type, event.kind], ': ')),
	});
}
