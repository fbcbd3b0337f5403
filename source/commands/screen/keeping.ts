// When a live screen writes to the history, and how it notes the machine's sleeps.

import {isTimeToYield, yieldToEvents} from '../../input/bytes/pacing.ts';
import type {Keepable} from '../../input/history/input-history.ts';
import type {Inputs} from '../../input/inputs.ts';
import {SleepWatch, signalComesWithin} from '../../system/sleep-watch.ts';
import {second} from '../../text/duration.ts';

/** Well under the minute after which another crew-top would take this one's reports to have lapsed. */
const keepsEvery = 30 * second;
/** A frame and an alert come first. */
const delay = 500;

export type Keeping = {
	/** To be called when the sources have changed. */
	noteChange(): void;
	/** To be called before the crew is used, so that no stall is seen on waking. */
	checkForSleep(): void;
};

/** `onChange` is called when the crew, or the history's trouble, has changed for no row. */
export function startKeeping(inputs: Inputs, onChange: () => void): Keeping {
	let writing = Promise.resolve();
	const keep = (what: Keepable): void => {
		writing = writing.then(async () => {
			const {trouble} = inputs.history ?? {};
			for (const _ of inputs.keep(what)) if (isTimeToYield()) await yieldToEvents();
			if (inputs.history?.trouble !== trouble) onChange();
		});
	};
	setTimeout(keep, delay, 'everything');
	setInterval(keep, keepsEvery, 'everything');
	process.prependListener('exit', () => Array.from(inputs.keep('everything')));

	const sleeps = new SleepWatch((sleep, isSleep) => {
		inputs.noteSleep(sleep, isSleep);
		// By then it is known whether crew-top was only stopped, and the logs have been read again.
		if (isSleep) setTimeout(() => inputs.sleeps.keep(sleep, inputs.crew), signalComesWithin);
		setImmediate(onChange);
	});

	let isWaiting = false;
	return {
		noteChange() {
			if (isWaiting) return;
			isWaiting = true;
			setTimeout(() => {
				isWaiting = false;
				keep('process news');
			}, delay);
		},
		checkForSleep: () => sleeps.check(),
	};
}
