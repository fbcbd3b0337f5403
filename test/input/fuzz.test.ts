// Damages a file of every kind in random ways. Whatever a file then holds, reading it must not throw.

import path from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {exportRecord} from '../../source/export/record.ts';
import {recordText} from '../../source/export/record-text.ts';
import {formats} from '../../source/input/formats.ts';
import {seeded} from '../support/arbitraries.ts';
import {corpus} from '../support/corpus.ts';
import {jsonAt, load, snapshotAt} from '../support/crew.ts';
import {Wire} from '../support/hosts.ts';
import {expectValidSnapshot} from '../support/output-schemas.ts';
import {scratch} from '../support/scratch.ts';

/** As JSON text, which can say what JSON.stringify cannot write. */
const oddValues = [
	...['null', 'true', '0', '-1', '0.5', '1e21', '1e999', '[]', '[null]', '[[]]', '{}', '[{}]'],
	...['""', '"__proto__"', '"constructor"', '"operator"', '"\\u001b[2J\\ud800"', '"**/{a,[("'],
	...['"0000-01-01T00:00:00Z"', '"9999-12-31T23:59:59Z"', '"2026-02-30T00:00:00Z"'],
	'{"toString":1,"valueOf":1}',
	'{"__proto__":{"polluted":1}}',
	`${'['.repeat(20_000)}${']'.repeat(20_000)}`,
];

/** A string, a scalar or a flat list or object after a key, or the rest of a YAML line. */
const valuePattern =
	/(?<=": ?)("(?:[^"\\]|\\.)*"|[\w.+-]+|\[[^[\]{}]*\]|\{[^[\]{}]*\})|(?<=^[ -]*\w+: ).+/gm;

const pick = (items, number) => items[number % items.length];

function replaceValue(text, where, value) {
	const values = [...text.matchAll(valuePattern)];
	const old = pick(values, where);
	return old
		? text.slice(0, old.index) + value(values) + text.slice(old.index + old[0].length)
		: text;
}

function editLines(text, edit) {
	const lines = text.split('\n');
	edit(lines);
	return lines.join('\n');
}

const damages = {
	oddValue: (text, a, b) => replaceValue(text, a, () => pick(oddValues, b)),
	otherValue: (text, a, b) => replaceValue(text, a, (values) => pick(values, b)[0]),
	lostKey(text, a) {
		const key = pick([...text.matchAll(/\w"?: ?/g)], a);
		return key ? `${text.slice(0, key.index)}_${text.slice(key.index)}` : text;
	},
	lostLine: (text, a) => editLines(text, (lines) => lines.splice(a % lines.length, 1)),
	repeatedLine: (text, a, b) =>
		editLines(text, (lines) => lines.splice(a % lines.length, 0, pick(lines, b))),
	torn: (text, a, b) => text.slice(0, a % text.length) + text.slice((a % text.length) + (b % 200)),
};

const kinds = ['oddValue', 'oddValue', 'oddValue', 'otherValue', ...Object.keys(damages)];
const number = fc.noBias(fc.nat());
const plans = fc.array(fc.tuple(fc.constantFrom(...kinds), number, number), {
	minLength: 1,
	maxLength: 6,
});

test.each([...corpus])('%s', async (name, original) => {
	const place = scratch();
	for (const [other, text] of corpus) place.write(other, text);
	const folder = path.dirname(name);
	const neighbours = folder === '.' ? [] : [place.at(folder)];
	const property = fc.asyncProperty(plans, async (plan) => {
		const text = plan.reduce((before, [kind, a, b]) => damages[kind](before, a, b), original);
		const inputs = await load([place.write(name, text), neighbours].flat());
		const end = inputs.crew.end(Date.parse('2100-01-01'));
		for (const at of [((inputs.crew.start ?? end) + end) / 2, inputs.crew.newestRow ?? end, end]) {
			expectValidSnapshot(jsonAt(inputs, at));
		}
		const exported = [...recordText(exportRecord(snapshotAt(inputs, end), end))].join('');
		expect(JSON.parse(exported).schema_version).toBe('crew-record.v0');
		expect({}.polluted).toBeUndefined();
		// What is good enough to be shown here must not be refused when a host sends it. No host finds a record.
		if (!name.startsWith('crew-record')) expect(new Wire().send(inputs).crew().unread).toEqual([]);
	});
	await fc.assert(property, seeded(30));
});

test('the files that are damaged cover every format that is text', async () => {
	const place = scratch();
	const {reports} = await load([...corpus].map(([name, text]) => place.write(name, text)));
	const found = new Set(reports.filter(({rows}) => rows > 0).map(({format}) => format));
	const ofText = formats.filter(({kinds}) => kinds.some(({shape}) => shape !== 'database'));
	expect(found).toEqual(new Set(ofText.map(({name}) => name)));
});
