// `snapshot --json` on a DinoStack log. The floor reads 64 KB chunks and calls `JSON.parse` on each
// line, and lnav counts the rows by agent.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {bounded, compared, megabytes, notInstalled} from '../figures.js';
import {lnav} from '../lnav.js';
import {highestPeak, interleave, medianTime, timed, weighed} from '../measure.js';
import {crewTop, eventsLog, isInstalled, probe} from '../workspace.js';

const query = ';SELECT agent, count(*) FROM dinostack GROUP BY agent';

export async function load() {
	const log = eventsLog(1_000_000);
	const tenth = eventsLog(100_000);
	const hasLnav = isInstalled('lnav');
	const [ours, bare, smaller, peer] = await interleave(3, [
		() => weighed(crewTop('snapshot', '--json', log)),
		() => timed([process.execPath, probe('parse-chunks.js'), log]),
		() => weighed(crewTop('snapshot', '--json', tenth)),
		() => hasLnav && timed(lnav('-n', '-c', query, log)),
	]);
	const [{rows, skipped}] = JSON.parse(ours[0].stdout).sources;
	assert.deepEqual([rows, skipped, Number(bare[0].stdout)], [1_000_000, 0, 1_000_000]);
	if (hasLnav) assert.match(peer[0].stdout, /engineer +\d{6}/);

	const time = medianTime(ours);
	const size = megabytes(fs.statSync(log).size);
	const againstLnav = "… against lnav's group-by";
	return [
		compared(
			`\`snapshot --json\` on 1,000,000 rows (${size}), against bare \`JSON.parse\``,
			time,
			medianTime(bare),
			2.5,
		),
		hasLnav ? compared(againstLnav, time, medianTime(peer), 1) : notInstalled(againstLnav, 'lnav'),
		compared('… against 100,000 rows', time, medianTime(smaller), 12),
		bounded('… peak memory', highestPeak(ours), 400e6, megabytes),
	];
}
