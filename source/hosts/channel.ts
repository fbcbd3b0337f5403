// The lines to and from one run of ssh. It passes on only valid messages, and matches answers to requests.

import {finished} from 'node:stream/promises';
import {setTimeout as delay} from 'node:timers/promises';
import validator from '../../schemas/stream.schema.json?validator';
import type {HostFailure} from '../crew/query/host-status.ts';
import {messageLimit} from '../system/input-limits.ts';
import {LineSplitter, parseLine} from '../system/lines.ts';
import {afterTimeLimit} from '../system/time-limit.ts';
import {second} from '../text/duration.ts';
import {causeOf} from '../text/user-error.ts';
import {failureOf, garbled, mismatchOf, noAnswerIn} from './failures.ts';
import type {HostSetting, Launched} from './launch.ts';
import {launch} from './launch.ts';
import type {Beat, FarAnswer, Hello, PartChange, StreamMessage, StreamRequest} from './messages.ts';
import {beatEvery, protocol} from './messages.ts';

const isMessage = validator<StreamMessage>('message');
const isHello = validator<Hello>('hello');

/** Two heartbeats have been missed. */
const silenceLimit = 2.5 * beatEvery;
/** A login may greet, and its start-up files may print at any time. More than this is a flood. */
const noiseLimit = 1024 * 1024;
/** In milliseconds. After this much work on a host's messages, the screen and the local logs get a turn. */
const workSlice = 15;

/** Beside a live screen, each slice is followed by a rest this many times as long. */
const restPerSlice = 2;

export type ChannelListener = {
	onHello(hello: Hello): void;
	onChange(change: PartChange, bytes: number): void;
	/** `askedAt` is set if it answers a request. */
	onBeat(beat: Beat, askedAt: number | undefined): void;
	onEnd(failure: HostFailure): void;
};

type Asked = {readonly at: number; resolve(answer: FarAnswer | undefined): void};

export class Channel {
	/** When the last message came. */
	heardAt: number | undefined;
	hasEnded = false;
	readonly #startedAt = Date.now();
	readonly #setting: HostSetting;
	readonly #listener: ChannelListener;
	readonly #program: Launched;
	readonly #asked = new Map<number, Asked>();
	// Node runs timers before it reads input, and a message may be waiting.
	readonly #silence = setTimeout(
		() => setImmediate(() => this.checkForSilence()),
		silenceLimit + second,
	).unref();
	#lastId = 0;
	#errors = '';
	/** docker exec gives some of its errors on standard output. */
	#lastOtherLine = '';
	#noise = 0;
	#bytesSinceMessage = 0;

	constructor(setting: HostSetting, isFollowed: boolean, listener: ChannelListener) {
		this.#setting = setting;
		this.#listener = listener;
		this.#program = launch(setting);
		const {errors, exited} = this.#program;
		errors.on('data', (text: Buffer) => {
			this.#errors = `${this.#errors}${text}`.slice(-4096);
			this.#noteNoise(text.length);
		});
		const reading = this.#read(isFollowed ? restPerSlice : 0).catch((error: unknown) =>
			this.end({cause: 'what it sends cannot be read', detail: causeOf(error)}),
		);
		let status: number | undefined;
		const endings = [
			reading,
			exited.then((each) => {
				status = each;
			}),
		];
		void Promise.race(endings).then(async () => {
			// A program may outlive its output, and what it has left running may hold the pipes open.
			await Promise.race([
				Promise.allSettled([...endings, finished(errors)]),
				delay(500, undefined, {ref: false}),
			]);
			this.end(
				failureOf(setting, {
					status,
					errors: this.#errors || this.#lastOtherLine,
					wasConnected: this.heardAt !== undefined,
				}),
			);
		});
	}

	/** Gives nothing if the channel ends first, or the time runs out. */
	ask(request: StreamRequest, timeLimit: number): Promise<FarAnswer | undefined> {
		if (this.hasEnded) return Promise.resolve(undefined);
		const id = ++this.#lastId;
		this.#program.input.write(`${JSON.stringify({id, ...request})}\n`);
		return new Promise((resolve) => {
			const settle = (answer: FarAnswer | undefined): void => {
				cancel();
				this.#asked.delete(id);
				resolve(answer);
			};
			const cancel = afterTimeLimit(timeLimit, () => settle(undefined));
			this.#asked.set(id, {at: Date.now(), resolve: settle});
		});
	}

	/** It goes by the wall clock, since timers stand still while this machine sleeps. */
	checkForSilence(): void {
		const silence = Math.abs(Date.now() - (this.heardAt ?? this.#startedAt));
		if (silence > silenceLimit) this.end(noAnswerIn(silenceLimit, this.#setting));
	}

	/** With no failure, the listener is not told. */
	end(failure?: HostFailure): void {
		if (this.hasEnded) return;
		this.hasEnded = true;
		clearTimeout(this.#silence);
		this.#program.close();
		if (failure) this.#listener.onEnd(failure);
		for (const {resolve} of [...this.#asked.values()]) resolve(undefined);
	}

	/** After each slice of work it rests for `restFactor` times as long. */
	async #read(restFactor: number): Promise<void> {
		const lines: string[] = [];
		const splitter = new LineSplitter({
			readLine: (line) => lines.push(line),
			skipLine: (_cause, _number, bytes) => this.#noteNoise(bytes?.length ?? 0),
		});
		let worked = 0;
		for await (const chunk of this.#program.output) {
			let began = performance.now();
			this.#bytesSinceMessage += chunk.length;
			if (this.#bytesSinceMessage > messageLimit + noiseLimit) return this.end(garbled);
			splitter.push(chunk);
			for (const line of lines.splice(0)) {
				if (this.hasEnded) return;
				this.#readLine(line);
				if (worked + performance.now() - began < workSlice) continue;
				await delay(restFactor * (worked + performance.now() - began));
				[worked, began] = [0, performance.now()];
			}
			worked += performance.now() - began;
		}
	}

	#readLine(line: string): void {
		// A greeting may lack its last newline.
		const start = line.indexOf('{"type":');
		const message = start < 0 ? undefined : parseLine(line.slice(start));
		const isFirst = this.heardAt === undefined;
		if (isFirst && isHello(message)) this.#greet(message);
		else if (!isFirst && isMessage(message)) this.#pass(message, line.length);
		else {
			if (isFirst && line.trim()) this.#lastOtherLine = line.slice(0, 500);
			this.#noteNoise(line.length + 1);
		}
	}

	#greet(hello: Hello): void {
		if (hello.protocol !== protocol) {
			this.end(mismatchOf(hello));
			return;
		}

		this.#hear();
		this.#lastOtherLine = '';
		this.#program.spareOthers();
		this.#listener.onHello(hello);
	}

	#pass(message: StreamMessage, bytes: number): void {
		this.#hear();
		if (message.type === 'beat') {
			const asked = this.#asked.get(message.id ?? 0);
			this.#listener.onBeat(message, asked?.at);
			asked?.resolve(message.answer ?? {});
		} else this.#listener.onChange(message, bytes);
	}

	#hear(): void {
		this.heardAt = Date.now();
		this.#bytesSinceMessage = 0;
		this.#silence.refresh();
	}

	#noteNoise(bytes: number): void {
		this.#noise += bytes;
		if (this.#noise > noiseLimit) this.end(garbled);
	}
}
