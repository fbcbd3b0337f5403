// One host, through all its connections. While it is unreachable, what it last sent is kept.

import type {HostFailure, HostStatus} from '../crew/query/host-status.ts';
import {interactiveTimeLimit} from '../processes/tmux.ts';
import {memoized} from '../store/memoized.ts';
import {hour, minute, second} from '../text/duration.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {Connection} from './connection.ts';
import {FarClock} from './far-clock.ts';
import type {HostSetting} from './launch.ts';
import type {FarAnswer, StreamRequest, Watch} from './messages.ts';
import type {HeldPart} from './mirror.ts';
import {endOutage, noteOutage} from './outages.ts';
import type {HostTimelines} from './unpack.ts';
import {unpackParts} from './unpack.ts';

/** A first reading of a year's transcripts takes minutes, during which the heartbeat goes on. */
const longestLoad = 10 * minute;
const retryAfter = {shortest: second, longest: 30 * second};

export type HostView = HostTimelines & {readonly status: HostStatus};

type Standing = Omit<HostStatus, 'name' | 'clients'> & {
	readonly parts: ReadonlyMap<string, HeldPart>;
	readonly lostAt: number | undefined;
};

export class Host {
	readonly setting: HostSetting;
	readonly #onChange: () => void;
	readonly #clock = new FarClock();
	#watch: Watch;
	#connection: Connection | undefined;
	#isLoading = false;
	#retryAfter = retryAfter.shortest;
	#standing: Standing = {
		state: 'connecting',
		since: Date.now(),
		failure: undefined,
		version: undefined,
		clockOffset: 0,
		parts: new Map(),
		lostAt: undefined,
	};

	constructor(setting: HostSetting, watch: Watch, onChange: () => void) {
		this.setting = setting;
		this.#watch = watch;
		this.#onChange = onChange;
	}

	/** It is the same object until something changes. */
	get view(): HostView {
		return viewOf(this.#standing, this.setting.name);
	}

	/** Ends when the host has sent all that it has, or has failed. A followed one is then tried again. */
	async open(timeLimit = longestLoad): Promise<void> {
		this.#connection?.link.end();
		const watch = this.#watch;
		this.#connection = new Connection(this.setting, watch.follow, this.#clock, {
			onBeat: () => this.#takeParts(),
			onEnd: (failure) => this.#lose(failure),
		});
		await this.#load(watch, timeLimit);
		if (this.#watch !== watch) await this.#load({type: 'widen', window: this.#watch.window});
	}

	/** What it sent under the old rules is dropped first, since that may hold titles. */
	async readAgain(rules: Watch['rules']): Promise<void> {
		this.#watch = {...this.#watch, rules};
		this.#change({state: 'connecting', parts: new Map()});
		await this.open();
	}

	/** Asks for the sessions of a window of this length, if that is longer than the one before. */
	async widen(window: number | undefined): Promise<void> {
		if ((window ?? Infinity) <= (this.#watch.window ?? Infinity)) return;
		// A window with a fixed start grows all the time, and is not to be asked for at each frame.
		this.#watch = {...this.#watch, window: window && window + hour};
		// Any other will ask for the new window once it is connected.
		if (this.#standing.state !== 'connected') return;
		await (this.#connection?.link.hasEnded
			? this.open()
			: this.#load({type: 'widen', window: this.#watch.window}));
	}

	/** For what the person is waiting for. */
	async ask(request: StreamRequest): Promise<FarAnswer> {
		const {name} = this.setting;
		if (this.#standing.state !== 'connected') return {cause: `${name} is unreachable`};
		const answer = await this.#connection?.link.ask(request, interactiveTimeLimit);
		return answer ?? {cause: `${name} does not answer`};
	}

	/** Whether the host has been heard from since that time, or answers now. */
	async isHeardSince(time: number): Promise<boolean> {
		const heardAt = (): number =>
			this.#standing.lostAt ?? this.#connection?.link.heardAt ?? startOfTime;
		if (heardAt() < time) await this.ask({type: 'ping'});
		return heardAt() >= time;
	}

	checkForSilence(): void {
		this.#connection?.link.checkForSilence();
	}

	async #load(request: StreamRequest, timeLimit = longestLoad): Promise<void> {
		const connection = this.#connection as Connection;
		this.#isLoading = true;
		const isLoaded = await connection.load(request, timeLimit);
		this.#isLoading = false;
		if (!isLoaded) return;
		if (this.#standing.state !== 'connected') {
			endOutage(this.setting.name);
			const {version} = connection;
			this.#change({
				state: 'connected',
				since: Date.now(),
				failure: undefined,
				lostAt: undefined,
				version,
			});
		}
		this.#takeParts();
	}

	/** What a new connection brings takes the place of the old only once it is all there. */
	#takeParts(): void {
		const [{parts}, clockOffset] = [this.#connection as Connection, this.#clock.offset];
		const isNews = parts !== this.#standing.parts || clockOffset !== this.#standing.clockOffset;
		if (isNews && this.#standing.state === 'connected') this.#change({parts, clockOffset});
	}

	#lose(failure: HostFailure): void {
		// A command that reads once has all that it asked for.
		if (!this.#watch.follow && !this.#isLoading) return;
		const {state, since} = this.#standing;
		const lostAt = state === 'connected' ? this.#connection?.link.heardAt : this.#standing.lostAt;
		const noted = noteOutage(this.setting.name, lostAt ?? Date.now());
		this.#change({state: 'unreachable', since: lostAt ?? noted, failure, lostAt});
		if (!this.#watch.follow) return;
		// A host that fails soon after each connection is not tried any more often for that.
		if (state === 'connected' && Date.now() - since > retryAfter.longest)
			this.#retryAfter = retryAfter.shortest;
		setTimeout(() => void this.open(), this.#retryAfter);
		this.#retryAfter = Math.min(2 * this.#retryAfter, retryAfter.longest);
	}

	#change(changes: Partial<Standing>): void {
		this.#standing = {...this.#standing, ...changes};
		this.#onChange();
	}
}

const viewOf = memoized(({parts, lostAt, ...status}: Standing, name: string): HostView => {
	const timelines = unpackParts(parts, {name, clockOffset: status.clockOffset, lostAt});
	return {...timelines, status: {...status, name, clients: timelines.clients}};
});
