// What crew-top exported needs no replaying: each version of each episode is written out.

import {tokensOf} from '../../parsing/tokens.ts';
import {type Cost, exactCost, roundDollars} from '../../pricing/cost.ts';
import {timeOf} from '../../text/timestamp.ts';
import {pointerOf} from '../../timeline/document-place.ts';
import type {TableName} from '../../timeline/vocabulary.ts';
import type {WholeEpisode} from '../../tracking/harness/events.ts';
import {isNudge, isReplayed, messagesOf, outcomeOf, unlessUnknown} from './meanings.ts';
import {readNote} from './notes.ts';
import type {Reading} from './reading.ts';
import type {RecordDelivery, RecordEpisode, RecordWork} from './record.ts';
import {readWaitReason} from './wait-reasons.ts';

export function readExported(reading: Reading): void {
	const {record} = reading;
	for (const episode of record.episodes ?? []) add(reading, episode, episode);
	for (const work of record.work) {
		if (!isReplayed(work)) add(reading, work, workAsEpisode(reading, work));
	}
	for (const message of messagesOf(record) ?? []) {
		if (!isReplayed(message)) add(reading, message, messageAsEpisode(reading, message));
	}
}

type Item = RecordEpisode | RecordWork | RecordDelivery;

function add(reading: Reading, item: Item, episode: RecordEpisode): void {
	const start = timeOf(episode.started_at);
	const from = timeOf(item.known_from) ?? start;
	// Tokens may be spent by something that is no agent, such as a warm-up.
	const agent = episode.table === 'usage' ? episode.agent : reading.useAgent(episode.agent, from);
	const whole = {
		type: 'episode',
		table: episode.table,
		subject: {
			agent,
			peer: reading.useAgent(episode.peer, from),
			work: episode.work,
			sprint: item.sprint,
		},
		start,
		end: timeOf(episode.ended_at),
		from,
		until: timeOf(episode.known_until),
		kind: episode.kind,
		outcome: episode.outcome,
		tokens: tokensOf(episode.tokens),
		cost: recordedCost(episode),
		note: {
			...readNote(episode.note),
			...(episode.table === 'waits' && readWaitReason(episode.kind, episode.note?.reason)),
			...reading.note(item),
			...(item === episode && {original: undefined, pointer: pointerOf(item)}),
		},
	};
	// The export wrote each table's own kinds, outcomes and notes.
	reading.harness.emit(reading.row(item, start), whole as WholeEpisode);
}

function recordedCost({
	cost_usd: usd,
	cost_is_lower_bound: isLowerBound = false,
}: RecordEpisode): Cost | undefined {
	return usd === undefined ? undefined : {...exactCost(roundDollars(usd)), isLowerBound};
}

function workAsEpisode({record}: Reading, work: RecordWork): RecordEpisode {
	const outcome = outcomeOf(work);
	return {
		table: 'work',
		agent: work.producer,
		peer: work.reviewer,
		work: work.id,
		started_at: work.created_at,
		ended_at: outcome && (work.ended_at ?? work.updated_at ?? record.now ?? record.generated_at),
		outcome,
		note: {...work.note, title: work.title, round: work.round},
	};
}

function messageAsEpisode({operators}: Reading, message: RecordDelivery): RecordEpisode {
	const table: TableName = isNudge(message, operators) ? 'nudges' : 'deliveries';
	return {
		table,
		agent: table === 'nudges' ? message.recipient : message.sender,
		peer: table === 'nudges' ? undefined : message.recipient,
		work: message.work,
		kind: unlessUnknown(message.kind),
		started_at: message.sent_at,
		ended_at: message.sent_at,
		outcome: message.manner,
		note: {...message.note, seen_at: message.seen_at, reply_at: message.reply_at},
	};
}
