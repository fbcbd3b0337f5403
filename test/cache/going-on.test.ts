// What a later run makes of a cached session whose files or settings have changed.
import fs from 'node:fs';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {output} from '../support/command.ts';
import {jsonAt, load} from '../support/crew.ts';
import * as codex from '../support/rollouts.js';
import {minutes, stamp} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';
import {transcript, transcriptPath, writeTranscripts} from '../support/transcripts.js';

const s = transcript();
const child = transcript('s1', {agentId: 'a1'});

/** `read` checks that the cache changes no view, and tells which lines it left to be parsed. */
function cachedHome() {
	const place = scratch();
	const parse = vi.spyOn(JSON, 'parse');
	onTestFinished(() => parse.mockRestore());
	async function read(rules = {}) {
		parse.mockClear();
		const cached = await load(place.at('home'), {rules, cacheFolder: place.at('cache')});
		const parsed = parse.mock.calls.flatMap(
			([text]) => /"timestamp":"(.*?)"/.exec(text)?.[1] ?? [],
		);
		const plain = await load(place.at('home'), {rules});
		for (const at of [0.5, 2, 4, 8, 30].map(minutes))
			expect(jsonAt(cached, at)).toEqual(jsonAt(plain, at));
		return {parsed: [...new Set(parsed)], json: jsonAt(cached, minutes(30))};
	}
	return {place, read};
}

describe('a transcript with no final newline', () => {
	async function unterminated() {
		const home = cachedHome();
		home.place.write(transcriptPath(), jsonLines([s.prompt(0), s.answer(1)]).trimEnd());
		await home.read();
		return home;
	}

	test('is cached, and gone on from', async () => {
		const {place, read} = await unterminated();
		expect((await read()).parsed).toEqual([]);
		place.append(transcriptPath(), `\n${jsonLines([s.prompt(2), s.answer(3)])}`);
		expect(await read()).toMatchObject({parsed: [2, 3].map(stamp), json: {tokens: {output: 20}}});
	});

	test('is read anew if its last line is continued', async () => {
		const {place, read} = await unterminated();
		place.append(transcriptPath(), 'and more\n');
		const {parsed, json} = await read();
		expect(parsed).toContain(stamp(0));
		expect(json.sources).toMatchObject([{skipped: 1}]);
	});
});

describe('a session with a sub-agent', () => {
	const launch = [s.prompt(0), s.spawn(1, 'c1'), s.returned(1, 'c1', 'a1', 'async_launched')];

	test('is read anew when the sub-agent adds a line from before the checkpoint', async () => {
		const {place, read} = cachedHome();
		writeTranscripts(place, [...launch, child.brief(1, 'c1'), s.answer(6)]);
		await read();
		writeTranscripts(place, [child.answer(3)]);
		const {parsed, json} = await read();
		expect(parsed).toContain(stamp(0));
		expect(json.tokens.output).toBe(30);
		expect((await read()).parsed).toEqual([]);
	});

	test('goes on from a line with the time of the last one', async () => {
		const {place, read} = cachedHome();
		writeTranscripts(place, [...launch, child.brief(1, 'c1'), child.answer(2), s.answer(6)]);
		await read();
		writeTranscripts(place, [s.prompt(6), s.answer(7)]);
		expect((await read()).parsed).toEqual([6, 7].map(stamp));
	});

	test('has only a new sub-agent’s file parsed, and then caches that too', async () => {
		const {place, read} = cachedHome();
		writeTranscripts(place, launch);
		await read();
		writeTranscripts(place, [child.brief(2, 'c1'), child.answer(3)]);
		expect(await read()).toMatchObject({parsed: [2, 3].map(stamp), json: {tokens: {output: 20}}});
		expect((await read()).parsed).toEqual([]);
	});

	test('takes in a new file whose lines come before the checkpoint', async () => {
		const {place, read} = cachedHome();
		writeTranscripts(place, [...launch, s.answer(6)]);
		await read();
		writeTranscripts(place, [child.brief(1, 'c1'), child.answer(3)]);
		expect((await read()).json.tokens.output).toBe(30);
	});

	test('loses what a deleted file held', async () => {
		const {place, read} = cachedHome();
		writeTranscripts(place, [...launch, child.brief(1, 'c1'), child.answer(3)]);
		await read();
		fs.rmSync(place.at(transcriptPath('s1', 'a1')));
		expect((await read()).json.tokens.output).toBe(10);
	});
});

test.each([
	['after', 9],
	['before', 2],
])('a Codex session that is renamed %s its last line has its new name', async (_, minute) => {
	const {place, read} = cachedHome();
	const rename = (at, name) =>
		place.append('home/codex/session_index.jsonl', [
			{id: 'x1', thread_name: name, updated_at: stamp(at)},
		]);
	place.write(codex.rolloutPath('x1'), [
		codex.header(0, 'x1'),
		...codex.prompt(0),
		...codex.answer(5),
	]);
	rename(1, 'Old');
	await read();
	rename(minute, 'New');
	for (const _ of ['changed', 'unchanged'])
		expect((await read()).json.agents).toMatchObject([{name: 'New'}]);
});

describe('a warm cache obeys', () => {
	async function warm() {
		const home = cachedHome();
		const million = {model: 'house-model', usage: [0, 1_000_000, 0, 0]};
		writeTranscripts(home.place, [s.prompt(0), s.thinking(0.5), s.answer(10, million)]);
		const {json} = await home.read();
		expect([json.stalls.total, json.cost.usd, json.findings.total]).toEqual([0, 0, 0]);
		return home.read;
	}
	const prices = {'house-model': {input: 0, output: 7}};

	test('another stall limit, with nothing parsed again', async () => {
		const read = await warm();
		expect(await read({stallAfter: 300_000})).toMatchObject({
			parsed: [],
			json: {stalls: {total: 1}},
		});
	});

	test('a stall limit that is shorter than any silence that it holds', async () => {
		const read = await warm();
		expect((await read({stallAfter: 10_000})).json.stalls.total).toBe(2);
	});

	test('other prices, with nothing parsed again', async () => {
		const read = await warm();
		expect(await read({prices})).toMatchObject({parsed: [], json: {cost: {usd: 7}}});
	});

	test('a spend limit as it is set and raised', async () => {
		const read = await warm();
		const findingsAt = async (session) =>
			(await read({prices, findings: {spend_limit: {session}}})).json.findings.total;
		expect([await findingsAt(5), await findingsAt(10)]).toEqual([1, 0]);
	});
});

test('a command that writes nothing to the cache still removes its old entries', () => {
	const place = scratch();
	const old = place.write('home/.cache/crew-top/old', 'synthetic');
	place.write('home/.cache/crew-top/recent', 'synthetic');
	const longAgo = new Date(Date.now() - 31 * 24 * 3_600_000);
	fs.utimesSync(old, longAgo, longAgo);
	const log = place.write('log.jsonl', [{at: stamp(0), type: 'commissioned', work: 'W', to: 'a'}]);
	output(['status', log], {place});
	expect(fs.readdirSync(place.at('home/.cache/crew-top'))).toEqual(['recent']);
});

test('an entry that no longer fits is replaced', async () => {
	const {place, read} = cachedHome();
	place.write(codex.rolloutPath('x1'), [
		codex.header(0, 'x1'),
		...codex.prompt(0),
		...codex.answer(5),
	]);
	await read();
	place.append('home/codex/session_index.jsonl', [
		{id: 'x1', thread_name: 'New', updated_at: stamp(2)},
	]);
	await read();
	expect((await read()).parsed).not.toContain(stamp(5));
});
