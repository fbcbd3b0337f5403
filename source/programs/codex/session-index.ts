// session_index.jsonl holds the names of sessions. The last line for an id wins.
import validator from '../../../schemas/codex.schema.json?validator';
import type {LogKind} from '../../parsing/format.ts';
import {accept} from '../../parsing/validation.ts';
import {noDigest} from '../../store/digest.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {TrackingEvent} from '../../tracking/events.ts';

type Entry = {readonly id: string; readonly thread_name: string; readonly updated_at: string};

const validEntry = validator<Entry>('indexEntry');

export const sessionIndex: LogKind<TrackingEvent> = {
	shape: 'lines',
	recognises: (line) => typeof line.id === 'string' && typeof line.thread_name === 'string',
	open(sink) {
		const times = new Map<string, number>();
		return (entry) => {
			if (!accept(validEntry, entry, sink)) return;
			const {id} = entry;
			const name = entry.thread_name.trim();
			const at = Math.max(timeOf(entry.updated_at), times.get(id) ?? 0);
			times.set(id, at);
			if (!name) return;
			const {file, line} = sink;
			const thread = {program: 'codex', session: id};
			sink.add({
				at,
				file,
				line,
				thread,
				id: noDigest,
				action: {type: 'name', name, isGenerated: false},
			});
		};
	},
};
