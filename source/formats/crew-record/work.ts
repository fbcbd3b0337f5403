// A record holds final values. This replays its work and messages to find what was true earlier.
import type {WorkOutcome} from '../../crew/facts.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {groupBy, uniqueBy} from '../../store/collections.ts';
import {timeOf} from '../../text/timestamp.ts';
import {phrase} from '../../text/words.ts';
import type {Row} from '../format.ts';
import {deliver} from '../shared/messages.ts';
import {closingEvents, Turns} from '../shared/turns.ts';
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

export function readWork(reading: Reading, rules: Rules): void {
	const {record, timeline} = reading;
	const derivesStalls = !record.stalls && rules.deriveRecordStalls === true;
	if (derivesStalls) timeline.startRecording(['stalls']);
	const turns = new Turns(timeline, rules, {derivesStalls, losesWork: false});
	const turningPoints = record.events.filter(
		({type}) => closingEvents.has(type) || type === 'reopened',
	);
	const eventsByWork = groupBy(turningPoints, (event) => event.work);

	const steps: Step[] = [];
	const takeMessage = (row: Row, item: RecordDelivery): void =>
		readMessage(reading, turns, row, item);
	for (const item of messagesOf(record) ?? []) {
		if (isReplayed(item))
			steps.push({at: timeOf(item.sent_at), order: Order.message, item, take: takeMessage});
	}
	const takeEvent = (row: Row, item: RecordEvent): void =>
		readOtherEvent(reading, turns, row, item);
	for (const item of record.events) {
		if (isReplayed(item) && !isUnderstood(item))
			steps.push({at: timeOf(item.at), order: Order.message, item, take: takeEvent});
	}
	const replayed = record.work.filter(isReplayed);
	for (const work of uniqueBy(replayed, ({id}) => id)) {
		for (const step of lifeOf(reading, turns, work, eventsByWork.get(work.id) ?? []))
			steps.push(step);
	}
	steps.sort((a, b) => a.at - b.at || a.order - b.order);
	for (const {at, item, take} of steps) take(reading.row(item, at), item);
}

function lifeOf(reading: Reading, turns: Turns, work: RecordWork, events: RecordEvent[]): Step[] {
	const created = timeOf(work.created_at);
	const updated = timeOf(work.updated_at) ?? reading.present;
	const steps: Step[] = [];
	const add = (time: number, order: number, take: (row: Row) => void): void => {
		steps.push({at: Math.max(time, created), order, item: work, take});
	};

	add(created, Order.open, (row) =>
		turns.open(work.id, row, {
			producer: reading.useAgent(work.producer, created),
			reviewer: reading.useAgent(work.reviewer, created),
			sprint: reading.sprintOf(work.id),
			note: {title: work.title, details: openingDetails(work), ...reading.note(work)},
		}),
	);
	const mark = (row: Row, kind: string, text: string): void => {
		const note = reading.markNote(work, text);
		reading.timeline.tables.marks.addPoint(row.at, {
			subject: {...turns.subjectOf(work.id)},
			origin: row,
			kind,
			note,
		});
	};
	for (const {at, kind, round} of work.reports ?? []) {
		add(timeOf(at), Order.change, (row) => {
			mark(
				row,
				'review',
				phrase([`got a report (${kind})`, round !== undefined && `in round ${round}`]),
			);
			if (round !== undefined) turns.change(work.id, row, {note: {round}});
		});
	}
	for (const {at, sha, subject} of work.git?.commits ?? []) {
		const text = phrase(['committed', sha?.slice(0, 7), subject && `"${subject}"`]);
		add(timeOf(at) ?? updated, Order.change, (row) => mark(row, 'commit', text));
	}
	add(updated, Order.change, (row) => {
		const details = [...openingDetails(work), ...finalDetails(work)];
		const round = work.round ?? turns.noteOf(work.id)?.round;
		turns.change(work.id, row, {note: {round, phase: work.progress?.phase, details}});
	});

	let closing: RecordEvent | undefined;
	for (const event of events.toSorted((a, b) => timeOf(a.at) - timeOf(b.at))) {
		if (closingEvents.has(event.type)) closing = event;
		if (event.type !== 'reopened' || !closing) continue;
		const outcome = closingEvents.get(closing.type) as WorkOutcome;
		if (timeOf(closing.at) < timeOf(event.at)) {
			add(timeOf(closing.at), Order.close, ({at}) => turns.close(work.id, at, outcome));
			add(timeOf(event.at), Order.open, (row) => turns.open(work.id, row, {}));
		}
		closing = undefined;
	}
	const outcome = outcomeOf(work);
	if (outcome)
		add(timeOf(closing?.at) ?? updated, Order.close, ({at}) => turns.close(work.id, at, outcome));
	return steps;
}

function readMessage(reading: Reading, turns: Turns, row: Row, message: RecordDelivery): void {
	const {provenance, pointer, original} = reading.note(message);
	deliver(reading.timeline, turns, row, {
		from: reading.agentId(message.sender),
		to: reading.agentId(message.recipient),
		byOperator: reading.operators.has(message.sender),
		toOperator: reading.operators.has(message.recipient),
		kind: unlessUnknown(message.kind),
		work: message.work,
		sprint: message.sprint ?? reading.sprintOf(message.work),
		manner:
			message.manner ?? (isDuringStall(reading, message, row.at) ? 'intervention' : undefined),
		note: {
			provenance,
			pointer,
			original,
			seenAt: timeOf(message.seen_at),
			replyAt: timeOf(message.reply_at),
		},
	});
}

function isDuringStall(
	{timeline, operators}: Reading,
	message: RecordDelivery,
	at: number,
): boolean {
	const stalled = {at, since: at, agents: new Set([message.recipient])};
	return operators.has(message.sender) && timeline.index('stalls').open(stalled).length > 0;
}

function isUnderstood({type}: RecordEvent): boolean {
	return closingEvents.has(type) || ['delivery', 'commissioned', 'reopened'].includes(type);
}

function readOtherEvent(reading: Reading, turns: Turns, row: Row, event: RecordEvent): void {
	const {at} = row;
	const sender = reading.agentId(event.from);
	if (sender) turns.progress(sender, row);
	reading.timeline.tables.marks.addPoint(at, {
		subject: reading.subject(event.from, event.work, at),
		origin: row,
		kind: 'event',
		note: reading.markNote(event, phrase([event.type, event.kind], ': ')),
	});
}
