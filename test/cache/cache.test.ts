import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {CacheStore} from '../../source/cache/cache-store.ts';
import {seeded} from '../support/arbitraries.ts';
import {output, runAsync} from '../support/command.ts';
import {corpus} from '../support/corpus.ts';
import {follow, jsonAt, load} from '../support/crew.ts';
import {minutes, stamp} from '../support/rows.js';
import {bin, jsonLines, scratch} from '../support/scratch.ts';
import {begin, stories} from '../support/session-stories.ts';
import {marker, transcript, transcriptPath, writeTranscripts} from '../support/transcripts.js';

const s = transcript();
const turn = (minute) => [
	s.prompt(minute),
	s.call(minute, `t${minute}`, 'Bash'),
	s.result(minute, `t${minute}`),
	s.answer(minute + 1),
];

function filesIn(folder) {
	const names = fs.existsSync(folder) ? fs.readdirSync(folder, {recursive: true}).sort() : [];
	return names.map((name) => path.join(folder, name)).filter((file) => fs.statSync(file).isFile());
}

/** Every answer is a function of this. */
function contentOf({sessions, reports}) {
	return JSON.parse(
		JSON.stringify({reports, sessions: sessions.toSorted((a, b) => a.id.localeCompare(b.id))}),
	);
}

/** Makes the files old enough for the cache to trust their times. */
function letSettle() {
	vi.useFakeTimers({toFake: ['Date'], now: Date.now() + 10_000});
	onTestFinished(() => vi.useRealTimers());
}

const edit = (change) => (file, share) => {
	const bytes = fs.readFileSync(file);
	fs.writeFileSync(file, change(bytes, Math.floor(bytes.length * share)));
};
const flipByte = edit((bytes, at) => bytes.fill(bytes[at] ^ 1, at, Math.min(at + 1, bytes.length)));
const cutShort = edit((bytes, at) => bytes.subarray(0, at));

const changesToLogs = [
	() => {},
	cutShort,
	flipByte,
	(file) => fs.utimesSync(file, new Date(), new Date()),
	(file) => fs.appendFileSync(file, '{"type":"user","mess'),
	(file) => {
		const lines = fs.readFileSync(file, 'utf8').split('\n');
		fs.writeFileSync(`${file}.new`, [...lines.slice(1)].join('\n'));
		fs.renameSync(`${file}.new`, file);
	},
];
const changesToCache = [() => {}, () => {}, cutShort, flipByte, (file) => fs.rmSync(file)];

const change = (changes) =>
	fc.tuple(fc.constantFrom(...changes), fc.nat(), fc.double({min: 0, max: 0.99, noNaN: true}));

function apply([action, choice, share], folder) {
	const files = filesIn(folder);
	if (files.length > 0) action(files[choice % files.length], share);
}

test('the cache changes nothing, whatever is done to the logs and to itself', () => {
	const rounds = fc.array(fc.tuple(change(changesToLogs), change(changesToCache)), {
		minLength: 3,
		maxLength: 6,
	});
	return fc.assert(
		fc.asyncProperty(stories, rounds, async (story, changes) => {
			const {add, paths} = begin();
			const cacheFolder = scratch().at('cache');
			const perRound = Math.ceil(story.length / changes.length);
			for (const [round, [toLog, toCache]] of changes.entries()) {
				add(story.slice(round * perRound, (round + 1) * perRound));
				apply(toLog, paths[0]);
				apply(toCache, cacheFolder);
				expect(contentOf(await load(paths, {cacheFolder}))).toEqual(contentOf(await load(paths)));
			}
		}),
		seeded(40),
	);
});

test.each([...corpus].filter(([name]) => name.endsWith('.jsonl')))(
	'%s is read the same when the cache takes it up after each line',
	async (name, text) => {
		const place = scratch();
		const cacheFolder = place.at('cache');
		for (const line of String(text)
			.split(/(?<=\n)/)
			.slice(0, 60)) {
			const file = place.append(name, line);
			expect(contentOf(await load(file, {cacheFolder}))).toEqual(contentOf(await load(file)));
		}
	},
);

