// From the start of the process to the progress bar, and from `q` to its exit at seven points of
// the load.
import {bounded, compared} from '../figures.js';
import {interleave, median} from '../measure.js';
import {Terminal, timeToFirstFrame} from '../terminal.js';
import {crewTop, eventsLog} from '../workspace.js';

/** How far the load has come when q is pressed, in each round. */
const percentages = [0, 5, 20, 50, 70, 80, 90];

export async function opening() {
	const [large, small] = [eventsLog(1_000_000), eventsLog(1000)];
	const [loads, frames] = await interleave(percentages.length, [
		(round) => interruptLoad(large, percentages[round]),
		() => timeToFirstFrame(crewTop(small)),
	]);
	return [
		compared(
			'Progress bar on 1,000,000 rows, against the first frame on 1,000',
			median(loads.map(({bar}) => bar)),
			median(frames),
			1,
		),
		bounded('… slowest `q` during the load', Math.max(...loads.map(({quit}) => quit)), 250),
	];
}

async function interruptLoad(log, percentage) {
	const terminal = new Terminal(crewTop(log));
	const bar = await terminal.timeToShow(/░ \d+%/);
	const isThere = () => Number(/(\d+)%/.exec(terminal.screen)?.[1]) >= percentage;
	if (!isThere()) await terminal.next(isThere);
	return {bar, quit: await terminal.quit()};
}
