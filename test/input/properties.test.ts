import fs from 'node:fs';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {crewEventsLog, dinostackLog, seeded} from '../support/arbitraries.ts';
import {jsonAt, load} from '../support/crew.ts';
import {minutes} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';
import {stepThrough} from '../support/stepping.ts';

const rowsOf = (log) => log.map(([, row]) => row);

describe.each([
	['DinoStack', dinostackLog, 'engineer', 's1'],
	['crew events', crewEventsLog, 'ada', 'S1'],
])('a %s log', (_name, logs, agent, sprint) => {
	test('later rows change nothing in the view of an earlier time', async () => {
		const place = scratch();
		const later = fc.constantFrom(0, 0.2, 16, 31, 61, 24 * 60);
		const views = fc.constantFrom({}, {agents: [agent]}, {sprints: [sprint]}, {window: 20});
		const property = fc.asyncProperty(
			logs,
			fc.nat(),
			later,
			views,
			async (log, row, wait, view) => {
				const minute = log[row % log.length][0] + wait;
				const since = view.window && minutes(minute - view.window);
				const snapshotOf = async (part) => {
					const inputs = await load(place.write('log', rowsOf(part)));
					return {...jsonAt(inputs, minutes(minute), {...view, since}), sources: undefined};
				};
				expect(await snapshotOf(log)).toEqual(await snapshotOf(log.filter(([at]) => at <= minute)));
			},
		);
		await fc.assert(property, seeded(300));
	});

	test('gives the same crew in any chunks, and in any order of arrival', async () => {
		const place = scratch();
		const arrivals = logs.chain((log) =>
			fc.oneof(fc.constant(log), fc.shuffledSubarray(log, {minLength: log.length})),
		);
		const property = fc.asyncProperty(arrivals, fc.array(fc.nat()), async (log, offsets) => {
			const bytes = Buffer.from(`\uFEFF${jsonLines(rowsOf(log)).replace('\n', '\r\ntorn\n\n')}`);
			const cuts = offsets.map((offset) => offset % bytes.length).sort((a, b) => a - b);
			const file = place.write('log', '');
			const {inputs, look} = await stepThrough(file);
			for (const [index, end] of [...cuts, bytes.length].entries()) {
				fs.appendFileSync(file, bytes.subarray(cuts[index - 1] ?? 0, end));
				await look();
			}
			inputs.files.close();
			const atOnce = await load(file);
			for (const at of [log[0][0], log.at(-1)[0] + 31].map(minutes)) {
				expect(jsonAt(inputs, at)).toEqual(jsonAt(atOnce, at));
			}
		});
		await fc.assert(property, seeded(40));
	});
});
