// JSON-RPC over a WebSocket on the daemon's local socket. This is crew-top's only connection.
import net from 'node:net';
import WebSocket from 'ws';
import {isObject} from '../../../parsing/validation.ts';
import {afterTimeLimit} from '../../../system/time-limit.ts';
import {codeOf} from '../../../text/user-error.ts';
import {DaemonFailure, nonsense} from './daemon-failure.ts';

/** With the notification `initialized`, all that is ever sent. None of them changes a thread. */
type Method = 'initialize' | 'thread/loaded/list' | 'thread/read';

export type ConnectionHandlers = {
	readonly onNotification: (method: string) => void;
	readonly onClose: () => void;
};

type Pending = {resolve(result: unknown): void; reject(failure: DaemonFailure): void};

const timeLimit = 200;
/** Stands for the opening handshake among the pending requests. */
const opening = 0;

export class Connection {
	readonly #socket: WebSocket;
	readonly #handlers: ConnectionHandlers;
	readonly #pending = new Map<unknown, Pending>();
	#lastId = opening;
	#failure: DaemonFailure | undefined;

	constructor(socketPath: string, handlers: ConnectionHandlers) {
		this.#handlers = handlers;
		// The address only fills in the handshake's Host header.
		this.#socket = new WebSocket('ws://localhost/', {
			createConnection: () => net.connect({path: socketPath}),
			perMessageDeflate: false,
		})
			.on('open', () => this.#pending.get(opening)?.resolve(undefined))
			.on('message', (data) => this.#receive(data.toString()))
			.on('error', (error) => this.#end(failureOf(error)))
			.on('close', () => this.#end(new DaemonFailure('it closed the connection')));
	}

	get isClosed(): boolean {
		return this.#failure !== undefined;
	}

	async initialize(version: string): Promise<void> {
		await this.#awaitReply(opening);
		if (!isObject(await this.request('initialize', {clientInfo: {name: 'crew-top', version}}))) {
			throw nonsense();
		}
		this.#socket.send(JSON.stringify({method: 'initialized'}));
	}

	/** Gives nothing if the daemon answers with an error. Throws a DaemonFailure if it does not answer. */
	async request(method: Method, params: object): Promise<unknown> {
		if (this.#failure) throw this.#failure;
		const id = ++this.#lastId;
		this.#socket.send(JSON.stringify({id, method, params}));
		return this.#awaitReply(id);
	}

	close(): void {
		this.#failure ??= new DaemonFailure('the connection was closed');
		for (const {reject} of this.#pending.values()) reject(this.#failure);
		this.#socket.terminate();
	}

	#awaitReply(id: number): Promise<unknown> {
		const late = (): void =>
			this.#pending.get(id)?.reject(new DaemonFailure(`no answer in ${timeLimit} ms`));
		const cancel = afterTimeLimit(timeLimit, late);
		return new Promise((resolve, reject) => this.#pending.set(id, {resolve, reject})).finally(
			() => {
				cancel();
				this.#pending.delete(id);
			},
		);
	}

	#receive(text: string): void {
		let message: unknown;
		try {
			message = JSON.parse(text);
		} catch {
			// Handled below, like any other message that is no object.
		}
		if (!isObject(message)) this.#end(nonsense());
		// The daemon also sends requests, such as for an approval. They have ids of their own, and
		// are for the person's terminal to answer.
		else if (typeof message.method === 'string') this.#handlers.onNotification(message.method);
		else this.#pending.get(message.id)?.resolve(message.result);
	}

	#end(failure: DaemonFailure): void {
		if (this.#failure) return;
		const wasIdle = this.#pending.size === 0;
		this.#failure = failure;
		this.close();
		if (wasIdle) this.#handlers.onClose();
	}
}

function failureOf(error: Error): DaemonFailure {
	const code = codeOf(error) ?? '';
	if (['ENOENT', 'ECONNREFUSED', 'ENOTSOCK'].includes(code)) {
		return new DaemonFailure('nothing listens on its socket', {isDead: true});
	}
	return /^E[A-Z]+$/.test(code) ? new DaemonFailure(`cannot be reached (${code})`) : nonsense();
}
