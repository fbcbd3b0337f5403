import fs from 'node:fs';
import {expect, test} from 'vitest';
import {output, run, snapshot} from '../support/command.ts';
import {jsonAt, load, snapshotAt} from '../support/crew.ts';
import {night} from '../support/crews.ts';
import {exportText} from '../support/records.ts';
import {minutes, stamp} from '../support/rows.js';
import {root, scratch} from '../support/scratch.ts';
import {readTranscripts} from '../support/sessions.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

const s = transcript();
/** $4 of input and $2 of output. */
const opus = {model: 'claude-opus-5-6', usage: [1_000_000, 100_000, 0, 0]};
const mixed = [s.prompt(0), s.text(1, opus), s.answer(2, {...opus, model: 'mystery'})];

test('a response that is logged in pieces is charged once', async () => {
	const first = s.thinking(1, {...opus, id: 'm', usage: [1_000_000, 1, 0, 0]});
	const {json} = await readTranscripts([s.prompt(0), first, s.answer(2, {...opus, id: 'm'})]);
	const {cost, agents, sprints} = json(3);
	expect([cost.usd, agents[0].cost.usd, sprints[0].cost.usd]).toEqual([6, 6, 6]);
	expect(json(1.5).cost.usd).toBe(4.00002);
});

test.each([
	[0, 5],
	[500_000, 6.5],
	[1_000_000, 8],
])('with %d of a million cached tokens kept for an hour, they cost $%d', async (kept, usd) => {
	const line = s.answer(1, {...opus, usage: [0, 0, 1_000_000, 0]});
	line.message.usage.cache_creation = {ephemeral_1h_input_tokens: kept};
	expect((await readTranscripts([s.prompt(0), line])).json(2).cost.usd).toBe(usd);
});

test('an export keeps its costs, and prices what has none when it is read', async () => {
	const place = scratch();
	const source = await load(writeTranscripts(place, mixed));
	const text = exportText(snapshotAt(source, minutes(3)));
	const costIn = async (record, prices) =>
		jsonAt(await load(place.write('record.json', record), {rules: {prices}}), minutes(3)).cost;
	const lowerBound = {usd: 6, unpriced_models: ['mystery'], lower_bound: true};
	expect(JSON.parse(text).cost).toEqual(lowerBound);
	expect(await costIn(text)).toEqual(lowerBound);
	const cheap = {input: 1, output: 0};
	expect((await costIn(text, {mystery: cheap, 'claude-opus-5-6': cheap})).usd).toBe(7);

	// Release 0.1.0 wrote no costs.
	const older = JSON.stringify(JSON.parse(text), (key, value) =>
		key.startsWith('cost') ? undefined : value,
	);
	expect(await costIn(older)).toEqual(lowerBound);
});

test('status and snapshot name an unpriced model until the settings price it', () => {
	const place = scratch();
	const args = [writeTranscripts(place, mixed), '--at', stamp(3)];
	expect(output(['status', '--cost', ...args], {place})).toBe(
		'1 your turn · $6.00+ at list price 2026-10-15 · No price for mystery: add it under "prices" in the settings.\n',
	);
	expect(output(['status', '--cost', '--tmux', ...args], {place})).toMatch(
		/ · \$6\.00\+ at list price 2026-10-15\n$/,
	);
	expect(snapshot(args, {place})).toMatchObject({
		cost: {usd: 6, unpriced_models: ['mystery'], lower_bound: true},
		prices_as_of: '2026-10-15',
	});
	const config = place.write('config.json', '{"prices": {"mystery": {"input": 1, "output": 5}}}');
	expect(output(['status', '--cost', ...args, '--config', config], {place})).toBe(
		'1 your turn · $7.50 at list price 2026-10-15\n',
	);
	expect(output(['status', '--cost', night])).toMatch(/ · cost not recorded\n$/);
});

test('a model’s name is plain text in a shell prompt', () => {
	const place = scratch();
	const folder = writeTranscripts(place, [s.prompt(0), s.answer(1, {model: '$(id)#[x]%n'})]);
	expect(output(['status', '--cost', folder, '--at', stamp(2)], {place})).toContain(
		'not priced · No price for __id___x__n:',
	);
});

test('the example prices in the manual are valid', () => {
	const place = scratch();
	const page = fs.readFileSync(`${root}/docs/money.md`, 'utf8');
	const config = place.write('config.json', page.split('```json')[1].split('```')[0]);
	const lines = [s.prompt(0), s.answer(1, {model: 'example-large', usage: [4e6, 0, 0, 0]})];
	const args = [writeTranscripts(place, lines), '--at', stamp(2), '--config', config];
	expect(output(['status', '--cost', ...args], {place})).toMatch(/^1 critical · .*\$24\.00 /);
});

test.each([
	[{input: -1, output: 1}],
	[{input: '3', output: 1}],
	[{input: 1}],
	[{input: 1, output: 1, cached: 1}],
	[3],
])('the price %j exits 2 and says what is allowed', (price) => {
	const place = scratch();
	const config = place.write('config.json', JSON.stringify({prices: {mystery: price}}));
	const {status, stderr} = run(['status', night, '--config', config], {place});
	expect(status).toBe(2);
	expect(stderr).toMatch(/mystery.*"input" and "output".*"cache_read"/s);
});

test('a response that was kept in one region costs a tenth more', async () => {
	const line = s.answer(1, opus);
	line.message.usage.inference_geo = 'us';
	expect((await readTranscripts([s.prompt(0), line])).json(2).cost.usd).toBe(6.6);
});
