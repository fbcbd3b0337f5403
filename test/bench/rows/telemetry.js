// A live screen follows a Collector's file while a synthetic fleet adds to it.
import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {bounded, compared, megabytes, percent} from '../figures.js';
import {fleet, recordsPerSecond} from '../inputs/telemetry.js';
import {countCpu} from '../measure.js';
import {Terminal, wholeFrame} from '../terminal.js';
import {at, bin, probe} from '../workspace.js';

const minute = 60_000;
const writeGap = 100;
const warmUp = 20_000;

export async function telemetry() {
	const [early, late] = [await follow(minute), await follow(15 * minute)];
	const work = '1,000 sessions on 100 hosts send 200 records a second: share of a core';
	return [
		bounded(work, early.share, 0.25, percent),
		bounded('… with 15 minutes of that already read', late.share, 0.25, percent),
		compared(
			'… heap with 15 minutes already read, against one',
			late.heap,
			early.heap,
			1.1,
			megabytes,
		),
	];
}

/** Opens a file that holds so much `history`, and measures a minute of following it. */
async function follow(history) {
	const [file, sizes] = [at(`telemetry-${history}.jsonl`), at(`telemetry-${history}.heap`)];
	const origin = Date.now() - history;
	const lines = fleet(origin);
	let written = 0;
	const catchUp = () => {
		const due = Math.floor(((Date.now() - origin) / 1000) * recordsPerSecond);
		while (written < due) {
			const length = Math.min(due - written, 10_000);
			fs.appendFileSync(file, Array.from({length}, () => lines.next().value).join(''));
			written += length;
		}
	};
	catchUp();
	const node = [process.execPath, '--expose-gc', '--require', probe('heap.cjs')];
	const terminal = new Terminal([...node, bin, file], {env: {HEAP_SIZES: sizes}});
	const writer = setInterval(catchUp, writeGap);
	try {
		await terminal.shows(wholeFrame);
		await sleep(warmUp);
		const cpu = countCpu(terminal.pid);
		await sleep(minute);
		const share = cpu();
		await terminal.shows(/Agents 1,?000/);
		process.kill(terminal.pid, 'SIGUSR2');
		while (!fs.existsSync(sizes)) await sleep(500);
		return {share, heap: Number(fs.readFileSync(sizes, 'utf8'))};
	} finally {
		clearInterval(writer);
		await terminal.quit();
		fs.rmSync(file);
	}
}
