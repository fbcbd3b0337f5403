import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {figures, jsonAt, load, snapshotAt} from '../support/crew.ts';
import {editedLibrary, everyFixture, exportText, library, morning} from '../support/records.ts';
import {commissioned, complete, event, minutes, nudge, stamp, start} from '../support/rows.js';
import {fixture, scratch} from '../support/scratch.ts';

async function exportOf(source, at = morning('13:00'), view = {}, options = {}) {
	const file = Array.isArray(source) ? scratch().write('log.jsonl', source) : source;
	return JSON.parse(exportText(snapshotAt(await load(file, options), at, view)));
}

const interval = ['agent', 'started_at'];

/** What the Crew Record format requires of the items of each list. */
const required = {
	agents: ['id', 'family'],
	sprints: ['id', 'title', 'state'],
	work: ['id', 'producer', 'created_at', 'work_state', 'review_state'],
	deliveries: ['sent_at', 'sender', 'recipient', 'kind'],
	events: ['at', 'type'],
	stalls: interval,
	fanouts: interval,
	findings: [...interval, 'kind'],
	cyber: [...interval, 'action'],
	models: ['agent', 'at', 'requested_model', 'served_model'],
};

function expectWellFormed(record) {
	expect(record.schema_version).toBe('crew-record.v0');
	for (const [list, fields] of Object.entries(required)) {
		const filled = Object.fromEntries(fields.map((field) => [field, expect.stringMatching(/./)]));
		for (const item of record[list] ?? []) expect(item).toMatchObject(filled);
	}
	JSON.stringify(record, (key, value) => {
		const isTime = /^(at|now|since|start)$|_at$/.test(key) && value !== null;
		if (isTime) expect(value).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/);
		return value;
	});
}

test.each(everyFixture())('an export of %s has all that the format requires', async (name) => {
	const {crew} = await load(fixture(name));
	expectWellFormed(await exportOf(fixture(name), crew.end(Date.now()) - 1));
});

describe('of a record', () => {
	const bodies = [
		'objective',
		'acceptance',
		'constraints',
		'message',
		'system_prompt',
		'harness_notes',
	];
	const metadataOf = (record) =>
		JSON.parse(JSON.stringify(record), (key, value) =>
			value === null || bodies.includes(key) || `${value}`.startsWith('NEVER') ? undefined : value,
		);
	const original = metadataOf(JSON.parse(fs.readFileSync(library, 'utf8')));

	test('all its metadata is kept, and nothing is added', async () => {
		const record = await exportOf(library);
		expect(JSON.stringify(record)).not.toContain('NEVER-SHOWN');
		expect(metadataOf(record)).toEqual(original);
	});

	test('a narrowed one keeps the metadata of what is left', async () => {
		const record = await exportOf(library, morning('13:00'), {sprints: ['S-A']});
		const {created_at: _, ...work} = original.work[0];
		expect(record.work.map(({id}) => id)).toEqual(['L-1', 'L-2']);
		expect(record.work[0]).toMatchObject(work);
		expect(record.sprints).toMatchObject([{state: 'done', scope_loc: 1800, product_owner: 'boss'}]);
		expect(record.deliveries[0]).toMatchObject({sequence: 1, sender: 'boss', size: 512});
		expect(record.agents.find(({id}) => id === 'ada')).toMatchObject({since_source: 'roster'});
		expect(record.events.filter(({work}) => work === 'L-2').map(({type}) => type)).toEqual([
			'commissioned',
			'delivery',
			'converged',
			'reopened',
			'converged',
		]);
		expect(record.source).toMatch(/^Synthetic\. .*Only sprint S-A\./);
	});

	test('one cut at an earlier time holds nothing of the future', async () => {
		const {generated_at: _, ...record} = await exportOf(library, morning('09:45'));
		const times = JSON.stringify(record).match(/2026-03-10T\d\d:\d\d/g);
		expect(times.sort().at(-1)).toBe('2026-03-10T09:45');
		const work = record.work.find(({id}) => id === 'L-1');
		expect(work).toMatchObject({work_state: 'open', review_state: 'unknown', round: 1});
		expect(work.git).toEqual({commits: [original.work[0].git.commits[0]]});
		expect([work.progress, work.effort.actual_llm_hours]).toEqual([undefined, undefined]);
		expect(record.sprints).toMatchObject([{id: 'S-A', state: 'active'}]);
	});

	test('what crew-top reads leniently is written strictly', async () => {
		const record = await exportOf(
			editedLibrary((loose) => {
				loose.schema_version = 'raiven.crew_lens_fixture.v1';
				loose.agents[2] = {id: 'bo', since: '2026-03-10 10:00+02', project: ''};
				loose.sprints[0] = {id: 'S-A', members: ['L-1', '']};
				Object.assign(loose.work[0], {producer: '', reviewer: '', review_state: null});
			}),
		);
		expectWellFormed(record);
		expect(record.agents[2]).toEqual({id: 'bo', family: 'unknown', since: morning('08:00')});
		expect(record.sprints[0].members).toEqual(['L-1']);
		expect([record.work[0].producer, record.work[0].reviewer]).toEqual(['unassigned', undefined]);
	});

	test('stalls that were derived on request are exported as derived', async () => {
		const rules = {stallAfter: 30 * 60_000, deriveRecordStalls: true};
		const file = editedLibrary((record) => delete record.stalls);
		const {stalls} = await exportOf(file, morning('13:00'), {}, {rules});
		expect(stalls[0]).toMatchObject({agent: 'ada', source: 'derived'});
	});
});

