// All the hosts that a command takes.

import type {Rules} from '../sentinel/rules.ts';
import {minute, second} from '../text/duration.ts';
import type {HostView} from './host.ts';
import {Host} from './host.ts';
import type {HostSetting} from './launch.ts';
import type {WatchRequest} from './messages.ts';
import {windowInRequest} from './messages.ts';
import {hasOutage} from './outages.ts';

/** What is asked of each host. */
export type HostRequest = Omit<WatchRequest, 'type' | 'window' | 'rules'>;

/**
 * How long after its start a command stops waiting for a host. `status` has three seconds in all. A jump
 * to the wrong agent is worse than a slow one.
 */
const deadlines = {status: 2.3 * second, jump: 5 * second};

export type Hurry = keyof typeof deadlines;

/** A host counts the window back from when the request arrives, so it is asked for a little more. */
const windowMargin = minute;

export class Hosts {
	onChange = (): void => {};
	readonly #all: readonly Host[];

	constructor(settings: readonly HostSetting[], request: HostRequest, rules: Rules, since: number) {
		this.#all = settings.map((setting) => {
			const window = windowInRequest(Math.max(0, Date.now() - since) + windowMargin);
			const watch: WatchRequest = {
				type: 'watch',
				...request,
				window,
				rules: rulesFor(setting, rules),
			};
			return new Host(setting, watch, () => this.onChange());
		});
	}

	get views(): HostView[] {
		return this.#all.map(({view}) => view);
	}

	named(name: string | undefined): Host | undefined {
		return this.#all.find(({setting}) => setting.name === name);
	}

	/** Ends when each has answered or failed. */
	async open(hurry?: Hurry): Promise<void> {
		await Promise.all(this.#all.map((host) => host.open(hurry && timeLimitOf(host, hurry))));
	}

	async applyRules(rules: Rules): Promise<void> {
		await Promise.all(this.#all.map((host) => host.readAgain(rulesFor(host.setting, rules))));
	}

	async reachBack(since: number): Promise<void> {
		await Promise.all(this.#all.map((host) => host.cover(Date.now() - since)));
	}

	/** To be called before the crew is used, so that what a host sent before a sleep is not taken for news. */
	checkForSilence(): void {
		for (const host of this.#all) host.checkForSilence();
	}
}

function timeLimitOf({setting}: Host, hurry: Hurry): number {
	// A host that was unreachable last time must not slow every jump down.
	const deadline = deadlines[hasOutage(setting.name) ? 'status' : hurry];
	// On a loaded machine the start alone may take that long, and the host still gets its chance.
	return Math.max(second, deadline - performance.now());
}

/** A host does not know what it is called here, so a stall limit for that name becomes its usual one. */
function rulesFor({name}: HostSetting, rules: Rules): WatchRequest['rules'] {
	const {stallAfter, stallAfterByAgent, findings, withoutTitles} = rules;
	return {
		stallAfter: stallAfterByAgent?.get(name) ?? stallAfter,
		stallAfterByAgent: Object.fromEntries(stallAfterByAgent ?? []),
		findings,
		withoutTitles,
	};
}
