import {expect, onTestFinished} from 'vitest';
import {follow, load} from './crew.ts';

/** Follows the paths, and returns after the first look, so that later changes must be noticed. */
export async function followAtRest(paths, options) {
	const inputs = await follow(paths, options);
	const {crew} = inputs;
	await expect.poll(() => inputs.crew !== crew).toBe(true);
	return inputs;
}

/** Follows the paths, but looks only when told to: the test decides what happens between looks. */
export async function stepThrough(paths) {
	const inputs = await load(paths, {live: true});
	onTestFinished(() => inputs.files.close());
	const look = async () => {
		inputs.searches.search();
		await inputs.refresh(undefined, false);
		while (inputs.trackingDueAt < Infinity) {
			skipTo(inputs.trackingDueAt);
			await inputs.refresh([], false);
		}
		return inputs;
	};
	return {inputs, look};
}

/** Moves the monotonic clock on, for the rest of the test, in place of waiting for it. */
function skipTo(time) {
	const realNow = Performance.prototype.now.bind(performance);
	const skipped = Math.max(time, performance.now()) - realNow();
	performance.now = () => realNow() + skipped;
	onTestFinished(() => delete performance.now);
}
