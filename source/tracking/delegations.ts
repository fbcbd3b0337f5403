// DinoStack runs inside Claude Code, so its log and a transcript may tell of the same sub-agent
// run. The run is then listed once, under DinoStack's role and task, with the transcript's signs of
// life and tokens. Such a harness is the run's *host*. This file is where the two readers meet.

import {getOrCreate} from '../store/collections.ts';
import type {Digest} from '../store/digest.ts';
import type {Timeline} from '../timeline/timeline.ts';
import type {RunOutcome, Subject} from '../timeline/vocabulary.ts';

/** An agent or a run, in the timeline that lists it. */
export type ListedAgent = {readonly timeline: Timeline; subject(): Subject};

export type Host = ListedAgent & {
	isRunning(at: number): boolean;
	/** From then on the host derives no stall and counts no token for the run. */
	follow(at: number): void;
	/** Decides at `at` when and how the run ends, if no other row comes. */
	setEnd(at: number, end: number, outcome: RunOutcome): void;
};

/** What a transcript knows of a sub-agent run. */
export type Delegate = {
	readonly session: string;
	readonly call: Digest;
	readonly agent: Digest;
	readonly role: string | undefined;
	readonly start: number;
	/** The sub-agent's own steps are being read, so the host is to `follow` at once. */
	readonly isFollowed: boolean;
};

type HostFinder = (delegate: Delegate, at: number) => Host | undefined;

export class Delegations {
	readonly #harnesses: HostFinder[] = [];
	readonly #listeners = new Map<string, ((at: number) => void)[]>();
	readonly #sessions = new Map<string, ListedAgent>();

	addHarness(harness: HostFinder): void {
		this.#harnesses.push(harness);
	}

	/** Finds the run's host. */
	claim(delegate: Delegate, at: number): Host | undefined {
		for (const harness of this.#harnesses) {
			const host = harness(delegate, at);
			if (host) return host;
		}
		return undefined;
	}

	/** Declares that a transcript tells of the session, its own agent and all its tokens. */
	cover(session: string, listing: ListedAgent): void {
		this.#sessions.set(session, listing);
	}

	coverOf(session: string | undefined): ListedAgent | undefined {
		return session === undefined ? undefined : this.#sessions.get(session);
	}

	/** Calls back whenever a harness learns more of a session's runs. */
	listen(session: string, listener: (at: number) => void): void {
		getOrCreate(this.#listeners, session, () => []).push(listener);
	}

	announce(session: string, at: number): void {
		for (const listener of this.#listeners.get(session) ?? []) listener(at);
	}
}
