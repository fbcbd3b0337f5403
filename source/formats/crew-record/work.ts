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

type Step = {readonly at: number; readonly order: number; readonly take: () => void};

export function readWork(reading: Reading, rules: Rules): void {
	const {record, timeline} = reading;
	const derivesStalls = !record.stalls && rules.deriveRecordStalls === true;
	if (derivesStalls) timeline.startRecording(['stalls']);
	const turns = new Turns(timeline, rules, {derivesStalls, losesWork: false});
	const eventsByWork = groupBy(record.events, (event) => event.work);

	const steps = (messagesOf(record) ?? [])
		.filter(isReplayed)
		.map((message) => messageStep(reading, turns, message));
	for (const event of record.events) {
		if (isReplayed(event) && !isUnderstood(event))
			steps.push({
				at: timeOf(event.at),
				order: Order.message,
				take: () => readOtherEvent(reading, turns, event),
			});
	}
	const replayed = record.work.filter(isReplayed);
	for (const work of uniqueBy(replayed, ({id}) => id)) {
		for (const step of lifeOf(reading, turns, work, eventsByWork.get(work.id) ?? []))
			steps.push(step);
	}
	for (const step of steps.sort((a, b) => a.at - b.at || a.order - b.order)) step.take();
}

function lifeOf(reading: Reading, turns: Turns, work: RecordWork, events: RecordEvent[]): Step[] {
	const created = timeOf(work.created_at);
	const updated = timeOf(work.updated_at) ?? reading.present;
	const steps: Step[] = [];
	const add = (time: number, order: number, take: (row: Row) => void): void => {
		const at = Math.max(time, created);
		steps.push({at, order, take: () => take(reading.row(work, at))});
	};

	add(created, Order.open, (row) =>
		turns.open(work.id, row, {
			producer: reading.useAgent(work.producer, created),
			reviewer: reading.useAgent(work.reviewer, created),
			sprint: reading.sprintOf(work.id),
			note: {...reading.note(work), title: work.title, details: openingDetails(work)},
		}),
	);
	const mark = (row: Row, kind: string, text: string): void => {
		const note = {...reading.note(work), text};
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

function messageStep(reading: Reading, turns: Turns, message: RecordDelivery): Step {
	const at = timeOf(message.sent_at);
	const take = (): void => {
		const {provenance, pointer, original} = reading.note(message);
		deliver(reading.timeline, turns, reading.row(message, at), {
			from: reading.agentId(message.sender),
			to: reading.agentId(message.recipient),
			byOperator: reading.operators.has(message.sender),
			toOperator: reading.operators.has(message.recipient),
			kind: unlessUnknown(message.kind),
			work: message.work,
			sprint: message.sprint ?? reading.sprintOf(message.work),
			manner: message.manner ?? (isDuringStall(reading, message, at) ? 'intervention' : undefined),
			note: {
				provenance,
				pointer,
				original,
				seenAt: timeOf(message.seen_at),
				replyAt: timeOf(message.reply_at),
			},
		});
	};
	return {at, order: Order.message, take};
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

function readOtherEvent(reading: Reading, turns: Turns, event: RecordEvent): void {
	const at = timeOf(event.at);
	const sender = reading.agentId(event.from);
	if (sender) turns.progress(sender, reading.row(event, at));
	reading.timeline.tables.marks.addPoint(at, {
		subject: reading.subject(event.from, event.work, at),
		origin: reading.row(event, at),
		kind: 'event',
		note: {...reading.note(event), text: phrase([event.type, event.kind], ': ')},
	});
}
