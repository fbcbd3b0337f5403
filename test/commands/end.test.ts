// The time at which a post-mortem ends, when --at does not say.
import {expect, test} from 'vitest';
import {output, snapshot} from '../support/command.ts';
import * as codex from '../support/rollouts.js';
import {commissioned, complete, event, minutes, nudge, stamp, start} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {transcript} from '../support/transcripts.js';

const minuteOf = (time) => (new Date(time) - minutes(0)) / 60_000;

function exported(rows, ...flags) {
	const place = scratch();
	const {generated_at: _, ...record} = JSON.parse(
		output(['export', place.write('log.jsonl', rows), ...flags], {place}),
	);
	return record;
}

test('an old log ends at its last row, with no stall or loss after it', () => {
	const record = exported([commissioned(0, 'W-1'), nudge(5)], '--since', '12h');
	expect(record).toMatchObject({now: stamp(5), stalls: [], nudges: {total: 1}});
	expect(record.work).toMatchObject([{id: 'W-1', work_state: 'open'}]);
});

test('a log with a row in the last day ends at the clock', () => {
	const before = Date.now();
	const record = exported([commissioned(Math.floor(minuteOf(before)) - 23 * 60, 'W-1')]);
	expect(Date.parse(record.now)).toBeGreaterThanOrEqual(before);
	expect(record.stalls).toHaveLength(1);
});

const session = transcript();
const logs = {
	'crew events': [
		[commissioned(0, 'W-1'), nudge(5)],
		(at) => event(at, 'completed', {work: 'W-1'}),
	],
	DinoStack: [[start(0, 'engineer'), start(5, 'skeptic')], (at) => complete(at, 'engineer')],
	'Claude Code': [[session.prompt(0), session.answer(5)], session.prompt],
	Codex: [
		[codex.header(0, 'c1'), ...codex.prompt(0), codex.call(5, 'k', 'shell')],
		(at) => codex.result(at, 'k'),
	],
};

test.each(Object.keys(logs))('a row of %s from the future changes nothing in an export', (name) => {
	const [rows, rowAt] = logs[name];
	const expected = exported(rows);
	expect(expected.now).toBe(stamp(5));
	const future = rowAt(minuteOf('2099-01-01T00:00Z'));
	const year10000 = JSON.parse(
		JSON.stringify(future).replaceAll('2099-01-01T00:00:00.000Z', '9999-12-31T23:30:00-05:00'),
	);
	expect(exported([...rows, future])).toEqual(expected);
	expect(exported(rows.toSpliced(-1, 0, year10000))).toEqual(expected);
});

test('an export at a time beyond the year 9999 can be read again', () => {
	const record = exported([commissioned(0, 'W-1')], '--at', '9999-12-31T23:30:00-05:00');
	expect(record.now).toBe('9999-12-31T23:59:59.999Z');
	const place = scratch();
	const file = place.write('record.json', JSON.stringify({...record, generated_at: stamp(0)}));
	expect(snapshot([file], {place}).sources).toMatchObject([{skipped: 0}]);
});

test('--at finds a printed time in an old log, whatever row is dated in the future', () => {
	const place = scratch();
	const file = place.write('log.jsonl', [nudge(0), nudge(9), nudge(minuteOf('2099-01-01'))]);
	for (const typed of ['12:05', '2 Mar 12:05', 'Mon 2 Mar 2026 12:05:00']) {
		expect(snapshot([file, '--at', typed], {place}).at).toBe(stamp(5));
	}
});
