// Whatever the Crew Record format allows opens whole. All records here are synthetic.
import fs from 'node:fs';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {jsonAt, load, snapshotAt} from '../../support/crew.ts';
import {editedLibrary, exportText, library, morning} from '../../support/records.ts';
import {fixture, root, scratch} from '../../support/scratch.ts';

const schema = JSON.parse(fs.readFileSync(`${root}/schemas/crew-record.schema.json`, 'utf8'));
const definitionOf = (node) => (node.$ref ? schema.$defs[node.$ref.split('/').at(-1)] : node);
const isOwn = (node) => definitionOf(node).description?.startsWith('Written by crew-top');

const time = fc.constantFrom(
	morning('09:00'),
	'2026-03-10t10:00:00.123456789z',
	'2026-03-10 11:00:00-00:00',
	'2026-03-10T12:00:00+23:59',
	'2016-12-31T23:59:60Z',
	'2017-01-01T05:29:60.5+05:30',
	'0000-01-01T00:00:00Z',
	'9999-12-31T23:59:59Z',
);
const word = fc.constantFrom('a', 'b', 'human', 'delivery', 'completed', '__proto__', 'unassigned');
const anything = fc.oneof(time, fc.jsonValue({maxDepth: 2}));
const listOf = (item) => fc.array(item, {maxLength: 3});

/** A value that fits the schema, but with anything at all in the fields that the format leaves free. */
function valueFor(reference) {
	const node = definitionOf(reference);
	if (node.enum) return fc.constantFrom(...node.enum);
	if (node.format) return time;
	const type = [node.type].flat()[0];
	if (type === 'string') return node.minLength ? word : fc.oneof(word, fc.string());
	if (type === 'array') return listOf(valueFor(node.items));
	if (type !== 'object') return fc.integer({min: node.minimum, max: node.maximum});
	if (node.patternProperties) return fc.dictionary(word, valueFor(node.patternProperties['']));
	const fields = Object.entries(node.properties).map(([name, field]) => [
		name,
		isOwn(field) || name === 'synthetic' || (name === 'source' && field.description)
			? anything
			: valueFor(field),
	]);
	return fc.record(Object.fromEntries(fields), {requiredKeys: node.required ?? []});
}

const part = (name) => valueFor(schema.$defs[name]);
const lists = {
	...{projects: 'project', agents: 'agent', sprints: 'sprint', work: 'work', events: 'event'},
	...{deliveries: 'delivery', fanouts: 'fanout', stalls: 'stall', findings: 'finding'},
	...{cyber: 'cyber', models: 'model'},
};
const records = fc.record(
	{
		schema_version: fc.constant('crew-record.v0'),
		generated_at: time,
		now: time,
		...Object.fromEntries(Object.entries(lists).map(([name, item]) => [name, listOf(part(item))])),
		nudges: part('nudges'),
		glow: fc.dictionary(word, part('glow')),
		glow_window: part('glow_window'),
		synthetic: fc.oneof(fc.boolean(), anything),
		episodes: fc.oneof(fc.constant([]), listOf(anything), anything),
		tokens: anything,
		recorded_from: anything,
		// By these, the rows of other formats are recognised.
		...{type: word, at: time, sessionId: word, task_id: word, status: word},
	},
	{requiredKeys: schema.required},
);

test('any valid record opens with nothing skipped', async () => {
	const place = scratch();
	const opensWhole = async (record) => {
		const inputs = await load(place.write('record.json', JSON.stringify(record)));
		const items = Object.keys(lists).flatMap((name) => record[name] ?? []);
		expect(inputs.reports).toMatchObject([
			{format: 'crew-record', skipped: 0, rows: Math.max(1, items.length)},
		]);
		jsonAt(inputs, inputs.crew.present(0));
	};
	await fc.assert(fc.asyncProperty(records, opensWhole), {seed: 1, numRuns: 300});
});

test('another writer’s fields mean nothing, even where they have the shape of an export’s', async () => {
	const edited = editedLibrary((record) => {
		Object.assign(record, {tokens: {input: 5}, episodes: [{title: 'Pilot'}]});
		for (const agent of record.agents) agent.history = {hired: 2020};
		for (const item of [...record.work, ...record.events, ...record.stalls])
			Object.assign(item, {known_from: morning('23:00'), sprint: 'S9', note: 'waiting on CI'});
	});
	const textOf = async (file) =>
		exportText(snapshotAt(await load(file), morning('10:00'))).replace(/"generated_at.*/, '');
	expect(await textOf(edited)).toBe(await textOf(library));
});

test('a damaged extra field of an export is ignored, with a warning', async () => {
	const record = JSON.parse(fs.readFileSync(fixture('crew-record/exported-by-0.1.0.json'), 'utf8'));
	record.work[0].note = 'a note';
	const {reports} = await load(scratch().write('record.json', JSON.stringify(record)));
	const cause = '"note" must be an object, not a string, so "note" is ignored';
	expect(reports).toMatchObject([{skipped: 0, warnings: [{pointer: 'work[0]', cause}]}]);
});
