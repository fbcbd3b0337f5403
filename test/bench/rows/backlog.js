// The cost of a row must not depend on how much its agent already holds.
// A crew-events item has a commission and a step. A DinoStack item has a running spawn, and a
// finished one whose rows have no id.
// One case is known to break that rule: on a live screen, each batch of crew events renews all the
// work that its senders hold.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {compared} from '../figures.js';
import {interleave, medianTime, timed} from '../measure.js';
import {at, crewTop} from '../workspace.js';

/** Each gives the rows of one item, which stays open. */
const formats = {
	'crew events': (time, agent, work) => [
		{at: time, type: 'commissioned', work, to: agent},
		{at: time, type: 'progress', work, from: agent},
	],
	DinoStack: (ts, agent, work) => {
		const row = (event, task, call) => {
			const data = {session_uuid: agent, tool_use_id: call};
			return {ts, phase: 'work', event, agent, task_id: task, data};
		};
		const other = `${work}-done`;
		return [
			row('spawn_start', work, work),
			row('spawn_start', other),
			row('spawn_complete', other),
		];
	},
};

export async function backlog() {
	const figures = [];
	for (const [format, rowsOf] of Object.entries(formats)) {
		for (const items of [20_000, 200_000]) {
			const logs = [1, items / 10].map((agents) => write(rowsOf, items, agents));
			const [one, spread] = await interleave(
				3,
				logs.map((log) => () => timed(crewTop('status', log))),
			);
			assert.equal(one[0].stdout, '1 working\n');
			const work = `${items.toLocaleString('en')} open items of ${format} on one agent, against ten on each`;
			figures.push(compared(work, medianTime(one), medianTime(spread), 2));
		}
	}
	return figures;
}

/** A synthetic log of the last minute. */
function write(rowsOf, items, agents) {
	const start = Date.now() - 60_000;
	const rows = Array.from({length: items}, (_, index) => {
		const time = new Date(start + (index * 60_000) / items).toISOString();
		return rowsOf(time, `agent-${index % agents}`, `W-${index}`);
	});
	const log = at(`backlog-on-${agents}.jsonl`);
	fs.writeFileSync(
		log,
		`${rows
			.flat()
			.map((row) => JSON.stringify(row))
			.join('\n')}\n`,
	);
	return log;
}
