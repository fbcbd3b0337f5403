// Several crew-tops write at once, with no lock, and the history ends up as if there had been one.
import fs from 'node:fs';
import fc from 'fast-check';
import {expect, onTestFinished, test, vi} from 'vitest';
import {totalsBy} from '../../source/crew/totals/totals.ts';
import {HistoryStore} from '../../source/history/history-store.ts';
import {keyOf} from '../../source/history/session-records.ts';
import {formats} from '../../source/input/formats.ts';
import {Inputs} from '../../source/input/inputs.ts';
import {seeded} from '../support/arbitraries.ts';
import {load, snapshotAt} from '../support/crew.ts';
import {keptPaths, unzip} from '../support/kept-files.ts';
import {
	crewWithNews,
	rememberingMachine,
	rowsOf,
	turn,
	withFault,
} from '../support/remembered-crew.ts';
import {minutes} from '../support/rows.js';
import {scratch, useEnv} from '../support/scratch.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

test('commands and a screen that run at once, while sessions go on, keep each thing once', async () => {
	const m = rememberingMachine();
	const {end, place} = m;
	const ids = ['s1', 's2', 's3'];
	const gone = m.claude('gone', turn(end - 200, 1));
	for (const id of ids) m.claude(id, turn(end - 190, 2));
	const child = m.start('claude');
	const goneRow = rowsOf(m.stats()).gone;
	fs.rmSync(gone);
	const terminal = m.screen(['--since', '1d']);
	await terminal.shows(/LIVE/);

	let turns = 0;
	const growing = setInterval(() => {
		if (turns === 80) return;
		turns++;
		m.claude(ids[turns % 3], turn(end - 190 + 2 * turns, 10 * turns));
		m.pidFile(child, 's1', ['busy', 'waiting', 'idle'][turns % 3], {waitingFor: 'input'});
	}, 40);
	onTestFinished(() => clearInterval(growing));
	const repeat = async (args) => {
		const outputs = [];
		for (let round = 0; round < 3; round++) {
			const {status, stdout, stderr} = await m.run(args);
			expect({args, status, stderr}).toEqual({args, status: 0, stderr: ''});
			outputs.push(stdout);
		}
		return outputs;
	};
	const others = [['status'], ['snapshot', '--json'], ['report'], ['history']];
	const [answers] = await Promise.all([m.statsArgs, ...others].map(repeat));
	clearInterval(growing);
	terminal.child.kill('SIGTERM');
	await terminal.exited();

	for (const json of answers.map((text) => JSON.parse(text)))
		expect([json.unread, rowsOf(json).gone]).toEqual([[], goneRow]);
	const expected = {...rowsOf(m.stats(['--no-history'])), gone: goneRow};
	expect(rowsOf(m.stats())).toEqual(expected);
	expect(rowsOf(m.remembered())).toEqual(expected);
	const stretches = keptPaths(place).flatMap((file) => unzip(file).stretches ?? []);
	expect(new Set(stretches.map(({report}) => report.status)).size).toBeGreaterThan(2);
}, 60_000);

test('a command that is overtaken in the middle of its write undoes nothing', async () => {
	const m = crewWithNews();
	const held = m.place.at('held');
	// It has read the files, and is to write its first one, to name its second, or to remove the old.
	for (const step of [1, 6, 7]) {
		m.restore();
		const slow = m.run(m.statsArgs, {env: withFault(`hold:${step}`, {HELD: held})});
		await expect.poll(() => fs.existsSync(held)).toBe(true);
		m.claude('asked', turn(m.end - 3 + step / 4, 10_000 * step));
		const expected = m.stats();
		fs.rmSync(held);
		expect(await slow).toMatchObject({status: 0, stderr: ''});
		expect(m.remembered(), `overtaken at step ${step}`).toEqual(expected);
	}
});

