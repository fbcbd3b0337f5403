// A change in one file must not cost a look at all the others.
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {day} from '../../source/text/duration.ts';
import {agents} from '../support/agents.js';
import {follow} from '../support/crew.ts';
import {nudge} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';
import {transcript, transcriptPath} from '../support/transcripts.js';

const ids = Array.from({length: 30}, (_, index) => `bystand${index}`.slice(-8));
const rowsOf = (inputs, file) => inputs.reports.find((report) => report.path === file)?.rows;

/** Follows the project `shop`, and counts its work from after the search that comes at the start. */
async function followShop(place) {
	fs.mkdirSync(place.at('shop/.git'), {recursive: true});
	for (const [name, value] of Object.entries(place.env)) vi.stubEnv(name, value);
	onTestFinished(() => {
		vi.unstubAllEnvs();
		vi.restoreAllMocks();
	});
	const inputs = await follow(place.at('shop'), {since: Date.now() - day});
	const forgets = vi.spyOn(inputs, 'forgetSearch');
	await expect.poll(() => forgets.mock.calls.length).toBe(1);
	await setTimeout(300);
	const searches = vi.spyOn(inputs, 'discover');
	const spies = ['statSync', 'openSync', 'readdirSync'].map((name) => vi.spyOn(fs, name));
	const lookedAt = () => new Set(spies.flatMap(({mock}) => mock.calls.map(([file]) => file)));
	return {inputs, searches, lookedAt, listed: spies[2].mock.calls};
}

function age(file, days) {
	const then = new Date(Date.now() - days * day);
	for (const each of [file, path.dirname(file)]) fs.utimesSync(each, then, then);
	return file;
}

describe.each(Object.entries(agents))('%s', (_name, agent) => {
	function setUp() {
		const place = scratch();
		const begin = (id, folder = 'shop', date) => agent.begin(place, id, place.at(folder), date);
		return {place, begin, old: ids.map((id) => age(begin(id), 3))};
	}

	test('lines in its own and another project, and edits beside them, cause no search', async () => {
		const {place, begin} = setUp();
		const [own, other] = [begin('ownagent'), begin('neighbor', 'shop-admin')];
		const beside = ['shop/README.md', 'home/.claude.json', 'home/codex/history.jsonl'];
		for (const name of beside) place.write(name, '{}\n');
		const {inputs, searches, listed} = await followShop(place);
		const before = rowsOf(inputs, own);
		for (const name of beside) place.append(name, '{}\n');
		fs.renameSync(place.write('shop/draft.tmp', ''), place.at('shop/README.md'));
		for (const file of [other, own]) fs.appendFileSync(file, jsonLines(agent.prompt(1)));
		await expect.poll(() => rowsOf(inputs, own)).toBeGreaterThan(before);
		expect([searches.mock.calls, listed]).toEqual([[], []]);
	});

	test('a new session and a resumed one appear with no look at the old ones', async () => {
		const {place, begin, old} = setUp();
		const resumed = age(begin('resuming', 'shop', '01'), 3);
		const {inputs, lookedAt} = await followShop(place);
		expect(inputs.reports).toEqual([]);
		const added = begin('newcomer');
		await expect.poll(() => rowsOf(inputs, added)).toBeGreaterThan(0);
		agent.open?.(place, 'resuming');
		fs.appendFileSync(resumed, jsonLines(agent.prompt(1)));
		await expect.poll(() => rowsOf(inputs, resumed)).toBeGreaterThan(0);
		expect(old.filter((file) => lookedAt().has(file))).toEqual([]);
	});

	test('a session whose first line is half written appears when it is whole', async () => {
		const {place, begin} = setUp();
		const file = begin('halfdone');
		const bytes = fs.readFileSync(file);
		fs.truncateSync(file, 10);
		const {inputs} = await followShop(place);
		fs.appendFileSync(file, bytes.subarray(10));
		await expect.poll(() => rowsOf(inputs, file)).toBeGreaterThan(0);
	});
});

test('a sub-agent appears, in folders made for it, with no look at the old sessions', async () => {
	const place = scratch();
	const cwd = place.at('shop');
	const old = ids.map((id) => age(agents['claude-code'].begin(place, id, cwd), 3));
	agents['claude-code'].begin(place, 's1', cwd);
	const {inputs, lookedAt} = await followShop(place);
	const line = transcript('s1', {cwd, agentId: 'a1'}).prompt(1);
	const file = place.write(transcriptPath('s1', 'a1', cwd), [line]);
	await expect.poll(() => rowsOf(inputs, file)).toBe(1);
	expect(old.filter((each) => lookedAt().has(each))).toEqual([]);
});

test("a harness's folder that is deleted and made again is followed", async () => {
	const place = scratch();
	place.write('shop/.crew/first.jsonl', [nudge(0)]);
	const {inputs} = await followShop(place);
	fs.rmSync(place.at('shop/.crew'), {recursive: true});
	const log = place.write('shop/.crew/second.jsonl', [nudge(1)]);
	await expect.poll(() => rowsOf(inputs, log)).toBe(1);
	place.append('shop/.crew/second.jsonl', [nudge(2)]);
	await expect.poll(() => rowsOf(inputs, log), {timeout: 2000}).toBe(2);
});
