import assert from 'node:assert/strict';
import {compared} from '../figures.js';
import {interleave, median, medianTime, timed} from '../measure.js';
import {timeToFirstFrame} from '../terminal.js';
import {crewTop, eventsLog} from '../workspace.js';

export async function start() {
	const log = eventsLog(1000);
	const [bare, frame, status] = await interleave(21, [
		() => timed([process.execPath, '-e', '0']),
		() => timeToFirstFrame(crewTop(log)),
		() => timed(crewTop('status', log)),
	]);
	assert.match(status[0].stdout, /\d+ (working|stalled|idle)/);
	return [
		compared('First frame on 1,000 rows, against `node -e 0`', median(frame), medianTime(bare), 8),
		compared(
			'`status` on 1,000 rows, against `node -e 0`',
			medianTime(status),
			medianTime(bare),
			3,
		),
	];
}
