import fs from 'node:fs';
import {expect, test} from 'vitest';
import {snapshot} from '../support/command.ts';
import {jsonAt, load} from '../support/crew.ts';
import {expectValidSnapshot} from '../support/output-schemas.ts';
import {stamp} from '../support/rows.js';
import {fixture, scratch} from '../support/scratch.ts';

test('the schema describes what the command prints, and refuses anything else', () => {
	const json = snapshot([fixture('dinostack/.agentic'), fixture('crew-events'), '--at', stamp(23)]);
	expect([json.needs_you.length, json.stalls.open.length, json.nudges.total]).toEqual([3, 1, 1]);
	expectValidSnapshot(json);
	expect(() => expectValidSnapshot({...json, undescribed: 1})).toThrow();
	expect(() => expectValidSnapshot({...json, work: null})).toThrow();
});

const files = fs
	.readdirSync(fixture('.'), {recursive: true})
	.filter((name) => /\.jsonl?$/.test(name));

test.each(files)('it describes %s at every change', async (name) => {
	const inputs = await load(fixture(name));
	for (let at = inputs.crew.start ?? 0; at < Infinity; at = inputs.crew.nextChange(at)) {
		expectValidSnapshot(jsonAt(inputs, at));
	}
});

test('what a summary of nudges does not say is null', async () => {
	const record = {
		schema_version: 'crew-record.v0',
		generated_at: '2026-03-02T12:00:00Z',
		agents: [],
		work: [],
		events: [],
		stalls: [],
		nudges: {operator: 'operator', total: 7},
	};
	const {nudges} = jsonAt(await load(scratch().write('record.json', JSON.stringify(record))));
	expect(nudges).toMatchObject({
		total: 7,
		interventions: null,
		follow_ups: null,
		stalls_nudged: null,
		stalls_resumed: null,
	});
});
