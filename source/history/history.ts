// What crew-top remembers of sessions, after their transcripts are gone. It is the user's data: see
// docs/history.md.

import {explain} from '../parsing/validation.ts';
import {lazy} from '../store/memoized.ts';
import {whyUnwritable} from '../system/stat.ts';
import {causeOf, codeOf, UserError} from '../text/user-error.ts';
import type {Label} from './history-folder.ts';
import {HistoryFolder} from './history-folder.ts';
import type {MachineFacts} from './machine-record.ts';
import {MachineRecord} from './machine-record.ts';
import type {SessionFile} from './session-records.ts';
import {SessionRecords} from './session-records.ts';
import {partsFit} from './stored-timeline.ts';

export type HistorySettings = {
	readonly folder: string;
	/** For how long a session is kept after its last line. */
	readonly keepFor: number;
};

import validator from '../../schemas/history.schema.json?validator';

type HistoryFile = SessionFile & Partial<MachineFacts>;

const validate = validator<HistoryFile>();

function whyInvalid(file: unknown, {stamp, hasStretches}: Label): string | undefined {
	if (!validate(file)) return explain(validate, file);
	const {session, timeline, stretches} = file;
	const lacksPart = (stamp && !(session && timeline)) || (hasStretches && !(session && stretches));
	if (lacksPart) return 'it lacks what its name promises';
	return timeline && !partsFit(timeline) ? 'its columns do not fit together' : undefined;
}

export class History {
	readonly folder: HistoryFolder<HistoryFile>;
	readonly sessions: SessionRecords;
	readonly machine: MachineRecord;
	/** Why the last write failed, if it did. */
	trouble: string | undefined;
	readonly keepFor: number;
	readonly #whyUnwritable = lazy(() => whyUnwritable(this.folder.path));

	constructor({folder, keepFor}: HistorySettings) {
		this.folder = new HistoryFolder(folder, whyInvalid);
		this.sessions = new SessionRecords(this.folder);
		this.machine = new MachineRecord(this.folder);
		this.keepFor = keepFor;
		this.folder.list();
	}

	/** What ended before this is not kept. */
	get keptFrom(): number {
		return Date.now() - this.keepFor;
	}

	/** Sets `trouble` if it is not. It looks only once. */
	isWritable(): boolean {
		this.trouble ??= this.#whyUnwritable();
		return !this.#whyUnwritable();
	}

	/** Runs a write, and returns whether it succeeded. A failure only sets `trouble`. */
	attempt(write: () => void): boolean {
		try {
			write();
			return true;
		} catch (error) {
			if (!codeOf(error) && !(error instanceof UserError)) throw error;
			// On a read-only file system, Node's mkdir blames a missing folder.
			const {path} = this.folder;
			this.trouble = whyUnwritable(path) ?? `${path}: ${causeOf(error)}`;
			return false;
		}
	}

	/** Removes what is too old to keep. */
	tidy(): void {
		const {unread} = this.folder;
		const before = new Set(unread.keys());
		this.sessions.tidy(this.keptFrom);
		this.folder.removeOldDrafts();
		// No answer lacks a file that only this has tried to read.
		for (const file of unread.keys()) if (!before.has(file)) unread.delete(file);
	}
}
