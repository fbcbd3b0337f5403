// When a live screen or a stream writes to the history, and how it notes the machine's sleeps.

import {SleepWatch, signalComesWithin} from '../../system/sleep-watch.ts';
import {second} from '../../text/duration.ts';
import {isTimeToYield, yieldToEvents} from '../bytes/pacing.ts';
import type {SaveScope} from '../history/input-history.ts';
import type {Sleeps} from '../history/sleeps.ts';
import type {Inputs} from '../inputs.ts';

/** Well under the minute after which another crew-top would take this one's reports to have lapsed. */
const savesEvery = 30 * second;
/** A frame and an alert come first. */
const delay = 500;

export type Saving = {
	/** To be called when the sources have changed. */
	noteChange(): void;
	/** To be called before the crew is used, so that no stall is seen on waking. */
	checkForSleep(): void;
};

/** `onChange` is called after a sleep, and when the history's trouble changes. */
export function startSaving(
	inputs: Inputs,
	onChange: () => void,
	beforeLastSave = (): void => {},
): Saving {
	let writing = Promise.resolve();
	const save = (scope: SaveScope): void => {
		writing = writing.then(async () => {
			const trouble = inputs.historyTrouble;
			for (const _ of inputs.saveInSteps(scope)) if (isTimeToYield()) await yieldToEvents();
			if (inputs.historyTrouble !== trouble) onChange();
		});
	};
	setTimeout(save, delay, 'everything');
	setInterval(save, savesEvery, 'everything');
	process.prependListener('exit', (status) => {
		beforeLastSave();
		// After a bug, what is in memory may be half changed.
		if (status === 1) return;
		inputs.saveNow();
		inputs.changeSleeps((sleeps) => sleeps.save(inputs.crew));
	});

	const changeSleeps = (change: (sleeps: Sleeps) => void): void => {
		inputs.changeSleeps(change);
		setImmediate(onChange);
	};
	const watch = new SleepWatch({
		onSleep(sleep) {
			changeSleeps((sleeps) => sleeps.add(sleep));
			// By then it is known whether crew-top was only stopped, and the logs have been read again.
			setTimeout(() => changeSleeps((sleeps) => sleeps.save(inputs.crew)), signalComesWithin);
		},
		onStop: (gap) => changeSleeps((sleeps) => sleeps.retract(gap)),
	});

	let isWaiting = false;
	return {
		noteChange() {
			if (isWaiting) return;
			isWaiting = true;
			setTimeout(() => {
				isWaiting = false;
				save('process news');
			}, delay);
		},
		checkForSleep: () => watch.check(),
	};
}
