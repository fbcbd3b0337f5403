import fs from 'node:fs';
import net from 'node:net';
import type {Readable} from 'node:stream';
import {causeOf} from '../text/user-error.ts';
import type {Intake} from './intake.ts';
import {exists} from './stat.ts';

/** Standard input, a named pipe, or a process substitution. */
export class Pipe {
	readonly intake: Intake;
	readonly ended: Promise<void>;
	hasEnded = false;
	#stream: Readable | undefined;

	/** `path` is missing for standard input. */
	constructor(path: string | undefined, intake: Intake, live: boolean, onData: () => void) {
		this.intake = intake;
		// One writer after another may use a named pipe; a process substitution has only one.
		const reopens = live && path !== undefined && !/^\/(dev|proc)\//.test(path);
		this.ended = new Promise((resolve) => {
			const end = (): void => {
				this.hasEnded = true;
				intake.finish(false);
				onData();
				resolve();
			};
			const listen = (): void => {
				const stream = path === undefined ? process.stdin : openPipe(path);
				this.#stream = stream;
				stream.on('data', (chunk: Buffer) => {
					intake.push(chunk);
					if (live) intake.pause();
					if (intake.hasGivenUp) stream.destroy();
					if (intake.hasGivenUp) end();
					else onData();
				});
				stream.on('error', (error) => {
					intake.source.failure = causeOf(error);
					end();
				});
				stream.on('end', () => (reopens && !intake.awaitsEnd && exists(path) ? listen() : end()));
			};
			listen();
		});
	}

	close(): void {
		this.#stream?.destroy();
	}
}

/** As a socket, because a blocking read would tie up a thread and keep the process from exiting. */
function openPipe(path: string): Readable {
	const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
	return new net.Socket({fd, readable: true, writable: false});
}
