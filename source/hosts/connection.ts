// What the messages of one channel add up to: the version there, the parts and the reading of the clock.

import type {HostFailure} from '../crew/query/host-status.ts';
import {interactiveTimeLimit} from '../processes/tmux.ts';
import {Channel} from './channel.ts';
import {garbled, noAnswerIn, tooLarge} from './failures.ts';
import type {FarClock} from './far-clock.ts';
import type {HostSetting} from './launch.ts';
import type {StreamRequest} from './messages.ts';
import type {HeldPart} from './mirror.ts';
import {Mirror} from './mirror.ts';

export type ConnectionListener = {
	/** The parts or the clock may have changed. */
	onBeat(): void;
	onEnd(failure: HostFailure): void;
};

export class Connection {
	readonly channel: Channel;
	version: string | undefined;
	/** As they stood at the last beat, and so never in the middle of a set of changes. */
	parts: ReadonlyMap<string, HeldPart> = new Map();
	readonly #setting: HostSetting;
	readonly #clock: FarClock;
	#isPinging = false;

	constructor(
		setting: HostSetting,
		isFollowed: boolean,
		clock: FarClock,
		listener: ConnectionListener,
	) {
		this.#setting = setting;
		this.#clock = clock;
		const mirror = new Mirror();
		let changesAtLastBeat = 0;
		this.channel = new Channel(setting, isFollowed, {
			onHello: ({version}) => {
				this.version = version;
			},
			onChange: (change, bytes) => {
				mirror.apply(change, bytes);
				if (mirror.isTooLarge) this.channel.end(tooLarge);
			},
			onBeat: ({at, changes}, askedAt) => {
				if (changes !== mirror.changes) return this.channel.end(garbled);
				if (changes > changesAtLastBeat) this.parts = new Map(mirror.parts);
				changesAtLastBeat = changes;
				clock.note(at, askedAt);
				const isUnasked = askedAt === undefined;
				if (isFollowed && isUnasked) void this.#measureClockIfInDoubt(interactiveTimeLimit);
				// With a wrong offset a new need would pass for an old one, so the parts wait for the measurement.
				if (!(isUnasked && clock.hasJumped)) listener.onBeat();
			},
			onEnd: listener.onEnd,
		});
	}

	/** Makes a request that has the host read, and waits for all that it sends. Returns whether that came. */
	async load(request: StreamRequest, timeLimit: number): Promise<boolean> {
		const deadline = performance.now() + timeLimit;
		const answer = await this.channel.ask(request, timeLimit);
		if (!answer) this.channel.end(noAnswerIn(timeLimit, this.#setting));
		await this.#measureClockIfInDoubt(Math.min(interactiveTimeLimit, deadline - performance.now()));
		return !this.channel.hasEnded;
	}

	async #measureClockIfInDoubt(timeLimit: number): Promise<void> {
		if (this.#isPinging || !this.#clock.isInDoubt) return;
		this.#isPinging = true;
		await this.channel.ask({type: 'ping'}, timeLimit);
		this.#isPinging = false;
	}
}
