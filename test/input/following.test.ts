import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {figures, jsonAt, load} from '../support/crew.ts';
import {commissioned, complete, event, minutes, nudge, start} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';
import {followAtRest as follow} from '../support/stepping.ts';

const now = (inputs) => figures(jsonAt(inputs, minutes(10)));
const nudges = (inputs) => now(inputs).nudges;
const counts = (inputs) => inputs.reports.map(({rows, skipped}) => [rows, skipped]);

describe.each([
	['file events', false],
	['polling', true],
])('with %s', (_name, poll) => {
	test('appended rows appear', async () => {
		const place = scratch();
		const inputs = await follow(place.write('log.jsonl', [nudge(0)]), {poll});
		place.append('log.jsonl', [nudge(1), nudge(2)]);
		await expect.poll(() => nudges(inputs)).toBe(3);
	});

	test('a log may be created late, with its folders', async () => {
		const place = scratch();
		const inputs = await follow(place.at('a/b/log.jsonl'), {poll});
		expect(inputs.reports).toMatchObject([{isMissing: true}]);
		place.write('a/b/log.jsonl', [nudge(0)]);
		await expect.poll(() => nudges(inputs)).toBe(1);
		expect(inputs.reports).toMatchObject([{isMissing: false, trouble: undefined}]);
	});

	test("a project's sources are picked up as they are created", async () => {
		const place = scratch();
		fs.mkdirSync(place.at('.git'));
		const inputs = await follow(place.folder, {poll});
		place.write('.crew/events.jsonl', [commissioned(0, 'W-1')]);
		await expect.poll(() => now(inputs).open).toEqual(['W-1']);
		place.write('.agentic/events.jsonl', [start(1, 'engineer', {task: 'T-1'})]);
		await expect.poll(() => now(inputs).open).toEqual(['T-1', 'W-1']);
	});

	test('a rotated log is followed by its name', async () => {
		const place = scratch();
		const log = place.write('events.jsonl', [start(0, 'engineer', {task: 'T-1'})]);
		const inputs = await follow(log, {poll});
		fs.renameSync(log, place.at('events-prev.jsonl'));
		place.append('events.jsonl', [complete(5, 'engineer', {task: 'T-1'})]);
		await expect.poll(() => now(inputs)).toMatchObject({open: [], completed: 1});
	});
});

describe('a named pipe', () => {
	test('is read as rows come, from one writer after another', async () => {
		const pipe = scratch().at('pipe');
		execFileSync('mkfifo', [pipe]);
		const inputs = await follow(pipe);
		for (const count of [1, 2, 3]) {
			fs.writeFileSync(pipe, jsonLines([nudge(count)]));
			await expect.poll(() => nudges(inputs)).toBe(count);
		}
		expect(counts(inputs)).toEqual([[3, 0]]);
	});

	test('keeps its rows when it is deleted and its writer leaves', async () => {
		const pipe = scratch().at('pipe');
		execFileSync('mkfifo', [pipe]);
		const inputs = await follow(pipe);
		const writer = fs.openSync(pipe, 'w');
		fs.writeSync(writer, jsonLines([commissioned(0, 'W-1'), event(1, 'completed', {work: 'W-1'})]));
		fs.rmSync(pipe);
		fs.closeSync(writer);
		await expect.poll(() => inputs.reports).toMatchObject([{hasEnded: true, rows: 2}]);
		expect(now(inputs).completed).toBe(1);
	});

	test('that is only found does not hold up a command that reads once', async () => {
		const place = scratch();
		fs.mkdirSync(place.at('.crew'));
		execFileSync('mkfifo', [place.at('.crew/events.jsonl')]);
		const {reports} = await load(place.folder);
		expect(reports).toMatchObject([{failure: {cause: 'a pipe; name it to have it read'}}]);
	});
});
