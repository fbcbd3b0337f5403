// What the screen commands do first: read the inputs, behind a progress bar if that takes long.
import {type TimeWindow, windowStart} from '../../crew/query/view.ts';
import type {Inputs} from '../../input/inputs.ts';
import {lazy} from '../../store/memoized.ts';
import {heapLimit, requireHeap} from '../../system/heap.ts';
import {FullScreen} from '../../terminal/full-screen.tsx';
import {themeFor} from '../../terminal/theme.ts';
import {Loading} from '../../ui/screens/loading.tsx';
import type {Options} from '../flags/options.ts';
import {findInputs, refuseUnusable} from '../opening/open-crew.ts';

/** A load quicker than this shows no bar, and its errors leave the terminal untouched. */
const patience = 250;
/** This many bytes are sure to take longer. */
const longRead = 8e6;
/** An input may well not fit in such a heap, and is then refused with the terminal untouched. */
const isHeapSmall = heapLimit < 2 ** 30;
/** The first frame of a long history needs about this much of a small heap. */
const roomToDraw = Math.max(12 * 2 ** 20, 0.3 * heapLimit);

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
	const showProgress = (): void => {
		if (!isHeapSmall) display().show(<Loading screen={display().screen} percent={percent} />);
	};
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
	if (isHeapSmall) requireHeap(roomToDraw);
	return {inputs, display};
}
