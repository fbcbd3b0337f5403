// Tells that the machine has slept: a timer fires far later, by the wall clock, than it was set for.
import {minute, second} from '../text/duration.ts';

const shortestSleep = minute;
/** The timer and the signal both come at once when a stopped process goes on, in either order. */
export const signalComesWithin = 2 * second;

export class SleepWatch {
	readonly #onChange: (sleep: Interval, isSleep: boolean) => void;
	#checkedAt = Date.now();
	#processorUse = process.cpuUsage();
	#latest: Interval | undefined;

	/** `onChange` hears of a sleep at once, and again if it turns out to have been none. */
	constructor(onChange: (sleep: Interval, isSleep: boolean) => void) {
		this.#onChange = onChange;
		setInterval(() => this.check(), second).unref();
		process.on('SIGCONT', () => {
			this.check();
			const latest = this.#latest;
			if (latest && Date.now() - latest.end < signalComesWithin) onChange(latest, false);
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
		this.#onChange(this.#latest, true);
	}
}

type Interval = {readonly start: number; readonly end: number};
