import {createJournal} from '../parsing/event-journal.ts';
import {type Format, readSessions} from '../parsing/format.ts';
import type {Program} from '../parsing/program.ts';
import type {CreateObserver} from '../processes/observer.ts';
import type {Dialect} from '../telemetry/dialect.ts';
import type {TrackingEvent} from '../tracking/events.ts';

/** All that is known of one coding agent. */
type Declaration = Pick<Format<TrackingEvent>, 'name' | 'kinds' | 'companions'> & {
	/** Where its files are, and how a session is resumed. */
	readonly program: Program;
	/** How its running processes are found and asked. */
	readonly createObserver: CreateObserver;
	/** How it words its OpenTelemetry, if crew-top reads that. */
	readonly dialect?: Dialect;
};

export type ProgramFormat = Format<TrackingEvent> & Declaration;

/** Every program's rows are tracking events, so all are kept and read in the same way. */
export function defineProgram(declaration: Declaration): ProgramFormat {
	return {
		...declaration,
		group: 'sessions',
		createRowStore: createJournal,
		createReader: readSessions,
	};
}
