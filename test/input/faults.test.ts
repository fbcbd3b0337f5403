import {execFile} from 'node:child_process';
import {EventEmitter} from 'node:events';
import fs from 'node:fs';
import {syncBuiltinESMExports} from 'node:module';
import {promisify} from 'node:util';
import {expect, onTestFinished, test, vi} from 'vitest';
import {Follower} from '../../source/input/following/follower.ts';
import {jsonAt, load} from '../support/crew.ts';
import {minutes, nudge} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {followAtRest, stepThrough} from '../support/stepping.ts';

const nudges = (inputs) => jsonAt(inputs, minutes(1e4)).nudges?.total;
const systemError = (code) => Object.assign(new Error(code), {code});

/** Runs a script in another process, with `fs`, `log`, `row(number)` and `pause()` at hand. */
function writer(log, name, script) {
	const preamble = `
		const fs = require('node:fs');
		const [log, to] = process.argv.slice(1);
		const at = number => new Date(${minutes(0)} + number * 1000).toISOString();
		const row = number => JSON.stringify({at: at(number), type: 'delivery', from: 'operator', to}) + '\\n';
		const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);`;
	return promisify(execFile)(process.execPath, ['-e', preamble + script, log, name]);
}

function replaceInFs(name, implementation) {
	const spy = vi.spyOn(fs, name).mockImplementation(implementation);
	syncBuiltinESMExports();
	const restore = () => {
		spy.mockRestore();
		syncBuiltinESMExports();
	};
	onTestFinished(restore);
	return restore;
}

test('several writers at once lose no row', async () => {
	const log = scratch().at('log.jsonl');
	const inputs = await followAtRest(log);
	const script = `for (let n = 0; n < 500; n++) { fs.appendFileSync(log, row(n)); if (n % 5 === 0) pause(); }`;
	await Promise.all(['a', 'b', 'c'].map((name) => writer(log, name, script)));
	await expect
		.poll(() => jsonAt(inputs, minutes(60)).nudges?.by_recipient)
		.toEqual({a: 500, b: 500, c: 500});
	expect(inputs.reports).toMatchObject([{rows: 1500, skipped: 0}]);
});

test.each([
	['to a new name', `fs.renameSync(log, log + '.' + n)`],
	[
		'down a line of numbers',
		`for (let k = 40; k >= 0; k--) {
			const from = k ? log + '.' + k : log;
			if (fs.existsSync(from)) fs.renameSync(from, log + '.' + (k + 1));
		}`,
	],
	['by copy and truncation', `fs.copyFileSync(log, log + '.' + n); fs.truncateSync(log)`],
])('rotation in a burst, %s, loses no row and counts none twice', async (_name, rotate) => {
	const log = scratch().write('log.jsonl', [nudge(-1)]);
	const inputs = await followAtRest(log);
	await writer(
		log,
		'ada',
		`for (let n = 1; n <= 610; n++) {
			fs.appendFileSync(log, row(n));
			if (n % 20 === 0) { ${rotate}; }
			if (n % 7 === 0) pause();
		}`,
	);
	await expect.poll(() => nudges(inputs)).toBe(611);
});

test.each([
	['named', '.crew/events.jsonl'],
	['found', '.'],
])('a %s log is followed after its folder is deleted and made again', async (_name, named) => {
	const place = scratch();
	place.write('.crew/events.jsonl', [nudge(0)]);
	const inputs = await followAtRest(place.at(named));
	for (const count of [2, 4]) {
		fs.rmSync(place.at('.crew'), {recursive: true});
		if (count === 2) await expect.poll(() => inputs.reports[0].isMissing).toBe(true);
		place.write('.crew/events.jsonl', [nudge(count)]);
		await expect.poll(() => nudges(inputs)).toBe(count);
		place.append('.crew/events.jsonl', [nudge(count + 1)]);
		await expect.poll(() => nudges(inputs)).toBe(count + 1);
	}
});

// File modes do not stop root, so the refusal is put in by hand.
test.each([
	['openSync', 'EACCES', 'permission denied'],
	['readSync', 'EIO', 'EIO'],
])(
	'a log that turns unreadable (%s) says so, keeps its rows and recovers',
	async (name, code, trouble) => {
		const place = scratch();
		const {inputs, look} = await stepThrough(place.write('log.jsonl', [nudge(0)]));
		place.append('log.jsonl', [nudge(1)]);
		const restore = replaceInFs(name, () => {
			throw systemError(code);
		});
		await look();
		restore();
		expect([nudges(inputs), inputs.reports[0].trouble]).toEqual([1, trouble]);
		await look();
		expect([nudges(inputs), inputs.reports[0].trouble]).toEqual([2, undefined]);
	},
);

test('a rotated log that can no longer be read does not stop the new one', async () => {
	const place = scratch();
	const log = place.write('log.jsonl', [nudge(0)]);
	const {inputs, look} = await stepThrough(log);
	const {ino} = fs.statSync(log);
	const {readSync} = fs;
	fs.renameSync(log, place.at('gone'));
	place.write('log.jsonl', [nudge(1)]);
	replaceInFs('readSync', (descriptor, ...rest) => {
		if (fs.fstatSync(descriptor).ino === ino) throw systemError('ESTALE');
		return readSync(descriptor, ...rest);
	});
	await look();
	expect([nudges(inputs), inputs.reports[0].trouble]).toEqual([2, undefined]);
});

test.each([
	[
		'the limit on file watches is reached',
		() => {
			throw systemError('ENOSPC');
		},
	],
	[
		'file events failed (EIO)',
		() => {
			const watcher = Object.assign(new EventEmitter(), {close() {}});
			setTimeout(() => watcher.emit('error', systemError('EIO')), 10);
			return watcher;
		},
	],
])('it polls, and says why: %s', async (why, watch) => {
	replaceInFs('watch', watch);
	const place = scratch();
	const inputs = await load(place.write('log.jsonl', [nudge(0)]), {live: true});
	const follower = new Follower(inputs, () => {});
	onTestFinished(() => {
		follower.stop();
		inputs.files.close();
	});
	await follower.start(false);
	await expect.poll(() => follower.polling).toBe(why);
	for (const count of [2, 3]) {
		place.append('log.jsonl', [nudge(count)]);
		await expect.poll(() => nudges(inputs)).toBe(count);
	}
});

test('symbolic links that form a loop neither hang it nor double a row', async () => {
	const place = scratch();
	place.write('logs/log.jsonl', [nudge(0)]);
	place.write('shop/.crew/events.jsonl', [nudge(1)]);
	fs.symlinkSync('..', place.at('logs/up'));
	fs.symlinkSync('.', place.at('shop/again'));
	fs.symlinkSync('loop.jsonl', place.at('loop.jsonl'));
	const inputs = await followAtRest(place.folder);
	expect([nudges(inputs), inputs.reports.length]).toEqual([2, 3]);
	expect(inputs.crew.unread).toMatchObject([{path: place.at('loop.jsonl')}]);
	const {reports} = await load(place.at('loop.jsonl'));
	expect(reports).toMatchObject([{failure: {cause: 'its symbolic links form a loop'}}]);
});
