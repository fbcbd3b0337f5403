import fs from 'node:fs';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {figures, jsonAt} from '../support/crew.ts';
import {minutes, stamp} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';
import {followAtRest, stepThrough} from '../support/stepping.ts';

const now = (inputs) => figures(jsonAt(inputs, minutes(10)));

const record = (...ids) =>
	JSON.stringify(
		{
			schema_version: 'crew-record.v0',
			generated_at: stamp(10),
			events: [],
			agents: [{id: 'ada', family: 'claude'}],
			work: ids.map((id) => ({
				id,
				title: id,
				producer: 'ada',
				created_at: stamp(0),
				work_state: 'active',
			})),
		},
		undefined,
		2,
	);

const total = (session, output) => ({
	ts: stamp(1),
	event: 'session_total',
	session_uuid: session,
	data: {tokens: {output}},
});

describe('a record', () => {
	test('swaps all its facts when it is rewritten or renamed over', async () => {
		const place = scratch();
		const file = place.write('crew.json', record('W-1', 'W-2'));
		const inputs = await followAtRest(file);
		place.write('crew.json', record('W-3'));
		await expect.poll(() => now(inputs).open).toEqual(['W-3']);
		fs.renameSync(place.write('next', record('W-4')), file);
		await expect.poll(() => now(inputs).open).toEqual(['W-4']);
	});

	test('leaves the last good facts while it is empty, half-written or missing', async () => {
		const place = scratch();
		const file = place.write('crew.json', record('W-1'));
		const {inputs, look} = await stepThrough(file);
		for (const length of [0, 1, 10, 120]) {
			place.write('crew.json', record('W-2').slice(0, length));
			expect(now(await look()).open).toEqual(['W-1']);
		}
		expect(inputs.reports[0].trouble).toMatch(/not valid JSON/);
		fs.rmSync(file);
		expect(now(await look()).open).toEqual(['W-1']);
		place.write('crew.json', record('W-2'));
		expect(now(await look()).open).toEqual(['W-2']);
		expect(inputs.reports).toMatchObject([{trouble: undefined, skipped: 0}]);
	});
});

describe('a session log', () => {
	const name = '.agentic/session-log/ada.jsonl';
	const output = (inputs) => now(inputs).tokens?.[1];

	test('swaps its totals, keeps them while half-written, and takes them along when deleted', async () => {
		const place = scratch();
		place.write(name, [total('s1', 10), total('s2', 5)]);
		const {inputs, look} = await stepThrough(place.folder);
		expect(output(inputs)).toBe(15);
		const next = jsonLines([total('s1', 20), total('s2', 5)]);
		for (const part of [next.slice(0, 10), next.slice(0, -10)]) {
			place.write(name, part);
			expect(output(await look())).toBe(15);
		}
		place.write(name, next);
		expect(output(await look())).toBe(25);
		fs.rmSync(place.at(name));
		expect(output(await look())).toBeUndefined();
	});

	test('that stays empty has no totals', async () => {
		const place = scratch();
		place.write(name, [total('s1', 10)]);
		const {look} = await stepThrough(place.folder);
		fs.utimesSync(place.write(name, ''), 1000, 1000);
		expect(output(await look())).toBeUndefined();
	});
});

test('a ledger that is empty for a moment keeps its rows, and one that stays empty loses them', async () => {
	const place = scratch();
	const ledger = place.write('ledger.jsonl', [{id: 'task-1', type: 'task', completedAt: stamp(0)}]);
	const {look} = await stepThrough(ledger);
	vi.useFakeTimers({toFake: ['Date']});
	onTestFinished(() => vi.useRealTimers());
	place.write('ledger.jsonl', '');
	vi.setSystemTime(fs.statSync(ledger).mtimeMs);
	expect((await look()).reports).toMatchObject([{rows: 1}]);
	vi.setSystemTime(Date.now() + 2000);
	expect((await look()).reports).toMatchObject([{rows: 0}]);
});
