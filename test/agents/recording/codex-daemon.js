// Asks Codex's daemon about its threads, with only the requests that crew-top may send.
import {once} from 'node:events';
import fs from 'node:fs';
import WebSocket from 'ws';
import {daemonSocket, hasHadThread} from '../programs/codex.js';

/** Returns a function that gives the daemon's replies as pairs of a request and its result. */
export function daemonReader(onNotification) {
	let call;
	return async () => {
		// The daemon writes its first client's name into every rollout, so Codex must connect first.
		if (!fs.existsSync(daemonSocket()) || !hasHadThread()) return [];
		call ??= await connect(onNotification);
		const list = await call('thread/loaded/list', {});
		const threads = list.data.map(async (threadId) => [
			`thread/read ${threadId}`,
			await call('thread/read', {threadId}),
		]);
		return [['thread/loaded/list', list], ...(await Promise.all(threads))];
	};
}

async function connect(onNotification) {
	const socket = new WebSocket(`ws+unix://${daemonSocket()}:/`, {perMessageDeflate: false});
	await once(socket, 'open');
	const pending = [];
	socket.on('message', (data) => {
		const message = JSON.parse(data);
		if (message.method) onNotification(message);
		else pending[message.id](message.result ?? {error: message.error});
	});
	const call = (method, params) =>
		new Promise((resolve) => {
			socket.send(JSON.stringify({id: pending.push(resolve) - 1, method, params}));
		});
	await call('initialize', {clientInfo: {name: 'crew-top-recorder', version: '1'}});
	socket.send(JSON.stringify({method: 'initialized'}));
	return call;
}
