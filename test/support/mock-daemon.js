// Stands in for Codex's daemon, on a socket in a scratch folder.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import {WebSocketServer} from 'ws';

export const active = (...activeFlags) => ({type: 'active', activeFlags});
export const idle = {type: 'idle'};

export class MockDaemon {
	/** Each thread's status, by id. */
	threads = new Map();
	/** Every message that it was sent. */
	received = [];
	/** Set it to give the text of a reply, or nothing to stay silent. */
	misbehave;
	#server = http.createServer();
	#sockets = new WebSocketServer({server: this.#server});

	/** Like the real one, it links to its socket from the root. */
	async start(root, socket) {
		const link = path.join(root, 'app-server-control/app-server-control.sock');
		fs.mkdirSync(path.dirname(link), {recursive: true});
		fs.rmSync(link, {force: true});
		fs.symlinkSync(socket, link);
		this.#sockets.on('connection', (client) => {
			client.on('message', (data) => this.#answer(client, JSON.parse(data)));
			client.on('error', () => {});
		});
		await new Promise((resolve) => this.#server.listen(socket, resolve));
		return this;
	}

	/** Sets a status and tells every client. */
	announce(threadId, status) {
		this.threads.set(threadId, status);
		this.send({method: 'thread/status/changed', params: {threadId, status}});
	}

	send(message) {
		for (const client of this.#sockets.clients) client.send(JSON.stringify(message));
	}

	stop() {
		for (const client of this.#sockets.clients) client.terminate();
		this.#server.close();
	}

	#answer(client, message) {
		this.received.push(message);
		const {id} = message;
		if (id === undefined) return;
		const reply = JSON.stringify({id, result: this.#resultOf(message)});
		const text = this.misbehave ? this.misbehave(message, reply) : reply;
		if (text !== undefined) client.send(text);
	}

	#resultOf({method, params}) {
		if (method === 'initialize') return {userAgent: 'mock'};
		if (method === 'thread/loaded/list') return {data: [...this.threads.keys()], nextCursor: null};
		const {threadId: id} = params;
		return {thread: {id, preview: 'SECRET', ephemeral: false, status: this.threads.get(id)}};
	}
}
