// Runs the person's own command for each alert. The alert goes to its standard input, never into
// its command line.
import {type ChildProcess, spawn} from 'node:child_process';
import {formatDuration, second} from '../text/duration.ts';
import {causeOf} from '../text/user-error.ts';
import {phrase} from '../text/words.ts';

const timeLimit = 10 * second;
const maxRunning = 4;
const maxQueued = 1000;

export class AlertCommand {
	readonly #command: string;
	/** Called with the cause of a failure, or with nothing after a success. */
	readonly #onEnd: (failure: string | undefined) => void;
	readonly #running = new Set<ChildProcess>();
	readonly #queue: string[] = [];

	constructor(command: string, onEnd: (failure: string | undefined) => void) {
		this.#command = command;
		this.#onEnd = onEnd;
		process.prependListener('exit', () => this.#running.forEach(killGroup));
	}

	run(input: string): void {
		if (this.#running.size < maxRunning) this.#start(input);
		else if (this.#queue.length < maxQueued) this.#queue.push(input);
		else this.#onEnd(`it is ${maxQueued} alerts behind, and one was dropped`);
	}

	#start(input: string): void {
		// Detached, it cannot write to the terminal, and can be killed along with its children.
		const child = spawn(this.#command, {
			shell: true,
			detached: true,
			stdio: ['pipe', 'ignore', 'pipe'],
		});
		let stderr = '';
		const end = (failure: string | undefined): void => {
			if (!this.#running.delete(child)) return;
			clearTimeout(timer);
			this.#onEnd(failure);
			const next = this.#queue.shift();
			if (next !== undefined) this.#start(next);
		};
		const timer = setTimeout(() => {
			killGroup(child);
			end(`it ran for ${formatDuration(timeLimit)} and was ended`);
		}, timeLimit);
		this.#running.add(child);
		child.on('error', (error) => end(causeOf(error)));
		// A background child may keep stderr open, so do not wait for `close` after a success.
		child.on('exit', (status) => status === 0 && end(undefined));
		child.on('close', (status, signal) =>
			end(phrase([signal ?? `exit status ${status}`, stderr.trim()], ': ')),
		);
		child.stderr?.on('data', (text: Buffer) => {
			stderr = `${stderr}${text}`.slice(-200);
		});
		// It need not read its input.
		child.stdin?.on('error', () => {}).end(input);
	}
}

function killGroup({pid}: ChildProcess): void {
	try {
		if (pid !== undefined) process.kill(-pid, 'SIGKILL');
	} catch {
		// It has ended by itself.
	}
}
