// The far side of a host: reads requests from standard input, and ends when that closes.

import readline from 'node:readline';
import {setTimeout as delay} from 'node:timers/promises';
import validator from '../../../schemas/stream.schema.json?validator';
import type {FarAnswer, StreamRequest, WatchRequest} from '../../hosts/messages.ts';
import {beatEvery} from '../../hosts/messages.ts';
import {PartSender} from '../../hosts/sender.ts';
import {parseLine} from '../../system/lines.ts';
import {day, second} from '../../text/duration.ts';
import {UsageError} from '../../text/user-error.ts';
import type {Options} from '../flags/options.ts';
import {Server} from './server.ts';

const isRequest = validator<StreamRequest & {readonly id?: number}>('request');

/** Another crew-top writes its request before this one has started. A person who tries it writes none. */
const requestComesWithin = second;
const unasked: WatchRequest = {
	type: 'watch',
	window: day,
	follow: true,
	withUnlogged: true,
	withoutHistory: true,
};
/** `status` may give up before a first reading is in the cache, and the next would then fare no better. */
const longestGrace = 30 * second;

export async function run(options: Options): Promise<void> {
	if (options.paths.length > 0)
		throw new UsageError('stream takes no path; it sends every project');
	const sender = new PartSender((line) => process.stdout.write(line));
	setInterval(() => sender.beat(), beatEvery);
	let server: Server | undefined;

	const end = async (): Promise<void> => {
		if (server?.watch.onlyPresent) await Promise.race([server.loaded, delay(longestGrace)]);
		process.exit(0);
	};
	process.stdout.on('error', end);
	const serve = (watch: WatchRequest): Server => {
		server?.stop();
		server = new Server(options, watch, sender);
		return server;
	};
	setTimeout(() => server ?? serve(unasked), requestComesWithin);

	const answer = async (request: StreamRequest): Promise<FarAnswer | undefined> => {
		if (request.type === 'watch') await serve(request).loaded;
		else if (request.type === 'widen') await server?.widen(request.window);
		else if (request.type !== 'ping') return server?.actOnPane(request);
		return undefined;
	};
	for await (const line of readline.createInterface({input: process.stdin})) {
		const request = parseLine(line);
		if (isRequest(request)) void answer(request).then((result) => sender.beat(request.id, result));
	}
	await end();
}
