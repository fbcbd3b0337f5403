// A note travels in a record under the record's own style of names.
import type {Notes, Provenance} from '../../crew/facts.ts';
import {timeOf, toTimestamp} from '../../text/timestamp.ts';
import type {Provenanced, RecordNote} from './record.ts';

export type AnyNote = Notes['work'] &
	Notes['stalls'] &
	Notes['findings'] &
	Notes['waits'] &
	Notes['marks'];

export function provenanceOf({
	source,
	synthetic,
	retimed_from,
}: Provenanced): Provenance | undefined {
	if (synthetic || retimed_from || /^synthetic/i.test(source ?? '')) return 'synthetic';
	return /^derived/i.test(source ?? '') ? 'derived' : undefined;
}

export function readNote(note: RecordNote | undefined): AnyNote {
	if (!note) return {};
	const {quiet_since, limit_ms, length_unknown, turn_ms, ...sameNames} = note;
	return {
		...sameNames,
		quietSince: timeOf(quiet_since),
		limit: limit_ms,
		lengthUnknown: length_unknown,
		turnLength: turn_ms,
	};
}

export function writeNote(note: AnyNote): RecordNote | undefined {
	const {evidence, title, round, turn, phase, awaited, severity, reason, text, details} = note;
	const written = {
		...{evidence, title, round, turn, phase, awaited, severity, reason, text},
		details: details?.length ? details : undefined,
		quiet_since: note.quietSince === undefined ? undefined : toTimestamp(note.quietSince),
		limit_ms: note.limit,
		length_unknown: note.lengthUnknown,
		turn_ms: note.turnLength,
	};
	return Object.values(written).some((value) => value !== undefined) ? written : undefined;
}
