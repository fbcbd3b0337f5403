// Steps back through a replay, one awaited frame at a time. Heap and buffers are read after a
// forced collection.
import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {compared, megabytes} from '../figures.js';
import {keys, Terminal} from '../terminal.js';
import {at, bin, eventsLog, probe} from '../workspace.js';

const frames = 20_000;
/** By then the code is compiled, which takes heap too. */
const warmUp = 2000;

export async function heap() {
	const sizes = at('heap-sizes');
	const node = [process.execPath, '--expose-gc', '--require', probe('heap.cjs')];
	const terminal = new Terminal([...node, bin, 'replay', eventsLog(30_000)], {
		env: {HEAP_SIZES: sizes},
		size: [60, 14],
	});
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
		if (frame !== warmUp && frame !== frames) continue;
		process.kill(terminal.pid, 'SIGUSR2');
		await sleep(1000);
	}
	const [early, last] = fs.readFileSync(sizes, 'utf8').split('\n').map(Number);
	return [
		compared('Heap after 20,000 changing frames, against 2,000', last, early, 1.1, megabytes),
	];
}
