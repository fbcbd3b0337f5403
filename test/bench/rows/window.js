// A live screen with `--since 5m` follows 200 records a second, by a clock that skips a minute at a
// time. Memory rises and falls by a tenth as turns are let go, so it is averaged over ten minutes:
// once the window is full, and again an hour later.
// Some growth is expected for the first day, because alerts remember each finished turn that long.
import fs from 'node:fs';
import {claudeTelemetry} from '../../support/telemetry.js';
import {Clock} from '../clock.js';
import {bounded, compared, megabytes} from '../figures.js';
import {fleetWriter, lineOf} from '../inputs/telemetry.js';
import {wholeFrame} from '../terminal.js';
import {WatchedScreen} from '../watched-screen.js';
import {at} from '../workspace.js';

const minute = 60_000;
const measuredMinutes = 60;
const averagedMinutes = 10;
/** "Flat" allows this many bytes an hour, for the noise of the measurement. */
const flat = 10e6;

export async function window() {
	return figuresOf('Telemetry of 1,000 endless sessions', await follow({fullAfter: 10}));
}

/** A session that has ended stays "your turn", and so in the window, for an hour. */
export async function turnover() {
	return figuresOf('Telemetry of half-hour sessions', await follow({fullAfter: 100, turns: 16}));
}

function figuresOf(work, [early, late]) {
	const growth = ((late.heap - early.heap) / measuredMinutes) * 60;
	const heap = `${work}, once the window is full: an hour's growth of ${megabytes(early.heap)} of heap`;
	return [
		bounded(heap, growth, flat, megabytes),
		compared('… resident memory an hour on', late.resident, early.resident, 1.1, megabytes),
	];
}

async function follow({fullAfter, turns}) {
	const file = at('window.jsonl');
	const minutes = fullAfter + measuredMinutes + averagedMinutes;
	const origin = Date.now() - minutes * minute;
	const clock = new Clock(origin);
	const writeUntil = fleetWriter(file, origin, turns);
	writeUntil(origin + 1000);
	const screen = new WatchedScreen(['--since', '5m', file], {clock});
	await screen.shows(wholeFrame);
	const sizes = [];
	for (let count = 1; count <= minutes; count++) {
		await clock.skipTo(origin + count * minute);
		writeUntil(origin + count * minute);
		fs.appendFileSync(file, marker(origin, count).map(lineOf).join(''));
		await screen.shows(new RegExp(`marker@minute-${count}\\b`));
		if (count > fullAfter) sizes.push(await screen.memory());
	}
	await screen.quit();
	fs.rmSync(file);
	return [sizes.slice(0, averagedMinutes), sizes.slice(-averagedMinutes)].map(averageOf);
}

function averageOf(sizes) {
	const mean = (field) => sizes.reduce((total, size) => total + size[field], 0) / sizes.length;
	return {heap: mean('heap'), resident: mean('resident')};
}

/** A failed turn heads "needs you", which proves that all before it was read. The last one ends. */
function marker(origin, count) {
	const [last, next] = [count - 1, count].map((each) =>
		claudeTelemetry(`marker-${each}`, {origin, project: 'marker', host: `minute-${each}`}),
	);
	const second = count * 60;
	return [
		...[last.prompt(second - 3), last.stop(second - 2, 'end_turn'), last.end(second - 1)],
		...[next.prompt(second - 3), next.error(second - 2), next.end(second - 1)],
	];
}
