import fs from 'node:fs';
import net from 'node:net';
import type {Readable} from 'node:stream';
import {causeOf} from '../../text/user-error.ts';
import {isGzip} from '../bytes/gzip.ts';
import type {Intake} from '../rows/intake.ts';
import {unpack} from '../rows/unpack.ts';

export type PipeOptions = {
	readonly open: () => Readable;
	/** When its writer has gone, it waits for the next. */
	readonly reopens: boolean;
	readonly live: boolean;
	readonly onData: () => void;
};

/** Standard input, a named pipe, or a process substitution. */
export class Pipe {
	readonly intake: Intake;
	readonly ended: Promise<void>;
	hasEnded = false;
	readonly #options: PipeOptions;
	#stream: Readable | undefined;
	#onEnd = (): void => {};

	/** Throws if the pipe cannot be opened. */
	constructor(intake: Intake, options: PipeOptions) {
		this.intake = intake;
		this.#options = options;
		this.ended = new Promise((resolve) => {
			this.#onEnd = resolve;
		});
		this.#listen();
	}

	close(): void {
		this.#stream?.destroy();
	}

	#listen(): void {
		const stream = this.#options.open();
		this.#stream = stream;
		const onEnd = (): void => this.#awaitNextWriter();
		const onError = (error: Error): void => {
			this.intake.source.failure = {cause: causeOf(error)};
			this.#end();
		};
		stream.on('end', onEnd).on('error', onError);
		stream.once('data', (first: Buffer) => {
			if (isGzip(first)) {
				stream.off('end', onEnd).off('error', onError).pause().unshift(first);
				void unpack(stream, this.intake, this.#options.onData).then(() => this.#stop());
			} else {
				stream.on('data', (chunk: Buffer) => this.#take(chunk));
				this.#take(first);
			}
		});
	}

	#take(chunk: Buffer): void {
		this.intake.push(chunk);
		if (this.#options.live) this.intake.pause();
		if (this.intake.hasGivenUp) this.#end();
		else this.#options.onData();
	}

	#awaitNextWriter(): void {
		try {
			if (this.#options.reopens && !this.intake.awaitsEnd) this.#listen();
			else this.#end();
		} catch {
			// The pipe was deleted.
			this.#end();
		}
	}

	#end(): void {
		this.intake.finish(false);
		this.#stop();
	}

	#stop(): void {
		this.close();
		this.hasEnded = true;
		this.#options.onData();
		this.#onEnd();
	}
}

/** As a socket, because a blocking read would tie up a thread and keep the process from exiting. */
export function openPipe(path: string): Readable {
	const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
	return new net.Socket({fd, readable: true, writable: false});
}
