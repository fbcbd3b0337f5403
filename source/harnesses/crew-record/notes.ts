// A note travels in a record under the record's own style of names.

import {timeOf, toTimestamp} from '../../text/timestamp.ts';
import type {Notes, Provenance} from '../../timeline/vocabulary.ts';
import type {Provenanced, RecordNote} from './record.ts';

export type AnyNote = Notes['work'] &
	Notes['stalls'] &
	Notes['findings'] &
	Notes['cyber'] &
	Notes['fanouts'] &
	Notes['deliveries'] &
	Omit<Notes['waits'], 'reason'> &
	Notes['limits'] &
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
	const {quiet_since, limit_ms, length_unknown, turn_ms, seen_at, reply_at, ...others} = note;
	const {inferred, resets_at, shared_with, asked_at, limit_name, slept_ms, ...sameNames} = others;
	return {
		...sameNames,
		quietSince: timeOf(quiet_since),
		slept: slept_ms,
		limit: limit_ms,
		lengthUnknown: length_unknown,
		isInferred: inferred,
		resetsAt: timeOf(resets_at),
		sharedWith: shared_with,
		turnLength: turn_ms,
		limitName: limit_name,
		askedAt: timeOf(asked_at),
		seenAt: timeOf(seen_at),
		replyAt: timeOf(reply_at),
	};
}

/** Leaves out what had not happened by `present`. */
export function writeNote(note: AnyNote, present: number): RecordNote | undefined {
	const reached = (time: number | undefined): string | undefined =>
		time !== undefined && time <= present ? toTimestamp(time) : undefined;
	const written: RecordNote = {
		title: note.title,
		round: note.round,
		turn: note.turn,
		phase: note.phase,
		severity: note.severity,
		evidence: note.evidence,
		reason: note.reason,
		inferred: note.isInferred,
		detail: note.detail,
		// It lies in the future, but was announced when the wait began.
		resets_at: note.resetsAt === undefined ? undefined : toTimestamp(note.resetsAt),
		shared_with: note.sharedWith,
		classifier: note.classifier,
		children: note.children,
		text: note.text,
		awaited: note.awaited,
		quiet_since: reached(note.quietSince),
		slept_ms: note.slept,
		limit_ms: note.limit,
		length_unknown: note.lengthUnknown,
		turn_ms: note.turnLength,
		asked_at: reached(note.askedAt),
		tool: note.tool,
		program: note.program,
		root: note.root,
		percent: note.percent,
		limit_name: note.limitName,
		seen_at: reached(note.seenAt),
		reply_at: reached(note.replyAt),
		details: note.details?.length ? note.details : undefined,
	};
	return Object.values(written).some((value) => value !== undefined) ? written : undefined;
}
