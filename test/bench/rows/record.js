// `snapshot --json` on a Crew Record that has one work item and two deliveries for every four
// events.
// The parsed record stays in memory beside its timeline.
import assert from 'node:assert/strict';
import {bounded, compared, megabytes} from '../figures.js';
import {writeRecord} from '../inputs/record.js';
import {highestPeak, interleave, medianTime, weighed} from '../measure.js';
import {at, crewTop} from '../workspace.js';

export async function record() {
	const trials = [1_000_000, 100_000].map((events) => {
		const file = at(`record-${events}.json`);
		writeRecord(file, events);
		return () => weighed(crewTop('snapshot', '--json', file));
	});
	const [large, small] = await interleave(3, trials);
	const {sources, work} = JSON.parse(large[0].stdout);
	assert.deepEqual([sources[0].skipped, work.completed], [0, 250_000]);
	const name = 'Crew Record of 1,000,000 events, against 100,000';
	return [
		compared(name, medianTime(large), medianTime(small), 11),
		bounded('… peak memory', highestPeak(large), 1e9, megabytes),
	];
}
