import fs from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {figures, jsonAt, load} from '../support/crew.ts';
import {commissioned, complete, event, minutes, nudge, start} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';
import {stepThrough} from '../support/stepping.ts';

const now = (inputs) => figures(jsonAt(inputs, minutes(60)));
const nudges = (inputs) => now(inputs).nudges;
const counts = ({reports}) =>
	Object.fromEntries(reports.map((each) => [path.basename(each.path), [each.rows, each.skipped]]));

async function followed(rows = [nudge(0), nudge(1)]) {
	const place = scratch();
	const log = place.write('log.jsonl', rows);
	const add = (content) => place.append('log.jsonl', content);
	return {place, log, add, ...(await stepThrough(log))};
}

describe('a half-written line', () => {
	test('waits for its end, even in the middle of a character', async () => {
		const {add, look} = await followed();
		const bytes = Buffer.from(jsonLines([nudge(2, '李')]));
		const cut = bytes.indexOf('李') + 1;
		add(bytes.subarray(0, cut));
		expect(counts(await look())).toEqual({'log.jsonl': [2, 0]});
		add(bytes.subarray(cut));
		expect(jsonAt(await look(), minutes(5)).nudges.by_recipient).toEqual({ada: 2, 李: 1});
	});

	test('may be the first', async () => {
		const line = jsonLines([nudge(0)]);
		const {inputs, add, look} = await followed(line.slice(0, 20));
		expect(inputs.reports).toMatchObject([{rows: 0, skipped: 0, failure: undefined}]);
		add(line.slice(20));
		expect(counts(await look())).toEqual({'log.jsonl': [1, 0]});
	});

	test('that lacks only its newline counts at once, and keeps the line numbers right', async () => {
		const {inputs, add, look} = await followed(JSON.stringify(nudge(0)));
		expect(nudges(inputs)).toBe(1);
		add('\ntorn\n');
		expect(nudges(await look())).toBe(1);
		expect(inputs.reports[0].problems).toMatchObject([{line: 2}]);
	});

	test('is a bad row once the file is truncated', async () => {
		const {place, add, look} = await followed();
		add('{"at":');
		await look();
		place.write('log.jsonl', [nudge(2)]);
		expect(counts(await look())).toEqual({'log.jsonl': [3, 1]});
	});
});

describe('rotation', () => {
	test('loses no row that was written just before it, or to the old file after it', async () => {
		const {place, log, add, look} = await followed();
		add([nudge(2)]);
		fs.renameSync(log, place.at('elsewhere'));
		add([nudge(3)]);
		expect(nudges(await look())).toBe(4);
		place.append('elsewhere', [nudge(4)]);
		expect(nudges(await look())).toBe(5);
	});

	test.each([
		['a new log is there', true],
		['the log is missing', false],
	])('may happen several times between two looks, at which %s', async (_name, isThere) => {
		const {place, log, add, look} = await followed();
		let written = 2;
		for (let round = 0; round < 6; round++) {
			add([nudge(written++)]);
			fs.renameSync(log, place.at(`log.jsonl.${round}`));
			if (isThere) add([nudge(written++)]);
			if (round % 2 === 1) expect(nudges(await look())).toBe(written);
		}
	});

	test('by copy and truncation counts each row once', async () => {
		const {place, log, add, look} = await followed();
		add([nudge(2)]);
		fs.copyFileSync(log, place.at('log.jsonl.1'));
		fs.truncateSync(log);
		add([nudge(3)]);
		expect(nudges(await look())).toBe(4);
	});

	test('moves the evidence to the name that the file has now', async () => {
		const place = scratch();
		place.write('.agentic/events-prev.jsonl', '');
		const log = place.write('.agentic/events.jsonl', [start(0, 'engineer', {task: 'T-1'})]);
		const {look} = await stepThrough(place.folder);
		fs.renameSync(log, place.at('.agentic/events-prev.jsonl'));
		place.write('.agentic/events.jsonl', [start(50, 'architect')]);
		const inputs = await look();
		expect(jsonAt(inputs, minutes(60)).stalls.open[0].origin).toMatch(/events-prev\.jsonl:1$/);
		expect(counts(inputs)).toEqual({'events-prev.jsonl': [1, 0], 'events.jsonl': [1, 0]});
	});

	test('does not bring in an archive from before the watch began', async () => {
		const {place, log, add, look} = await followed();
		fs.utimesSync(place.write('log.jsonl.9', [nudge(-5)]), 1000, 1000);
		fs.renameSync(log, place.at('log.jsonl.1'));
		add([nudge(2)]);
		expect(nudges(await look())).toBe(3);
	});
});

