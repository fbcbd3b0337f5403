import {setTimeout as sleep} from 'node:timers/promises';

/** Returns the first truthy answer, or undefined once the time is up. It always asks at least once. */
export async function poll(ask, timeout, interval = 50) {
	const deadline = Date.now() + timeout;
	for (;;) {
		const answer = await ask();
		if (answer) return answer;
		if (Date.now() >= deadline) return undefined;
		await sleep(interval);
	}
}

export const sleepUntil = (time) => sleep(Math.max(0, time - Date.now()));