/** Commands that run in this process, on a clock that moves only with them. */
function inProcess() {
	const place = scratch();
	useEnv(place.env);
	vi.useFakeTimers({toFake: ['Date'], now: minutes(1000)});
	onTestFinished(() => vi.useRealTimers());
	const history = {folder: place.at('history'), keepFor: Infinity};
	const request = {all: true, cacheFolder: place.at('cache'), history};
	const totals = async (options) => {
		vi.advanceTimersByTime(1000);
		const inputs = await load([], {...request, ...options});
		expect(inputs.crew.unread).toEqual([]);
		return totalsBy(snapshotAt(inputs, minutes(1000)).query, 'agent');
	};
	let turns = 0;
	return {
		totals,
		grow(id) {
			turns++;
			writeTranscripts(place, turn(3 * turns, 2 ** turns)(transcript(id)));
		},
		/** One that has started, and has read nothing yet. */
		start(live) {
			vi.advanceTimersByTime(1000);
			return new Inputs({...request, paths: [], formats, live}, {}, -Infinity);
		},
		remembered() {
			fs.rmSync(place.at('home/claude'), {recursive: true});
			return totals();
		},
	};
}

test('a command that started first and read last keeps the lines that only it saw', async () => {
	const {grow, start, totals, remembered} = inProcess();
	grow('s1');
	const slow = start(false);
	await totals();
	grow('s1');
	await slow.load();
	const expected = await totals({history: undefined});
	expect(await remembered()).toEqual(expected);
});

const moves = fc.array(
	fc.tuple(fc.constantFrom('grow', 'grow', 'read', 'write', 'write', 'write'), fc.nat(2)),
	{minLength: 8, maxLength: 24, size: 'max'},
);

test('in whatever order screens read and write, the latest reading of each session is kept', async () => {
	const property = fc.asyncProperty(moves, async (story) => {
		const {grow, start, totals, remembered} = inProcess();
		const ids = ['s1', 's2', 's3'];
		for (const id of ids) grow(id);
		let expected;
		/** Each screen's write, which goes on by one session at a time. */
		const writes = new Map();
		const finish = (n) => Array.from(writes.get(n) ?? []);
		const read = async (n) => {
			finish(n);
			const inputs = start(true);
			await inputs.load();
			inputs.files.close();
			writes.set(n, inputs.saveInSteps('everything'));
			expected = await totals({history: undefined});
		};
		for (const n of ids.keys()) await read(n);
		for (const [move, n] of story) {
			if (move === 'grow') grow(ids[n]);
			else if (move === 'read') await read(n);
			else writes.get(n).next();
		}
		for (const n of writes.keys()) finish(n);
		expect(await remembered()).toEqual(expected);
	});
	await fc.assert(property, seeded(15));
});

test('what each writer saw of a process and of sleeps is kept once, however old its listing', () => {
	const move = fc.constantFrom('list', 'see', 'see', 'sleep', 'tidy');
	const stories = fc.array(fc.tuple(move, fc.nat(2)), {maxLength: 20, size: 'max'});
	const session = {id: 's1', program: 'claude-code', root: '/synthetic'};
	const property = fc.property(stories, (story) => {
		const settings = {folder: scratch().at('history'), keepFor: Infinity};
		const writers = [0, 1, 2].map(() => new HistoryStore(settings));
		const [stretches, sleeps] = [[], []];
		for (const [index, [move, n]] of story.entries()) {
			const writer = writers[n];
			// They lie too far apart to be joined.
			const [start, end] = [minutes(5 * index), minutes(5 * index + 1)];
			if (move === 'list') writer.files.list();
			if (move === 'tidy') writer.tidy();
			if (move === 'sleep') {
				sleeps.push({start, end});
				writer.machine.update((facts) => ({...facts, sleeps: [...facts.sleeps, {start, end}]}));
			}
			if (move === 'see') {
				stretches.push({agent: 's1', from: start, to: end, path: '', report: {status: 'busy'}});
				writer.sessions.write({session, stretches: stretches.slice(-1)}, start);
			}
		}
		const reader = new HistoryStore(settings);
		expect(reader.sessions.stretchesOf(keyOf(session))).toEqual(stretches);
		expect(reader.machine.read().sleeps).toEqual(sleeps);
		expect([reader, ...writers].flatMap(({files}) => [...files.unread])).toEqual([]);
	});
	fc.assert(property, seeded(50));
});
