// Tells that the machine has slept: a timer fires far later, by the wall clock, than it was set for.
import type {Interval} from '../store/intervals.ts';
import {minute, second} from '../text/duration.ts';

const shortestSleep = minute;
/** The timer and the signal both come at once when a stopped process goes on, in either order. */
export const signalComesWithin = 2 * second;

type Listeners = {
	onSleep(sleep: Interval): void;
	/** What was just taken for a sleep was a time for which crew-top had been stopped. */
	onStop(gap: Interval): void;
};

export class SleepWatch {
	readonly #listeners: Listeners;
	#checkedAt = Date.now();
	#processorUse = process.cpuUsage();
	#latest: Interval | undefined;

	constructor(listeners: Listeners) {
		this.#listeners = listeners;
		setInterval(() => this.check(), second).unref();
		process.on('SIGCONT', () => {
			this.check();
			const latest = this.#latest;
			if (latest && Date.now() - latest.end < signalComesWithin) listeners.onStop(latest);
		});
	}

	/** After a sleep, something else may run before the timer. It must call this first. */
	check(): void {
		const [start, end] = [this.#checkedAt, Date.now()];
		const {user, system} = process.cpuUsage(this.#processorUse);
		this.#checkedAt = end;
		this.#processorUse = process.cpuUsage();
		// A long computation holds a timer up too.
		if (end - start - (user + system) / 1000 < shortestSleep) return;
		this.#latest = {start, end};
		this.#listeners.onSleep(this.#latest);
	}
}
