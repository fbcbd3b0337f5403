// What crew-top remembers of sessions, after their transcripts are gone. It is the user's data: see
// docs/history.md.

import validator from '../../schemas/history.schema.json?validator';
import {explain} from '../parsing/validation.ts';
import {lazy} from '../store/memoized.ts';
import {describeWriteFailure, whyUnwritable} from '../system/stat.ts';
import {codeOf, UserError} from '../text/user-error.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import type {Label} from './file-names.ts';
import {HistoryFolder} from './history-folder.ts';
import type {MachineFacts} from './machine-record.ts';
import {MachineRecord} from './machine-record.ts';
import {partsFit} from './packed-timeline.ts';
import type {SessionFile} from './session-records.ts';
import {SessionRecords} from './session-records.ts';

export type HistorySettings = {
	readonly folder: string;
	/** For how long a session is kept after its last line. */
	readonly keepFor: number;
};

type HistoryFile = SessionFile & Partial<MachineFacts>;

const validate = validator<HistoryFile>();

function whyInvalid(file: unknown, {stamp, hasStretches}: Label): string | undefined {
	if (!validate(file)) return explain(validate, file);
	const {session, timeline, stretches} = file;
	const lacksPart = (stamp && !(session && timeline)) || (hasStretches && !(session && stretches));
	if (lacksPart) return 'it lacks what its name promises';
	return timeline && !partsFit(timeline) ? 'its columns do not fit together' : undefined;
}

export class HistoryStore {
	readonly files: HistoryFolder<HistoryFile>;
	readonly sessions: SessionRecords;
	readonly machine: MachineRecord;
	/** Why the last write failed, if it did. */
	trouble: string | undefined;
	readonly keepFor: number;
	readonly #whyUnwritable = lazy(() => whyUnwritable(this.files.path));

	/** Sessions that ended before `since` are listed only when they are asked for. */
	constructor({folder, keepFor}: HistorySettings, since = startOfTime) {
		this.files = new HistoryFolder(folder, whyInvalid, {start: Date.now() - keepFor, end: since});
		this.sessions = new SessionRecords(this.files);
		this.machine = new MachineRecord(this.files);
		this.keepFor = keepFor;
		this.files.list();
	}

	/** What ended before this is not kept. */
	get keptFrom(): number {
		return Date.now() - this.keepFor;
	}

	/** Lists the files again, and forgets a failure that may have passed, such as a full disk. */
	refresh(): void {
		this.files.list();
		this.trouble = this.#whyUnwritable();
	}

	/** Checks the folder once, and sets `trouble` if it cannot be written. */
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
			this.trouble = describeWriteFailure(this.files.path, error);
			return false;
		}
	}

	/** Removes what is too old to keep. */
	tidy(): void {
		const {unread} = this.files;
		const before = new Set(unread.keys());
		this.sessions.tidy(this.keptFrom);
		this.files.removeOldDrafts();
		// Damage that only tidying has found affects no answer, so it is not reported.
		for (const file of unread.keys()) if (!before.has(file)) unread.delete(file);
	}
}
