// What is valid in a record but probably not meant.

import type {LogRow, Sink} from '../../parsing/format.ts';
import {addTo} from '../../store/maps.ts';
import {sum} from '../../store/numbers.ts';
import {timeOf} from '../../text/timestamp.ts';
import {pointerOf} from '../../timeline/document-place.ts';
import {isNudge, messagesOf, operatorsOf} from './meanings.ts';
import {type CrewRecord, intervalLists, unassigned} from './record.ts';

type Warner = Pick<Sink<LogRow>, 'warn'>;

export function warnOfDoubts(record: CrewRecord, sink: Warner): void {
	warnOfReferences(record, sink);
	warnOfNudgeSummary(record, sink);
}

function warnOfReferences(record: CrewRecord, sink: Warner): void {
	const referrer = (list: string, items: readonly {id: string}[], ...others: string[]) => {
		const ids = new Set(others);
		for (const item of items) {
			if (ids.has(item.id) && list === 'agents')
				sink.warn(`id "${item.id}" is used twice`, pointerOf(item));
			ids.add(item.id);
		}
		return (item: object, field: string, id: string | undefined): void => {
			if (id && !ids.has(id)) sink.warn(`${field} "${id}" is not in "${list}"`, pointerOf(item));
		};
	};
	const agent = referrer('agents', record.agents, unassigned);
	const work = referrer('work', record.work);

	for (const item of record.work) {
		agent(item, 'producer', item.producer);
		agent(item, 'reviewer', item.reviewer);
	}
	for (const sprint of record.sprints ?? []) {
		for (const member of sprint.members ?? []) work(sprint, 'member', member);
	}
	// A message's `work` may name a thread, so only its parties are checked.
	for (const message of messagesOf(record) ?? []) {
		agent(message, 'sender', message.sender);
		agent(message, 'recipient', message.recipient);
	}
	for (const event of record.events) if (event.type !== 'delivery') work(event, 'work', event.work);
	for (const sample of record.models ?? []) agent(sample, 'agent', sample.agent);
	for (const interval of intervalLists.flatMap((list) => record[list] ?? [])) {
		agent(interval, 'agent', interval.agent);
		work(interval, 'work', interval.work);
		if ((timeOf(interval.ended_at) ?? Infinity) < timeOf(interval.started_at)) {
			sink.warn('it ends before it starts', pointerOf(interval));
		}
	}
}

function warnOfNudgeSummary(record: CrewRecord, sink: Warner): void {
	const messages = messagesOf(record);
	if (!record.nudges || !messages) return;
	const operators = operatorsOf(record);
	const listed = new Map<string, number>();
	for (const message of messages) if (isNudge(message, operators)) addTo(listed, message.recipient);
	const compare = (pointer: string, claimed: number, found: number): void => {
		if (claimed !== found)
			sink.warn(`the summary says ${claimed}, but the messages hold ${found}`, pointer);
	};
	const {total, by_recipient: byRecipient} = record.nudges;
	if (total !== undefined) compare('nudges.total', total, sum(listed.values()));
	if (!byRecipient) return;
	const claimed = new Map(Object.entries(byRecipient));
	listed.delete(unassigned);
	for (const id of new Set([...claimed.keys(), ...listed.keys()])) {
		compare(`nudges.by_recipient.${id}`, claimed.get(id) ?? 0, listed.get(id) ?? 0);
	}
}
