// What the screen commands do first: read the inputs, behind a progress bar if that takes long.
import {type TimeWindow, windowStart} from '../crew/view.ts';
import type {Inputs} from '../input/inputs.ts';
import {lazy} from '../store/collections.ts';
import {FullScreen} from '../terminal/full-screen.tsx';
import {themeFor} from '../terminal/theme.ts';
import {Loading} from '../ui/components/loading.tsx';
import {findInputs, refuseUnusable} from './open-crew.ts';
import type {Options} from './options.ts';

/** A load quicker than this shows no bar, and its errors leave the terminal untouched. */
const patience = 250;
/** This many bytes are sure to take longer. */
const longRead = 8e6;

/** With `--at` a window's length counts back from there, and stays put while the playhead moves. */
export function fixedAt(playhead: number | undefined, window: TimeWindow): TimeWindow {
	return playhead === undefined || window === 'all'
		? window
		: {since: windowStart(window, playhead)};
}

/** `display` takes over the terminal, if the progress bar has not. */
export async function loadOnScreen(
	options: Options,
	live: boolean,
): Promise<{inputs: Inputs; display: () => FullScreen}> {
	const inputs = findInputs(options, live);
	const display = lazy(() => new FullScreen(themeFor(options.ascii), options.flags.mouse ?? true));
	let percent = 0;
	const showProgress = (): void =>
		display().show(<Loading screen={display().screen} percent={percent} />);
	const isLong = inputs.size > longRead;
	inputs.onProgress = (share) => {
		const before = percent;
		percent = Math.floor(share * 100) || 0;
		// Not before the first percent: a file that is too large is refused at its first bytes.
		if (isLong && before === 0 && percent > 0) showProgress();
	};
	const timer = setInterval(showProgress, patience);
	await inputs.load();
	clearInterval(timer);
	refuseUnusable(inputs, live);
	return {inputs, display};
}