describe('truncation', () => {
	test.each([
		['shorter', [nudge(2)]],
		['as long', [nudge(2), nudge(3)]],
		['longer', [nudge(2), nudge(3), nudge(4)]],
	])('keeps the history when the file is then %s', async (_name, rows) => {
		const {place, look} = await followed();
		place.write('log.jsonl', rows);
		expect(nudges(await look())).toBe(2 + rows.length);
	});

	test('is noticed where rows differ only near their start', async () => {
		const padded = (minute) => ({...nudge(minute), padding: 'x'.repeat(600)});
		const {place, look} = await followed([padded(0)]);
		place.write('log.jsonl', [padded(1)]);
		expect(nudges(await look())).toBe(2);
	});

	test('followed by the same rows counts them once', async () => {
		const {place, log, look} = await followed();
		fs.truncateSync(log);
		expect(nudges(await look())).toBe(2);
		place.write('log.jsonl', [nudge(0), nudge(1), nudge(2)]);
		const inputs = await look();
		expect([nudges(inputs), counts(inputs)]).toEqual([3, {'log.jsonl': [3, 0]}]);
	});
});

describe('a file renamed over the log', () => {
	test('carries on from it if it is a longer copy', async () => {
		const {place, log, add, look} = await followed();
		fs.renameSync(place.write('copy', [nudge(0), nudge(1), nudge(2)]), log);
		await look();
		add([nudge(3)]);
		const inputs = await look();
		expect([nudges(inputs), counts(inputs)]).toEqual([4, {'log.jsonl': [4, 0]}]);
	});

	test('adds only the rows that are new if it overlaps', async () => {
		const {place, log, look} = await followed();
		fs.renameSync(place.write('copy', [nudge(1), nudge(2)]), log);
		expect(nudges(await look())).toBe(3);
	});
});

describe('time order', () => {
	const story = [
		start(0, 'engineer', {task: 'T-1'}),
		complete(5, 'engineer', {task: 'T-1'}),
		start(6, 'skeptic', {task: 'T-1'}),
		complete(9, 'skeptic', {task: 'T-1', signed_off: true}),
	];
	const told = {open: [], completed: 1, stalls: [0, 0]};

	test('holds across the files of one log', async () => {
		const place = scratch();
		const files = [
			place.write('b.jsonl', [story[1], story[3]]),
			place.write('a.jsonl', [story[0], story[2]]),
		];
		expect(now(await load(files))).toMatchObject(told);
	});

	test('holds within a file', async () => {
		expect(now(await load(scratch().write('log.jsonl', story.toReversed())))).toMatchObject(told);
	});

	test('holds for a row that is appended late', async () => {
		const {inputs, add, look} = await followed([story[0], story[2], story[3]]);
		expect(now(inputs).stalls).toEqual([1, 1]);
		add([story[1]]);
		expect(now(await look())).toMatchObject(told);
	});

	test('holds after a row dated far ahead', async () => {
		const {add, look} = await followed([commissioned(0, 'W-1'), nudge(1e6)]);
		add([event(5, 'completed', {work: 'W-1'})]);
		expect(now(await look())).toMatchObject(told);
	});
});

describe('one file under several names', () => {
	test.each([
		['the same path', (log) => log],
		['its folder', (log) => path.dirname(log)],
		['a symbolic link', (log, other) => fs.symlinkSync(log, other) ?? other],
		['a hard link', (log, other) => fs.linkSync(log, other) ?? other],
	])('counts once: %s', async (_name, rename) => {
		const place = scratch();
		const log = place.write('log.jsonl', [nudge(0), nudge(0)]);
		const inputs = await load([log, rename(log, place.at('other.jsonl'))]);
		expect([nudges(inputs), counts(inputs)]).toEqual([2, {'log.jsonl': [2, 0]}]);
	});
});

test('a copy that holds a row more often than its original adds the difference', async () => {
	const place = scratch();
	place.write('a.jsonl', [nudge(0)]);
	place.write('b.jsonl', [nudge(0), nudge(0), nudge(0)]);
	expect(nudges(await load(place.folder))).toBe(3);
});
