// Which process holds each session's lock, and what it means when none does.
import {keepOnly} from '../../../processes/keep-only.ts';
import {type KnownSession, presumedGone} from '../../../processes/observer.ts';
import type {LockHolders} from '../../../processes/process-table.ts';
import type {ProcessInPane} from '../../../processes/running-processes.ts';
import {getOrCreate} from '../../../store/maps.ts';
import type {ProcessReport} from '../../../tracking/process-report.ts';

export const lockOf = ({id}: KnownSession): string => `${id}.lock`;

export class Holders {
	/** As of the last search for processes. */
	found: LockHolders = {pids: new Map(), isComplete: false};
	#processes: readonly ProcessInPane[] = [];
	/** When each session's lock was first found to have no holder. */
	readonly #unheldAt = new Map<string, number>();
	/** The sessions whose lock's holder has been seen, and so is not out of sight. */
	readonly #onceHeld = new Set<string>();

	update(sessions: readonly KnownSession[], processes: readonly ProcessInPane[]): void {
		this.#processes = processes;
		for (const {id} of sessions.filter((each) => this.of(each))) {
			this.#onceHeld.add(id);
			this.#unheldAt.delete(id);
		}
		const ids = new Set(sessions.map(({id}) => id));
		keepOnly(this.#onceHeld, ids);
		keepOnly(this.#unheldAt, ids);
	}

	of(session: KnownSession): ProcessInPane | undefined {
		const holder = this.found.pids.get(lockOf(session));
		return this.#processes.find(({pid}) => pid === holder);
	}

	/** A sandbox may hide a holder with no sign of that. A later line shows that there is one. */
	reportOnUnheld(session: KnownSession): ProcessReport | undefined {
		const {pids, isComplete} = this.found;
		const wouldBeSeen = isComplete || this.#onceHeld.has(session.id);
		if (!wouldBeSeen || pids.has(lockOf(session))) return undefined;
		const unheldAt = getOrCreate(this.#unheldAt, session.id, Date.now);
		return session.lastSign <= unheldAt ? presumedGone : undefined;
	}
}
