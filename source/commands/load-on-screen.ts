// What the screen commands do first: read the inputs, behind a progress bar if that takes long.
import {type TimeWindow, windowStart} from '../crew/view.ts';
import type {Inputs} from '../input/inputs.ts';
import {lazy} from '../store/collections.ts';
import {Screen} from '../terminal/screen.ts';
import {paint, themeFor} from '../ui/draw/theme.ts';
import {loadingLines} from '../ui/loading.ts';
import {findInputs, refuseUnusable} from './open-crew.ts';
import type {Options} from './options.ts';

/** A load quicker than this shows no bar, and its errors leave the terminal untouched. */
const patience = 60;
/** This many bytes are sure to take longer. */
const longRead = 8e6;

/** A screen needs a terminal that can move its cursor. */
export function wantsScreen({flags}: Options): boolean {
	return !flags.json && process.stdout.isTTY && process.env.TERM !== 'dumb';
}

/** With `--at` a window's length counts back from there, and stays put while the playhead moves. */
export function fixedAt(playhead: number | undefined, window: TimeWindow): TimeWindow {
	return playhead === undefined || window === 'all'
		? window
		: {since: windowStart(window, playhead)};
}

/** `screen` takes over the terminal, if the progress bar has not. */
export async function loadOnScreen(
	options: Options,
	live: boolean,
): Promise<{inputs: Inputs; screen: () => Screen}> {
	const inputs = findInputs(options, live);
	const screen = lazy(() => new Screen());
	const theme = themeFor(options.ascii);
	const began = performance.now();
	let percent = 0;
	let isShown = false;
	const showProgress = (): void => {
		isShown = true;
		screen().listeners = {onKey, onStale: showProgress};
		screen().draw(loadingLines(percent, screen().size).map((line) => paint(line, theme)));
	};
	const onKey = (key: string): void => {
		if (key === 'q' || key === 'ctrlC') process.exit(0);
		if (key === 'ctrlZ') screen().suspend();
	};
	inputs.onProgress = (share) => {
		const before = percent;
		percent = Math.floor(share * 100) || 0;
		if (isShown ? percent !== before : percent < 50 && performance.now() - began > patience)
			showProgress();
	};
	if (inputs.size > longRead) {
		showProgress();
		await screen().ready;
	}
	const timer = setTimeout(showProgress, 4 * patience);
	await inputs.load();
	clearTimeout(timer);
	refuseUnusable(inputs, live);
	return {inputs, screen};
}
