// Decides when one root folder's observer looks, and keeps what it last saw. Each root has its own
// pace, so a slow daemon delays no other's news.
import type {KnownSession, Observation, Observer} from './observer.ts';

/** However often it is woken. The first look after a rest comes at once. */
const leastGap = 100;

export class RootWatch {
	readonly observer: Observer;
	sessions: readonly KnownSession[] = [];
	observation: Observation | undefined;
	/** The sessions that the observation took into account. */
	observed: ReadonlySet<string> = new Set();
	#onLook: (() => void) | undefined;
	#timer: NodeJS.Timeout | undefined;
	#due = Infinity;
	#lastLook = -Infinity;
	#isLooking = false;
	#isStopped = false;

	constructor(createObserver: (wake: () => void) => Observer) {
		this.observer = createObserver(() => this.wake());
	}

	/** Looks soon, and from then on whenever it is woken or the observer asks. */
	follow(onLook: () => void): void {
		this.#onLook = onLook;
		this.wake();
	}

	wake(): void {
		this.#lookAt(this.#lastLook + leastGap);
	}

	async look(asOf: number): Promise<void> {
		const {sessions} = this;
		this.#lastLook = asOf;
		this.observation = await this.observer.look(sessions, asOf);
		this.observed = new Set(sessions.map(({id}) => id));
		// It may have been stopped during the look, which then opened a connection again.
		if (this.#isStopped) this.observer.close?.();
	}

	stop(): void {
		this.#onLook = undefined;
		this.#isStopped = true;
		clearTimeout(this.#timer);
		this.observer.close?.();
	}

	#lookAt(due: number): void {
		if (!this.#onLook || due >= this.#due) return;
		this.#due = due;
		if (this.#isLooking) return;
		clearTimeout(this.#timer);
		this.#timer = setTimeout(() => void this.#lookNow(), Math.max(0, due - performance.now()));
	}

	async #lookNow(): Promise<void> {
		this.#due = Infinity;
		this.#isLooking = true;
		await this.look(performance.now());
		this.#isLooking = false;
		const woken = this.#due;
		this.#due = Infinity;
		this.#lookAt(Math.min(woken, this.#lastLook + (this.observation?.lookAgainIn ?? Infinity)));
		this.#onLook?.();
	}
}
