import {setTimeout as sleep} from 'node:timers/promises';

/**
 * Returns the first truthy answer, or undefined once the time is up. The last question is put after
 * that, since a slow answer tells of the moment at which it was asked.
 */
export async function poll(ask, timeout, interval = 50) {
	const deadline = Date.now() + timeout;
	for (;;) {
		const isLast = Date.now() >= deadline;
		const answer = await ask();
		if (answer) return answer;
		if (isLast) return undefined;
		if (Date.now() < deadline) await sleep(interval);
	}
}

export const sleepUntil = (time) => sleep(Math.max(0, time - Date.now()));
