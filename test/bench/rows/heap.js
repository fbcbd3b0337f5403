// Steps back through a replay, one awaited frame at a time. Heap and buffers are read after a
// forced collection.
import {compared, megabytes} from '../figures.js';
import {keys} from '../terminal.js';
import {WatchedScreen} from '../watched-screen.js';
import {eventsLog} from '../workspace.js';

const frames = 20_000;
/** By then the code is compiled, which takes heap too. */
const warmUp = 2000;

export async function heap() {
	const terminal = new WatchedScreen(['replay', eventsLog(30_000)], {size: [60, 14]});
	const sizes = [];
	await terminal.shows(/Incidents/);
	await terminal.press(keys.escape, /Agents/);
	const text = () => terminal.line(0) + terminal.line(13);
	for (let frame = 1; frame <= frames; frame++) {
		// A step back in time: the clock, and so the frame, is never the same twice.
		const before = text();
		await terminal.timeOf(
			() => terminal.type(','),
			() => text() !== before,
		);
		if (frame === warmUp || frame === frames) sizes.push((await terminal.memory()).heap);
	}
	const [early, last] = sizes;
	return [
		compared('Heap after 20,000 changing frames, against 2,000', last, early, 1.1, megabytes),
	];
}
