// One host, through all its connections. While it is unreachable, what it last sent is kept.

import type {HostFailure, HostStatus} from '../crew/query/host-status.ts';
import {interactiveTimeLimit} from '../processes/tmux.ts';
import {memoized} from '../store/memoized.ts';
import {hour, minute, second} from '../text/duration.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {Connection} from './connection.ts';
import {FarClock} from './far-clock.ts';
import type {HostSetting} from './launch.ts';
import type {FarAnswer, StreamRequest, WatchRequest} from './messages.ts';
import {windowInRequest} from './messages.ts';
import type {HeldPart} from './mirror.ts';
import {endOutage, noteOutage} from './outages.ts';
import type {HostTimelines} from './unpack.ts';
import {unpackParts} from './unpack.ts';

/** A first reading of a year's transcripts may take minutes, during which the heartbeat goes on. */
const longestLoad = 10 * minute;
/** A window with a fixed start grows all the time, and is not to be asked for again at each frame. */
const windowStep = hour;
const retryAfter = {shortest: second, longest: 30 * second};

export type HostView = HostTimelines & {readonly status: HostStatus};

/** `since` is what the person is told, and may be from an earlier run. `lostAt` dates these parts. */
type HostState = Omit<HostStatus, 'name' | 'clients'> & {
	readonly parts: ReadonlyMap<string, HeldPart>;
	readonly lostAt: number | undefined;
};

export class Host {
	readonly setting: HostSetting;
	readonly #onChange: () => void;
	readonly #clock = new FarClock();
	readonly #firstWindow: number;
	#watch: WatchRequest;
	#connection: Connection | undefined;
	#isLoading = false;
	#retryAfter = retryAfter.shortest;
	#known: HostState = {
		state: 'connecting',
		since: Date.now(),
		failure: undefined,
		version: undefined,
		clockOffset: 0,
		parts: new Map(),
		lostAt: undefined,
	};

	constructor(setting: HostSetting, watch: WatchRequest, onChange: () => void) {
		this.setting = setting;
		this.#watch = watch;
		this.#firstWindow = watch.window ?? Infinity;
		this.#onChange = onChange;
	}

	/** It is the same object until something changes. */
	get view(): HostView {
		return viewOf(this.#known, this.setting.name);
	}

	/** Ends when the host has sent all that it has, or has failed. A followed one is then tried again. */
	async open(timeLimit = longestLoad): Promise<void> {
		this.#connection?.channel.end();
		const watch = this.#watch;
		this.#connection = new Connection(this.setting, watch.follow, this.#clock, {
			onBeat: () => this.#takeParts(),
			onEnd: (failure) => this.#lose(failure),
		});
		await this.#load(watch, timeLimit);
		if (this.#watch.window !== watch.window)
			await this.#load({type: 'widen', window: this.#watch.window});
	}

	/** What it sent under the old rules is dropped first, since that may hold titles. */
	async readAgain(rules: WatchRequest['rules']): Promise<void> {
		this.#watch = {...this.#watch, rules};
		this.#change({state: 'connecting', parts: new Map()});
		await this.open();
	}

	/** Asks for older sessions, if a window of this length needs them. */
	async cover(length: number): Promise<void> {
		const isConnected = this.#known.state === 'connected';
		if (isConnected && length <= (this.#watch.window ?? Infinity)) return;
		// The next connection may ask for less than the last, which may have failed for its size.
		const window = length <= this.#firstWindow ? this.#firstWindow : length + windowStep;
		this.#watch = {...this.#watch, window: windowInRequest(window)};
		if (!isConnected) return;
		await (this.#connection?.channel.hasEnded
			? this.open()
			: this.#load({type: 'widen', window: this.#watch.window}));
	}

	/** For what the person is waiting for. */
	async ask(request: StreamRequest): Promise<FarAnswer> {
		const {name} = this.setting;
		if (this.#known.state !== 'connected') return {cause: `${name} is unreachable`};
		const answer = await this.#connection?.channel.ask(request, interactiveTimeLimit);
		return answer ?? {cause: `${name} does not answer`};
	}

	/** Whether the host has been heard from since that time, or answers now. */
	async isHeardSince(time: number): Promise<boolean> {
		if ((this.#heardAt ?? startOfTime) < time) await this.ask({type: 'ping'});
		return (this.#heardAt ?? startOfTime) >= time;
	}

	checkForSilence(): void {
		this.#connection?.channel.checkForSilence();
	}

	/** The time up to which the parts are known to be complete. */
	get #heardAt(): number | undefined {
		return this.#known.state === 'connected'
			? this.#connection?.channel.heardAt
			: this.#known.lostAt;
	}

	async #load(request: StreamRequest, timeLimit = longestLoad): Promise<void> {
		const connection = this.#connection as Connection;
		this.#isLoading = true;
		const isLoaded = await connection.load(request, timeLimit);
		this.#isLoading = false;
		if (!isLoaded) return;
		if (this.#known.state !== 'connected') {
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
		const isNews = parts !== this.#known.parts || clockOffset !== this.#known.clockOffset;
		if (isNews && this.#known.state === 'connected') this.#change({parts, clockOffset});
	}

	#lose(failure: HostFailure): void {
		// A command that reads once has all that it asked for.
		if (!this.#watch.follow && !this.#isLoading) return;
		const {state, since} = this.#known;
		const lostAt = this.#heardAt;
		const noted = noteOutage(this.setting.name, lostAt ?? Date.now());
		this.#change({state: 'unreachable', since: lostAt ?? noted, failure, lostAt});
		if (!this.#watch.follow) return;
		// A host that fails soon after each connection is not tried any more often for that.
		if (state === 'connected' && Date.now() - since > retryAfter.longest)
			this.#retryAfter = retryAfter.shortest;
		setTimeout(() => void this.open(), this.#retryAfter);
		this.#retryAfter = Math.min(2 * this.#retryAfter, retryAfter.longest);
	}

	#change(changes: Partial<HostState>): void {
		this.#known = {...this.#known, ...changes};
		this.#onChange();
	}
}

const viewOf = memoized(({parts, lostAt, ...status}: HostState, name: string): HostView => {
	const timelines = unpackParts(parts, {name, clockOffset: status.clockOffset, lostAt});
	return {...timelines, status: {...status, name, clients: timelines.clients}};
});
