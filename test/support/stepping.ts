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
		inputs.discover();
		await inputs.refresh(undefined, false);
		while (inputs.trackingDueAt < Infinity) {
			await new Promise((resolve) => setTimeout(resolve, inputs.trackingDueAt - performance.now()));
			await inputs.refresh([], false);
		}
		return inputs;
	};
	return {inputs, look};
}
