import {setImmediate} from 'node:timers/promises';

const sliceMilliseconds = 30;
let sliceStart = performance.now();

/** True when long work has held the event loop for long enough to delay a key press. */
export function isTimeToYield(): boolean {
	return performance.now() - sliceStart > sliceMilliseconds;
}

export async function yieldToEvents(): Promise<void> {
	await setImmediate();
	sliceStart = performance.now();
}
