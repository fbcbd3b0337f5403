import {expect, test} from 'vitest';
import {writeRecord} from '../bench/inputs/record.js';
import {run} from '../support/command.ts';
import {commissioned, nudge} from '../support/rows.js';
import {bin, scratch} from '../support/scratch.ts';
import {openTerminal} from '../support/terminal.ts';

const env = {NODE_OPTIONS: '--max-old-space-size=40'};
const refusal = /too large for Node's heap of 40 MB; set NODE_OPTIONS=--max-old-space-size=512/;

test('a large record is refused before the terminal changes, and the advice works', async () => {
	const place = scratch();
	writeRecord(place.at('record.json'), 60_000);
	const terminal = openTerminal(['replay', 'record.json'], {place, env});
	expect(await terminal.exited()).toMatchObject({exitCode: 1});
	expect(terminal.raw).toMatch(refusal);
	expect(terminal.raw).not.toContain('\u001B');
	const larger = {NODE_OPTIONS: '--max-old-space-size=512'};
	expect(run(['status', 'record.json'], {place, env: larger}).status).toBe(0);
});

test.each([
	['runs out while it is read', 'a.json b.json c.json', 30_000],
	['comes from a pipe', '- < a.json', 60_000],
])('a record that %s leaves the terminal untouched too', async (_name, input, events) => {
	const place = scratch();
	for (const file of input.match(/\w\.json/g)) writeRecord(place.at(file), events);
	const args = ['-c', `exec "$0" "$1" replay ${input}`, process.execPath, bin];
	const terminal = openTerminal(args, {place, env, program: 'sh'});
	expect(await terminal.exited()).toMatchObject({exitCode: 1});
	expect(terminal.raw).toMatch(refusal);
	expect(terminal.raw).not.toContain('\u001B');
});

test('a small log opens on the same heap', async () => {
	const place = scratch();
	await openTerminal([place.write('log.jsonl', [nudge(0)])], {place, env}).shows(/LIVE/);
});

const long = 'x'.repeat(2000);

test.each([
	[
		'a line',
		(place) => place.write('log.jsonl', [nudge(0), {...nudge(1), pad: long.repeat(25e3)}]),
	],
	[
		'a log',
		(place) =>
			place.write(
				'log.jsonl',
				Array.from({length: 30_000}, (_, index) => commissioned(0, `W-${index}${long}`)),
			),
	],
	[
		'a set of records',
		(place) => {
			for (const name of 'abcdefgh') writeRecord(place.at(`${name}.json`), 25_000);
		},
	],
])('%s that outgrows the heap ends in a message, not a crash', (_name, write) => {
	const place = scratch();
	write(place);
	const {status, stderr} = run(['snapshot', '--json', place.folder], {place, env});
	expect([status, stderr]).toEqual([1, expect.stringMatching(refusal)]);
});
