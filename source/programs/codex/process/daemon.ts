// Codex's daemon, in which sessions run by default. Of its answers only each thread's status is kept.
import path from 'node:path';
import {isObject, textOf} from '../../../parsing/validation.ts';
import {LastGood} from '../../../processes/last-good.ts';
import {pace, type SourceHealth} from '../../../processes/observer.ts';
import {exists, realPathOf} from '../../../system/stat.ts';
import {second} from '../../../text/duration.ts';
import {plural} from '../../../text/words.ts';
import type {ProcessStatus} from '../../../tracking/process-report.ts';
import type {Connection} from './connection.ts';
import {DaemonFailure, nonsense} from './daemon-failure.ts';

export type Threads = ReadonlyMap<string, ProcessStatus>;

const noThreads: Threads = new Map();
const restingPace = 10 * second;
/** For a daemon that has announced nothing so far, while none of its threads is in a turn. */
const silentPace = 2 * second;
const announcements = ['thread/status/changed', 'thread/started', 'thread/closed'];
/** A daemon that never stops giving pages is talking nonsense. */
const mostPages = 20;

export class Daemon {
	health: SourceHealth;
	/** It has been heard to announce a change of status, which not every version does. */
	#announces = false;
	readonly #path: string;
	readonly #wake: () => void;
	readonly #threads = new LastGood<Threads>();
	#connection: Connection | undefined;
	#askedAt = -Infinity;
	#wantedCount = 0;

	constructor(root: string, wake: () => void) {
		this.#path = path.join(root, 'app-server-control', 'app-server-control.sock');
		this.#wake = wake;
		this.health = this.#healthOf('absent', 'not running');
	}

	get isConnected(): boolean {
		return this.#connection?.isClosed === false;
	}

	/** How long its answer stands. `hasNews` says that a session has just written, or taken a lock. */
	askAgainIn(hasNews: boolean): number {
		if (this.#threads.isFailing) return pace.slow;
		if (!this.isConnected || this.#announces) return restingPace;
		const statuses = [...(this.#threads.value?.values() ?? [])];
		return hasNews || statuses.some((status) => inTurn.includes(status)) ? pace.fast : silentPace;
	}

	/** Those of the wanted threads that it has open. Nothing if it is there and does not say. */
	async threads(wanted: ReadonlySet<string>, hasNews: boolean): Promise<Threads | undefined> {
		// A timer may fire a little early.
		const isDue = performance.now() - this.#askedAt > 0.9 * this.askAgainIn(hasNews);
		const mayHaveChanged =
			wanted.size !== this.#wantedCount || !(this.isConnected || this.#threads.isFailing);
		this.#wantedCount = wanted.size;
		if (isDue || mayHaveChanged) await this.#refresh(wanted);
		return this.#threads.value;
	}

	/** For when it is known to have no threads without being asked. */
	skip(): Threads {
		this.#askedAt = -Infinity;
		this.#threads.succeed(noThreads);
		this.health = exists(this.#path)
			? this.#healthOf('ok', 'not asked, since no thread is open')
			: this.#healthOf('absent', 'not running');
		return noThreads;
	}

	close(): void {
		this.#connection?.close();
	}

	async #refresh(wanted: ReadonlySet<string>): Promise<void> {
		if (!this.isConnected && !exists(this.#path)) {
			this.skip();
			return;
		}
		this.#askedAt = performance.now();
		try {
			const before = this.#threads.value ?? noThreads;
			const threads = await readThreads(await this.#open(), wanted);
			this.#threads.succeed(threads);
			this.health = this.#healthOf('ok', plural(threads.size, 'open thread'));
			// The daemon subscribes every client to each new sub-agent, and keeps a thread open while
			// it has a subscriber. Connecting anew lets go of the sub-agents of a closed session.
			if ([...before.keys()].some((id) => !threads.has(id))) {
				this.close();
				this.#askSoon();
			}
		} catch (error) {
			if (!(error instanceof DaemonFailure)) throw error;
			this.close();
			if (error.isDead) this.#threads.succeed(noThreads);
			else this.#threads.fail();
			this.health = this.#healthOf('failing', error.message);
		}
	}

	async #open(): Promise<Connection> {
		if (this.#connection && this.isConnected) return this.#connection;
		const {Connection} = await import('./connection.ts');
		// Codex links to its socket from the root, whose own path may be too long to connect to.
		this.#connection = new Connection(realPathOf(this.#path), {
			onNotification: (method) => {
				this.#announces ||= method === 'thread/status/changed';
				if (announcements.includes(method)) this.#askSoon();
			},
			onClose: () => this.#askSoon(),
		});
		await this.#connection.initialize(CREW_TOP_VERSION);
		return this.#connection;
	}

	#askSoon(): void {
		this.#askedAt = -Infinity;
		this.#wake();
	}

	#healthOf(state: SourceHealth['state'], detail: string): SourceHealth {
		return {
			kind: 'daemon',
			label: 'Codex daemon',
			fallback: 'going by locks, pane titles and the transcripts',
			path: this.#path,
			state,
			detail,
		};
	}
}

const inTurn: readonly ProcessStatus[] = ['busy', 'permission', 'question'];

async function readThreads(connection: Connection, wanted: ReadonlySet<string>): Promise<Threads> {
	const ids = (await listThreads(connection)).filter((id) => wanted.has(id));
	const statuses = await Promise.all(
		ids.map(async (threadId) => statusOf(await connection.request('thread/read', {threadId}))),
	);
	return new Map(ids.flatMap((id, index) => (statuses[index] ? [[id, statuses[index]]] : [])));
}

async function listThreads(connection: Connection): Promise<string[]> {
	const ids: string[] = [];
	let cursor: string | undefined;
	for (let page = 0; page < mostPages; page++) {
		const reply = await connection.request('thread/loaded/list', {cursor});
		if (!isObject(reply) || !Array.isArray(reply.data) || !reply.data.every(textOf)) break;
		ids.push(...reply.data);
		cursor = textOf(reply.nextCursor);
		if (!cursor) return ids;
	}
	throw nonsense();
}

/** Nothing for a thread that is no open session. */
function statusOf(reply: unknown): ProcessStatus | undefined {
	const thread = isObject(reply) && isObject(reply.thread) ? reply.thread : {};
	const {type, activeFlags} = isObject(thread.status) ? thread.status : ({} as typeof thread);
	if (thread.ephemeral === true || type === 'notLoaded') return undefined;
	if (type === 'idle') return 'idle';
	if (type === 'systemError') return 'failed';
	if (type !== 'active') return 'alive';
	const flags: unknown[] = Array.isArray(activeFlags) ? activeFlags : [];
	if (flags.includes('waitingOnApproval')) return 'permission';
	return flags.includes('waitingOnUserInput') ? 'question' : 'busy';
}
