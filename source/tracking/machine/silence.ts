import type {Timeline} from '../../timeline/timeline.ts';
import type {Subject} from '../../timeline/vocabulary.ts';
import {givenUpAfter} from '../../timeline/vocabulary.ts';
import type {Row} from '../events.ts';

/** A run that was given up at `lostAt` is heard from again in `row`. Its silence was no work. */
export function recordSilence(
	timeline: Timeline,
	subject: Subject,
	lostAt: number,
	row: Row,
): void {
	const [start, end] = [lostAt - givenUpAfter, row.at];
	timeline.tables.pauses.add({subject, origin: row, kind: 'silence', start, end, from: end});
}
