// 6,000 rows, 10 ms apart, on top of 1,000. The screen's count of finished work must then have
// grown by 3,000.
import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {bounded, percent} from '../figures.js';
import {completionLine, spawns, startLine} from '../inputs/events-log.js';
import {countCpu} from '../measure.js';
import {Terminal, wholeFrame} from '../terminal.js';
import {crewTop, eventsLog} from '../workspace.js';

const rowGap = 10;
const runningAtOnce = 10;

const rows = 6000;

export async function stream() {
	// As from two machines, one of whose clocks is behind.
	const halfLate = (number) => (number % 2) * 5 * 60_000;
	const figures = await Promise.all([
		pour('100 rows a second for a minute', eventsLog(1000), () => 0),
		pour('The same with half the spawns 5 minutes late', eventsLog(1001), halfLate),
	]);
	return figures.flat();
}

async function pour(work, log, latenessOf) {
	const terminal = new Terminal(crewTop(log));
	await terminal.shows(wholeFrame);
	const before = workDone(terminal);
	const cpu = countCpu(terminal.pid);
	const began = performance.now();
	for (const [index, write] of writers(rows / 2, latenessOf).entries()) {
		await sleep(Math.max(0, began + index * rowGap - performance.now()));
		fs.appendFileSync(log, write());
	}
	const share = cpu();
	await sleep(1500);
	const lost = Math.abs(before + rows / 2 - workDone(terminal));
	return [
		bounded(`${work}: share of a core`, share, 0.15, percent),
		bounded('… spawns missing from the count of finished work', lost, 0, String),
	];
}

/** For each row, a function that writes it with the time of its writing. */
function writers(count, latenessOf) {
	const source = spawns(3);
	const rows = Array.from({length: count}, (_, number) => {
		// With no ticket, each spawn is one item of work, which is done only once both rows are read.
		const spawn = {...source.next().value, task: null};
		const writer = (line) => () => line(spawn, Date.now() - latenessOf(number));
		return [
			{order: number, write: writer(startLine)},
			{order: number + runningAtOnce, write: writer(completionLine)},
		];
	});
	return rows
		.flat()
		.sort((a, b) => a.order - b.order)
		.map(({write}) => write);
}

function workDone(terminal) {
	return Number(/done ([\d,]+)/.exec(terminal.screen)[1].replaceAll(',', ''));
}
