// CPU time of all threads over 30 seconds, on 1,000 rows with spawns running, beside btop with its
// defaults. Ages are redrawn once a minute, and those 30 seconds hold all of that frame or none of
// it, so `sessions` is the steadier figure.
import {setTimeout as sleep} from 'node:timers/promises';
import {compared, notInstalled, percent} from '../figures.js';
import {countCpu} from '../measure.js';
import {Terminal, wholeFrame} from '../terminal.js';
import {crewTop, eventsLog, isInstalled} from '../workspace.js';

const work = 'CPU when idle at 120×40, against btop';

export async function idle() {
	if (!isInstalled('btop')) return [notInstalled(work, 'btop')];
	const ours = new Terminal(crewTop(eventsLog(1000)));
	await ours.shows(wholeFrame);
	return [await idleAgainstBtop(work, ours)];
}

export async function idleAgainstBtop(work, ours, {after = 12_000, length = 30_000} = {}) {
	const peer = new Terminal(['btop']);
	await peer.shows(/cpu/);
	// V8 compacts its heap once, some eight seconds after the start.
	await sleep(after);
	const counts = [ours, peer].map(({pid}) => countCpu(pid));
	await sleep(length);
	const [share, peerShare] = counts.map((count) => count());
	return compared(work, share, peerShare, 1, percent);
}
