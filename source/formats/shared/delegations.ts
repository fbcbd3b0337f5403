// A harness's log and a transcript may tell of the same sub-agent run. The harness then *hosts*
// the run, under its own role and task, and the transcript supplies the signs of life.
import type {Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {obtain} from '../../store/collections.ts';
import type {Digest} from '../../store/digest.ts';

export type Host = {
	readonly timeline: Timeline;
	subject(): Subject;
	isRunning(at: number): boolean;
	progress(at: number): void;
	finish(at: number): void;
};

/** What a transcript knows of a sub-agent run. */
export type Delegate = {
	readonly session: string;
	readonly call: Digest;
	readonly agent: Digest;
	readonly role: string | undefined;
	readonly start: number;
};

type Harness = (delegate: Delegate, at: number) => Host | undefined;

export class Delegations {
	readonly #harnesses: Harness[] = [];
	readonly #listeners = new Map<string, ((at: number) => void)[]>();

	addHarness(harness: Harness): void {
		this.#harnesses.push(harness);
	}

	/** Finds the run's host. From then on the host derives no stall and counts no token for it. */
	claim(delegate: Delegate, at: number): Host | undefined {
		for (const harness of this.#harnesses) {
			const host = harness(delegate, at);
			if (host) return host;
		}
		return undefined;
	}

	/** Calls back whenever a harness learns more of a session's runs. */
	listen(session: string, listener: (at: number) => void): void {
		obtain(this.#listeners, session, () => []).push(listener);
	}

	announce(session: string, at: number): void {
		for (const listener of this.#listeners.get(session) ?? []) listener(at);
	}
}
