// The parts of a record that are shown as they were recorded.
import type {Draft, Episodes} from '../../crew/episodes.ts';
import {timeOf} from '../../text/timestamp.ts';
import {tokensOf} from '../shared/tokens.ts';
import {type AnyNote, readNote} from './notes.ts';
import type {Reading} from './reading.ts';
import {intervalLists, type RecordEpisode, type RecordInterval} from './record.ts';

export function readIntervals(reading: Reading): void {
	for (const list of intervalLists) {
		for (const interval of reading.record[list] ?? []) {
			const {severity, classifier, reason, children} = interval;
			const draft = draftOf(reading, interval);
			reading.timeline.tables[list].add({
				...draft,
				kind: interval.action ?? interval.kind,
				outcome: interval.outcome ?? (list === 'stalls' ? stallEnding(reading, draft) : undefined),
				note: {...draft.note, severity, classifier, reason, children},
			});
		}
	}
}

export function readEpisodes(reading: Reading): void {
	const {timeline} = reading;
	for (const episode of reading.record.episodes ?? []) {
		const base = draftOf(reading, episode);
		const draft = {
			...base,
			// An episode names its own sprint; its work may have joined another one later.
			subject: {...base.subject, peer: reading.agentId(episode.peer), sprint: episode.sprint},
			kind: episode.kind,
			outcome: episode.outcome,
			tokens: tokensOf(episode.tokens),
			note: {...base.note, original: undefined},
		};
		const table: Episodes<AnyNote> = timeline.tables[episode.table];
		const row = episode.table === 'work' ? timeline.addWork(draft) : table.add(draft);
		if (episode.known_until) table.withdraw(row, timeOf(episode.known_until));
		if (episode.table === 'usage') timeline.startRecording(['tokens'], draft.from ?? draft.start);
		if (draft.subject.agent && (episode.table === 'usage' || episode.table === 'runs')) {
			timeline.agent(draft.subject.agent, draft.start).signs.add(draft.start);
		}
	}
}

function draftOf(reading: Reading, item: RecordInterval | RecordEpisode): Draft<AnyNote> {
	const start = timeOf(item.started_at);
	const from = timeOf(item.known_from);
	const subject = reading.subject(item.agent, item.work, from ?? start, item.sprint);
	return {
		subject: from === undefined ? subject : {...subject, sprint: item.sprint},
		origin: reading.row(item, start),
		start,
		end: timeOf(item.ended_at),
		from,
		note: {...readNote(item.note), ...reading.note(item)},
	};
}

/** A stall that ends because its work was dropped has not resumed. */
function stallEnding(reading: Reading, {subject, end}: Draft<AnyNote>): string {
	return end !== undefined && reading.droppedAt(subject.work) <= end ? 'ended' : 'resumed';
}
