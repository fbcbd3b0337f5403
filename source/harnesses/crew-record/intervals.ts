// Stalls, findings, classifier events and fan-outs, which are shown as they were recorded.

import {timeOf} from '../../text/timestamp.ts';
import type {StallOutcome} from '../../timeline/vocabulary.ts';
import type {WholeEpisode} from '../../tracking/harness/events.ts';
import {isReplayed, unlessUnknown} from './meanings.ts';
import {readNote} from './notes.ts';
import type {Reading} from './reading.ts';
import {intervalLists, type RecordInterval} from './record.ts';

export function readIntervals(reading: Reading): void {
	for (const list of intervalLists) {
		for (const interval of reading.record[list] ?? []) {
			const {agent, work, sprint, severity, classifier, reason, children} = interval;
			const start = timeOf(interval.started_at);
			const from = timeOf(interval.known_from);
			const subject = reading.subject(agent, work, from ?? start);
			const peer = list === 'findings' ? reading.useAgent(interval.peer, from ?? start) : undefined;
			const asRecorded = {severity, classifier, reason, children};
			const infersEnding = list === 'stalls' && isReplayed(interval);
			const whole = {
				type: 'episode',
				table: list,
				// An exported item names its own sprint: its work may have joined another one later.
				subject: isReplayed(interval) ? subject : {...subject, sprint, peer},
				start,
				end: timeOf(interval.ended_at),
				from,
				kind: unlessUnknown(interval.action ?? interval.kind),
				outcome: infersEnding ? stallEnding(reading, interval) : interval.outcome,
				note: {...readNote(interval.note), ...reading.note(interval), ...asRecorded},
			};
			// A record may use any word for a kind or an outcome, and it is shown as written.
			reading.harness.emit(reading.row(interval, start), whole as WholeEpisode);
		}
	}
}

/** A stall that ends because its work was dropped has not resumed. */
function stallEnding(reading: Reading, {work, ended_at: end}: RecordInterval): StallOutcome {
	return end !== undefined && reading.droppedAt(work) <= timeOf(end) ? 'ended' : 'resumed';
}
