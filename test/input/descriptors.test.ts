// A screen that stays up for weeks must not use up its file descriptors.
import fs from 'node:fs';
import {expect, onTestFinished, test, vi} from 'vitest';
import {day, hour} from '../../source/text/duration.ts';
import {nudge} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {stepThrough} from '../support/stepping.ts';

/** Returns a function that counts the files opened from now on and not yet closed. */
function countOpenFiles() {
	const opened = vi.spyOn(fs, 'openSync');
	onTestFinished(() => vi.restoreAllMocks());
	const identity = (stats) => `${stats.dev}:${stats.ino}`;
	return (...files) => {
		const wanted = files.map((file) => identity(fs.statSync(file)));
		const descriptors = new Set(opened.mock.results.map(({value}) => value));
		return [...descriptors].filter((descriptor) => {
			try {
				return wanted.includes(identity(fs.fstatSync(descriptor)));
			} catch {
				return false;
			}
		}).length;
	};
}

test('a rotated file stays open for its writer, and is closed after a silent hour', async () => {
	const [place, openCount] = [scratch(), countOpenFiles()];
	const log = place.write('log.jsonl', [nudge(0)]);
	const {look} = await stepThrough(log);
	fs.renameSync(log, place.at('archived'));
	place.write('log.jsonl', [nudge(1)]);
	await look();
	expect(openCount(place.at('archived'))).toBe(1);

	const now = performance.now.bind(performance);
	vi.spyOn(performance, 'now').mockImplementation(() => now() + hour + 1);
	await look();
	expect([openCount(place.at('archived')), openCount(log)]).toEqual([0, 1]);
});

test('a log that grows or is truncated holds one descriptor', async () => {
	const [place, openCount] = [scratch(), countOpenFiles()];
	const log = place.write('log.jsonl', [nudge(0)]);
	const {look} = await stepThrough(log);
	for (const [minute, change] of [place.append, place.write, place.append].entries()) {
		change('log.jsonl', [nudge(minute + 1)]);
		await look();
		expect(openCount(log)).toBe(1);
	}
});

test('a log that was only found, and is days old, holds none', async () => {
	const [place, openCount] = [scratch(), countOpenFiles()];
	const log = place.write('.crew/events.jsonl', [nudge(0)]);
	const then = new Date(Date.now() - 2 * day);
	fs.utimesSync(log, then, then);
	const {inputs} = await stepThrough(place.folder);
	expect([inputs.reports[0].rows, openCount(log)]).toEqual([1, 0]);
});