describe('of a log', () => {
	test('what no source records is left out, and what is derived says so', async () => {
		const record = await exportOf([start(0, 'engineer', {task: 'T-1'})], minutes(45));
		for (const list of ['deliveries', 'nudges', 'cyber', 'fanouts', 'models', 'tokens']) {
			expect(record).not.toHaveProperty(list);
		}
		expect(record.findings).toEqual([]);
		expect(record.stalls).toMatchObject([
			{started_at: stamp(30), ended_at: null, source: 'derived'},
		]);
	});

	test('tokens and the served model travel', async () => {
		const spent = {tokens: {input: 4, output: 9}, model: 'large'};
		const record = await exportOf(
			[start(0, 'engineer'), complete(5, 'engineer', spent)],
			minutes(5),
		);
		expect(record.tokens).toEqual({input: 4, output: 9, cache_creation: 0, cache_read: 0});
		expect(record.models).toMatchObject([{requested_model: 'unknown', served_model: 'large'}]);
	});

	test('other readers get an operator, messages and events in time order', async () => {
		const rows = [
			commissioned(0, 'W-1'),
			nudge(1),
			event(2, 'completed', {work: 'W-1'}),
			event(3, 'reopened', {work: 'W-1'}),
			event(4, 'cancelled', {work: 'W-1'}),
			event(5, 'commissioned', {work: 'W-2'}),
		];
		const record = await exportOf(rows, minutes(5));
		expect(record.agents[0]).toEqual({id: 'operator', family: 'human'});
		expect(record.nudges).toEqual({operator: 'operator', total: 1, by_recipient: {ada: 1}});
		expect(record.work[1]).toMatchObject({id: 'W-2', producer: 'unassigned'});
		expect(record.events.map(({type}) => type)).toEqual([
			'commissioned',
			'delivery',
			'completed',
			'reopened',
			'cancelled',
			'commissioned',
		]);
	});

	test('what was open when the window began stays whole', async () => {
		const rows = [
			commissioned(0, 'W-1'),
			commissioned(1, 'W-2'),
			event(2, 'completed', {work: 'W-2'}),
			event(3, 'delivery', {from: 'ada', to: 'rex', kind: 'review request', work: 'W-1'}),
		];
		const record = await exportOf(rows, minutes(10), {since: minutes(5)});
		const copy = await load(scratch().write('record.json', JSON.stringify(record)));
		expect(figures(jsonAt(copy, minutes(1.5))).open).toEqual(['W-1']);
	});
});

// Exports are kept. Never regenerate this fixture: add another when the extensions grow.
test('an export written by version 0.1.0 still replays', async () => {
	const stored = await load(fixture('crew-record/exported-by-0.1.0.json'));
	expect(stored.reports).toMatchObject([{skipped: 0}]);
	expect(
		['11:10', '11:50', '13:00'].map((clock) => figures(jsonAt(stored, morning(clock)))),
	).toMatchInlineSnapshot(`
		[
		  {
		    "cancelled": 0,
		    "completed": 0,
		    "findings": [
		      0,
		      0,
		    ],
		    "lost": 0,
		    "nudges": 0,
		    "open": [
		      "L-2",
		      "L-4",
		      "run-1",
		    ],
		    "stalls": [
		      0,
		      0,
		    ],
		    "states": {
		      "ada": "working",
		      "bo": "working",
		      "engineer": "working",
		      "rex": "idle",
		    },
		    "tokens": null,
		  },
		  {
		    "cancelled": 0,
		    "completed": 2,
		    "findings": [
		      0,
		      0,
		    ],
		    "lost": 0,
		    "nudges": 1,
		    "open": [
		      "L-3",
		      "L-4",
		    ],
		    "stalls": [
		      1,
		      2,
		    ],
		    "states": {
		      "ada": "working",
		      "bo": "stalled",
		      "engineer": "idle",
		      "rex": "idle",
		    },
		    "tokens": [
		      10,
		      200,
		      0,
		      0,
		    ],
		  },
		  {
		    "cancelled": 1,
		    "completed": 1,
		    "findings": [
		      2,
		      2,
		    ],
		    "lost": 0,
		    "nudges": 2,
		    "open": [
		      "L-4",
		      "L-5",
		      "T-1",
		    ],
		    "stalls": [
		      1,
		      3,
		    ],
		    "states": {
		      "ada": "idle",
		      "bo": "idle",
		      "engineer": "idle",
		      "guest": "held",
		      "late": "idle",
		      "rex": "stalled",
		      "skeptic": "idle",
		    },
		    "tokens": [
		      15,
		      250,
		      0,
		      0,
		    ],
		  },
		]
	`);
});