describe('a cached transcript', () => {
	async function cached() {
		const place = scratch();
		const folder = writeTranscripts(place, [...turn(0), ...turn(10)]);
		const options = {cacheFolder: place.at('cache')};
		await load(folder, options);
		return {place, folder, options};
	}

	test('has only its new lines parsed', async () => {
		const {place, folder, options} = await cached();
		place.append(transcriptPath(), turn(20));
		const parse = vi.spyOn(JSON, 'parse');
		onTestFinished(() => parse.mockRestore());
		const inputs = await load(folder, options);
		const lines = parse.mock.calls
			.map(([text]) => text)
			.filter((text) => text.includes('sessionId'));
		expect(lines.map((line) => /"timestamp":"(.*?)"/.exec(line)[1])).toEqual(
			[20, 20, 20, 21].map(stamp),
		);
		expect(jsonAt(inputs, minutes(30)).nudges.total).toBe(2);
	});

	test('is read anew if it is rewritten to the same length, with its time put back', async () => {
		const {place, folder, options} = await cached();
		letSettle();
		await load(folder, options);
		const file = place.at(transcriptPath());
		const {mtime} = fs.statSync(file);
		fs.writeFileSync(
			file,
			fs.readFileSync(file, 'utf8').replace('"output_tokens":10', '"output_tokens":90'),
		);
		fs.utimesSync(file, mtime, mtime);
		expect(jsonAt(await load(folder, options), minutes(30)).tokens.output).toBe(120);
	});

	test('is read anew when a file beside it that its parser asked for appears', async () => {
		const place = scratch();
		const folder = writeTranscripts(place, [transcript('s1', {agentId: 'a1'}).brief(1, 'c1')]);
		const options = {cacheFolder: place.at('cache')};
		await load(folder, options);
		place.write(transcriptPath('s1', 'a1').replace('.jsonl', '.meta.json'), '{"name":"reviewer"}');
		expect(jsonAt(await load(folder, options), minutes(2)).agents).toMatchObject([
			{name: 'reviewer'},
		]);
	});

	test('is followed live from where the cache left off', async () => {
		const {place, folder, options} = await cached();
		const inputs = await follow(folder, options);
		place.append(transcriptPath(), turn(20));
		await expect.poll(() => jsonAt(inputs, minutes(30)).nudges.total).toBe(2);
	});
});

describe('the commands', () => {
	const snapshot = ['snapshot', '--json', '--at', stamp(9000)];

	function machine(sessions = 1) {
		const place = scratch();
		for (let n = 0; n < sessions; n++) {
			const lines = Array.from({length: 20}, (_, index) => turn(5 * index)).flat();
			const own = lines.map((line) => ({...line, sessionId: `s${n}`}));
			place.write(
				transcriptPath(`s${n}`),
				jsonLines([...own, transcript(`s${n}`).call(200, 'open', 'Bash')]),
			);
		}
		return {place, logs: place.at('home/claude'), cache: place.at('home/.cache/crew-top')};
	}

	test('keep a cache that is private, and holds no command or message', () => {
		const {place, logs, cache} = machine();
		output([...snapshot, logs], {place});
		output(['status', logs], {place});
		const entries = filesIn(cache);
		expect([cache, ...entries].map((each) => fs.statSync(each).mode & 0o777)).toEqual([
			0o700, 0o600, 0o600,
		]);
		for (const entry of entries) expect(fs.readFileSync(entry, 'latin1')).not.toContain(marker);
	});

	test('write none with --no-cache, and obey XDG_CACHE_HOME', () => {
		const {place, logs, cache} = machine();
		output([...snapshot, '--no-cache', logs], {place});
		output([...snapshot, logs], {place, env: {XDG_CACHE_HOME: place.at('elsewhere')}});
		expect([filesIn(cache).length, filesIn(place.at('elsewhere/crew-top')).length]).toEqual([0, 2]);
	});

	test('agree when several run at once, and after one is killed as it writes', async () => {
		const {place, logs, cache} = machine(40);
		const expected = output([...snapshot, '--no-cache', logs], {place});
		fs.mkdirSync(cache, {recursive: true});
		const victim = spawn(process.execPath, [bin, ...snapshot, logs], {
			env: place.env,
			cwd: place.folder,
			stdio: 'ignore',
		});
		const watcher = fs.watch(cache, () => victim.kill('SIGKILL'));
		await once(victim, 'exit');
		watcher.close();
		for (const _ of ['filling', 'reading']) {
			const runs = await Promise.all([1, 2, 3].map(() => runAsync([...snapshot, logs], {place})));
			expect(runs.map(({stdout}) => stdout)).toEqual([expected, expected, expected]);
		}
	});
});

describe('the store', () => {
	test('drops its oldest entries when it is over its limit', async () => {
		const folder = scratch().at('cache');
		const store = new CacheStore(folder, 2500);
		for (const [age, key] of ['c', 'b', 'a'].entries()) {
			const before = filesIn(folder);
			store.set(key, 'x'.repeat(1000));
			const time = new Date(Date.now() - age * 60_000);
			fs.utimesSync(
				filesIn(folder).find((file) => !before.includes(file)),
				time,
				time,
			);
		}
		store.trim();
		await expect.poll(() => ['a', 'b', 'c'].filter((key) => store.get(key))).toEqual(['b', 'c']);
	});

	test('says why it cannot be written, and goes on', () => {
		const store = new CacheStore(path.join(scratch().write('file', ''), 'cache'));
		store.set('key', 1);
		expect([store.get('key'), store.trouble]).toEqual([
			undefined,
			expect.stringContaining('/file: not a folder'),
		]);
	});
});

test('a write that fails leaves no draft behind', async () => {
	const folder = scratch().at('cache');
	const store = new CacheStore(folder);
	store.set('key', 1);
	const [entry] = fs.readdirSync(folder);
	fs.rmSync(`${folder}/${entry}`);
	fs.mkdirSync(`${folder}/${entry}`);
	store.set('key', 2);
	expect(store.trouble).toContain('it is a folder');
	await expect.poll(() => fs.readdirSync(folder)).toEqual([entry]);
});
