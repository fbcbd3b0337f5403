// A change in one file costs no search, unless it may bring a new source.
// The searches that come by the clock are too late for these tests' waits.
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout} from 'node:timers/promises';
import Sqlite from 'libsql';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {day} from '../../source/text/duration.ts';
import {agents} from '../support/agents.js';
import {follow} from '../support/crew.ts';
import {nudge} from '../support/rows.js';
import {jsonLines, scratch, useEnv} from '../support/scratch.ts';
import {transcript, transcriptPath} from '../support/transcripts.js';

const rowsOf = (inputs, file) => inputs.reports.find((report) => report.path === file)?.rows;

/** Follows the project `shop`, and counts its work from after the search that comes at the start. */
async function followShop(place) {
	fs.mkdirSync(place.at('shop/.git'), {recursive: true});
	useEnv(place.env);
	onTestFinished(() => void vi.restoreAllMocks());
	const inputs = await follow(place.at('shop'), {since: Date.now() - day});
	const searches = vi.spyOn(inputs.searches, 'search');
	await expect.poll(() => searches.mock.calls.length).toBeGreaterThan(0);
	await setTimeout(600);
	searches.mockClear();
	return {inputs, searches};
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
		return {place, begin};
	}

	test('lines in its own and another project, and edits beside them, cause no search', async () => {
		const {place, begin} = setUp();
		const [own, other] = [begin('ownagent'), begin('neighbor', 'shop-admin')];
		const beside = ['shop/README.md', 'home/.claude.json', 'home/codex/history.jsonl'];
		for (const name of beside) place.write(name, '{}\n');
		const {inputs, searches} = await followShop(place);
		const before = rowsOf(inputs, own);
		for (const name of beside) place.append(name, '{}\n');
		fs.renameSync(place.write('shop/draft.tmp', ''), place.at('shop/README.md'));
		for (const file of [other, own]) fs.appendFileSync(file, jsonLines(agent.prompt(1)));
		await expect.poll(() => rowsOf(inputs, own)).toBeGreaterThan(before);
		await setTimeout(300);
		expect(searches).not.toHaveBeenCalled();
	});

	test('the first session appears, and then another beside it', async () => {
		const {place, begin} = setUp();
		const {inputs} = await followShop(place);
		for (const id of ['earliest', 'newcomer']) {
			const file = begin(id);
			await expect.poll(() => rowsOf(inputs, file)).toBeGreaterThan(0);
		}
	});

	test.each([3, 300])('a session of %i days ago appears when it is resumed', async (days) => {
		const {place, begin} = setUp();
		const resumed = age(begin('resuming', 'shop', '01'), days);
		begin('neighbor', 'shop-admin');
		const {inputs} = await followShop(place);
		expect(inputs.reports).toEqual([]);
		agent.open?.(place, 'resuming');
		await setTimeout(300);
		fs.appendFileSync(resumed, jsonLines(agent.prompt(1)));
		await expect.poll(() => rowsOf(inputs, resumed)).toBeGreaterThan(0);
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

test('a sub-agent appears, in folders made for it', async () => {
	const place = scratch();
	const cwd = place.at('shop');
	agents['claude-code'].begin(place, 's1', cwd);
	const {inputs} = await followShop(place);
	const line = transcript('s1', {cwd, agentId: 'a1'}).prompt(1);
	const file = place.write(transcriptPath('s1', 'a1', cwd), [line]);
	await expect.poll(() => rowsOf(inputs, file)).toBe(1);
});

test("a harness's folder that is deleted and made again is followed", async () => {
	const place = scratch();
	place.write('shop/.crew/events.jsonl', [nudge(0)]);
	const {inputs} = await followShop(place);
	fs.rmSync(place.at('shop/.crew'), {recursive: true});
	const log = place.write('shop/.crew/events-2.jsonl', [nudge(1)]);
	await expect.poll(() => rowsOf(inputs, log)).toBe(1);
	place.append('shop/.crew/events-2.jsonl', [nudge(2)]);
	await expect.poll(() => rowsOf(inputs, log), {timeout: 2000}).toBe(2);
});

test.each([
	['with its folders', 'home/other'],
	['in a folder that was there', 'home/.local/share/opencode/other'],
])("OpenCode's database is found when it is made later, %s", async (_name, existing) => {
	const place = scratch();
	place.write(existing, '');
	const {inputs, searches} = await followShop(place);
	const file = place.write('home/.local/share/opencode/opencode.db', '');
	const writer = new Sqlite(file);
	onTestFinished(() => void writer.close());
	writer.exec('PRAGMA journal_mode = wal; CREATE TABLE note (text)');
	await expect.poll(() => [...inputs.files.databases.keys()].map((it) => it.path)).toEqual([file]);
	await setTimeout(600);
	searches.mockClear();
	writer.exec("INSERT INTO note VALUES ('one')");
	await setTimeout(300);
	expect(searches).not.toHaveBeenCalled();
});

test('a named path that is made later as a folder is searched', async () => {
	const place = scratch();
	const inputs = await follow(place.at('logs'));
	await setTimeout(1500);
	const log = place.write('logs/events.jsonl', [nudge(0)]);
	await expect.poll(() => rowsOf(inputs, log), {timeout: 2000}).toBe(1);
});
