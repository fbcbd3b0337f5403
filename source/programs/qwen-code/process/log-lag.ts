// Qwen Code writes its log through a queue, so its title may change before the line that says why.
// Without that line a plan would ring as a permission, and a retry that worked as a failed turn.
import type {KnownSession} from '../../../processes/observer.ts';
import {second} from '../../../text/duration.ts';
import type {ProcessStatus} from '../../../tracking/process-report.ts';

/** The line is dated at most this long before the title changes. */
const linePrecedesBy = second;

/** An interrupt may leave no line at all. */
const longestWait = 1.5 * second;

export class LogLag {
	/** When each session's title last said that it is busy. */
	readonly #busyAt = new Map<string, number>();

	/** A session stays busy until its log has caught up with its title. */
	statusOf({id, lastSign}: KnownSession, inTitle: ProcessStatus, now = Date.now()): ProcessStatus {
		if (inTitle === 'busy') this.#busyAt.set(id, now);
		const busyAt = this.#busyAt.get(id);
		if (inTitle === 'busy' || busyAt === undefined) return inTitle;
		if (lastSign < busyAt - linePrecedesBy && now < busyAt + longestWait) return 'busy';
		this.#busyAt.delete(id);
		return inTitle;
	}
}
