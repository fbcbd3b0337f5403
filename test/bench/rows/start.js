// From the start of the process to the first whole frame, or to the exit of `status`.
// Node compiles the bundle at every start, which is much of both.
import assert from 'node:assert/strict';
import {compared} from '../figures.js';
import {interleave, median, medianTime, timed} from '../measure.js';
import {timeToFirstFrame} from '../terminal.js';
import {crewTop, eventsLog} from '../workspace.js';

export async function start() {
	const log = eventsLog(100);
	const [bare, frame, status] = await interleave(21, [
		() => timed([process.execPath, '-e', '0']),
		() => timeToFirstFrame(crewTop(log)),
		() => timed(crewTop('status', log)),
	]);
	assert.match(status[0].stdout, /\d+ (working|stalled|idle)/);
	const against = 'on 100 rows, against `node -e 0`';
	return [
		compared(`First frame ${against}`, median(frame), medianTime(bare), 8),
		compared(`\`status\` ${against}`, medianTime(status), medianTime(bare), 3),
	];
}
