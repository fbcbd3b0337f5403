// What a record's fields mean, where that takes more than reading one.

import {copyPlace} from '../../timeline/document-place.ts';
import type {WorkOutcome} from '../../timeline/vocabulary.ts';
import {commission} from '../../timeline/vocabulary.ts';
import {
	type CrewRecord,
	type RecordDelivery,
	type RecordEvent,
	type RecordWork,
	type Some,
	unassigned,
	unknown,
} from './record.ts';

/** Whether what was true earlier has to be worked out. crew-top's own items say it themselves. */
export function isReplayed(item: Some<{known_from: string}>): boolean {
	return item.known_from === undefined;
}

export function outcomeOf({work_state: state}: RecordWork): WorkOutcome | undefined {
	return state === 'completed' || state === 'cancelled' || state === 'lost' ? state : undefined;
}

export const unlessUnknown = (word: string | undefined): string | undefined =>
	word === unknown ? undefined : word;

const messagesInEvents = new WeakMap<readonly RecordEvent[], RecordDelivery[]>();

/** The record's messages: its deliveries, else its delivery events, never both. */
export function messagesOf({
	deliveries,
	events,
}: CrewRecord): readonly RecordDelivery[] | undefined {
	if (deliveries) return deliveries;
	const messages =
		messagesInEvents.get(events) ?? events.filter(({type}) => type === 'delivery').map(asMessage);
	messagesInEvents.set(events, messages);
	return messages.length > 0 ? messages : undefined;
}

// Field by field: a copy made by spreading takes several times the memory.
function asMessage(event: RecordEvent): RecordDelivery {
	const message = {
		sent_at: event.at,
		sender: event.from || unassigned,
		recipient: event.to || unassigned,
		kind: event.kind ?? unknown,
		work: event.work,
		sequence: event.sequence,
		size: event.size,
		reply_at: event.reply_at,
		source: event.source,
		synthetic: event.synthetic,
		retimed_from: event.retimed_from,
	};
	copyPlace(event, message);
	return message;
}

export function operatorsOf({nudges, agents}: CrewRecord): Set<string> {
	if (nudges?.operator) return new Set([nudges.operator]);
	return new Set(agents.filter(({family}) => family === 'human').map(({id}) => id));
}

export function isNudge(message: RecordDelivery, operators: ReadonlySet<string>): boolean {
	const {sender, recipient, kind} = message;
	return operators.has(sender) && !operators.has(recipient) && kind !== commission;
}

export function isSynthetic({synthetic, source = ''}: CrewRecord): boolean {
	return synthetic ?? /^synthetic\b/i.test(source);
}
