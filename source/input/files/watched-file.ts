import type fs from 'node:fs';
import type {Scope} from '../../parsing/discovery.ts';
import type {HowFound} from '../finding/discovery.ts';
import type {Source} from '../rows/source.ts';

/** A path that is read, and what is known of the file now behind it. */
export class WatchedFile {
	readonly path: string;
	/** The path as it is shown. */
	readonly name: string;
	readonly project: string;
	readonly howFound: HowFound;
	stats: fs.Stats | undefined;
	/** The version last read. */
	version: string | undefined;
	readonly watchedSince = Date.now();
	/** Set where only some of the file's sessions are wanted. */
	scope: Scope | undefined;
	/** The coding agent's folder in which a search found it. A file that was named has none. */
	root: string | undefined;
	/** The last good version of a file that gets replaced, or what was read from a database. */
	current: Source | undefined;
	/** A version that could not be used. */
	refused: Source | undefined;
	/** Why the path cannot be opened. */
	trouble: string | undefined;
	isMissing = false;
	/** Only its first reading may come from the cache. */
	wasRead = false;
	/** A hard link to a log that is reported under its other name. */
	isAlias = false;

	constructor(path: string, name: string, project: string, howFound: HowFound) {
		this.path = path;
		this.name = name;
		this.project = project;
		this.howFound = howFound;
	}

	/** Takes a new version of a replaced file. A half-written one leaves the last good one. */
	offer(source: Source, hasHalfLine: boolean, isSettled: boolean): 'taken' | 'refused' | 'later' {
		const {current} = this;
		this.refused = source.failure ? source : undefined;
		if (source.failure) return 'refused';
		if (current?.kind && source.rows < current.rows) {
			if (hasHalfLine || (!source.kind && current.kind.shape === 'document')) return 'refused';
			// A log that is rewritten in place is empty for a moment.
			if (!source.kind && !isSettled) return 'later';
		}
		this.current = source;
		return 'taken';
	}
}
