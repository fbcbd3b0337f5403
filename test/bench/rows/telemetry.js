// A live screen follows a Collector's file while a synthetic fleet adds to it.
import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {bounded, percent} from '../figures.js';
import {fleetWriter} from '../inputs/telemetry.js';
import {countCpu} from '../measure.js';
import {Terminal, wholeFrame} from '../terminal.js';
import {at, crewTop} from '../workspace.js';

const minute = 60_000;
const writeGap = 100;
const warmUp = 20_000;

export async function telemetry() {
	const [early, late] = [await follow(minute), await follow(15 * minute)];
	const work = '1,000 sessions on 100 hosts send 200 records a second: share of a core';
	return [
		bounded(work, early, 0.25, percent),
		bounded('… with 15 minutes of that already read', late, 0.25, percent),
	];
}

/** Opens a file that holds so much `history`, and gives the share of a core that following takes. */
async function follow(history) {
	const file = at(`telemetry-${history}.jsonl`);
	const writeUntil = fleetWriter(file, Date.now() - history);
	const catchUp = () => writeUntil(Date.now());
	catchUp();
	const terminal = new Terminal(crewTop(file));
	const writer = setInterval(catchUp, writeGap);
	try {
		await terminal.shows(wholeFrame);
		await sleep(warmUp);
		const cpu = countCpu(terminal.pid);
		await sleep(minute);
		const share = cpu();
		await terminal.shows(/Agents 1,?000/);
		return share;
	} finally {
		clearInterval(writer);
		await terminal.quit();
		fs.rmSync(file);
	}
}
