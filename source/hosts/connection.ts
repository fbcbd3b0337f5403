// What one link to a host has brought: its version, its parts and the reading of its clock.

import type {HostFailure} from '../crew/query/host-status.ts';
import {interactiveTimeLimit} from '../processes/tmux.ts';
import {garbled, noAnswerIn, tooLarge} from './failures.ts';
import type {FarClock} from './far-clock.ts';
import type {HostSetting} from './launch.ts';
import {Link} from './link.ts';
import type {StreamRequest} from './messages.ts';
import type {HeldPart} from './mirror.ts';
import {Mirror} from './mirror.ts';

export type ConnectionListener = {
	/** The parts or the clock may have changed. */
	onBeat(): void;
	onEnd(failure: HostFailure): void;
};

export class Connection {
	readonly link: Link;
	version: string | undefined;
	/** As they stood at the last beat, and so never in the middle of a set of changes. */
	parts: ReadonlyMap<string, HeldPart> = new Map();
	readonly #setting: HostSetting;
	readonly #clock: FarClock;
	#isTiming = false;

	constructor(
		setting: HostSetting,
		isFollowed: boolean,
		clock: FarClock,
		listener: ConnectionListener,
	) {
		this.#setting = setting;
		this.#clock = clock;
		const mirror = new Mirror();
		let changesInParts = 0;
		this.link = new Link(setting, isFollowed, {
			onHello: ({version}) => {
				this.version = version;
			},
			onChange: (change, bytes) => {
				mirror.apply(change, bytes);
				if (mirror.isTooLarge) this.link.end(tooLarge);
			},
			onBeat: ({at, changes}, askedAt) => {
				if (changes !== mirror.changes) return this.link.end(garbled);
				if (changes > changesInParts) this.parts = new Map(mirror.parts);
				changesInParts = changes;
				clock.note(at, askedAt);
				if (isFollowed && askedAt === undefined) void this.#timeIfInDoubt(interactiveTimeLimit);
				listener.onBeat();
			},
			onEnd: listener.onEnd,
		});
	}

	/** Makes a request that has the host read, and waits for all that it sends. Returns whether that came. */
	async load(request: StreamRequest, timeLimit: number): Promise<boolean> {
		const deadline = performance.now() + timeLimit;
		const answer = await this.link.ask(request, timeLimit);
		if (!answer) this.link.end(noAnswerIn(timeLimit, this.#setting));
		await this.#timeIfInDoubt(Math.min(interactiveTimeLimit, deadline - performance.now()));
		return !this.link.hasEnded;
	}

	async #timeIfInDoubt(timeLimit: number): Promise<void> {
		if (this.#isTiming || !this.#clock.isInDoubt) return;
		this.#isTiming = true;
		await this.link.ask({type: 'ping'}, timeLimit);
		this.#isTiming = false;
	}
}
