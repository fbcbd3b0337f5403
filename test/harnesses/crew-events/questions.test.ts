import {expect, test} from 'vitest';
import {run} from '../../support/command.ts';
import {commissioned, event, nudge} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {readSessionFiles} from '../../support/session-files.ts';
import {minutesBy} from '../../support/totals.ts';

const asks = (minute, to = 'operator') =>
	event(minute, 'delivery', {from: 'ada', to, kind: 'Question', work: 'W-1'});
const read = (...rows) =>
	readSessionFiles({'events.jsonl': [commissioned(0, 'W-1'), ...rows]}, 'ada');

test.each([
	['the operator writes to it', nudge(40)],
	['it sends another row', event(40, 'progress', {from: 'ada'})],
])('an agent that asks the operator waits until %s', async (_, last) => {
	const {state, inputs} = await read(asks(1), nudge(20, 'bob'), last);
	expect([2, 39, 41, 54, 56].map((minute) => state(minute))).toEqual([
		'waiting (question)',
		'waiting (question)',
		'working',
		'working',
		'stalled',
	]);
	expect(minutesBy('agent', inputs, 50).ada).toEqual({working: 11, waiting: 39});
});

test('one question is one need, and none of the asker’s work stalls', async () => {
	const {json, at} = await read(commissioned(0, 'W-2'), asks(1), commissioned(5, 'W-3'));
	expect(json(30).needs_you).toMatchObject([{type: 'wait', agent: 'ada', reason: 'question'}]);
	expect(at(30)).toMatchObject({open: ['W-1', 'W-2', 'W-3'], stalls: [0, 0]});
});

test('a question to another agent is no wait', async () => {
	expect((await read(asks(1, 'bob'))).state(2)).toBe('working');
});

test('check names the type that was probably meant, and lets other types be', () => {
	const place = scratch();
	const types = ['complete', 'progess', 'deployed', 'find'];
	place.write('events.jsonl', [commissioned(0, 'W-1'), ...types.map((type) => event(1, type))]);
	const {stdout, stderr} = run(['check', 'events.jsonl'], {place});
	expect((stdout + stderr).match(/events\.jsonl:\d.*/g)).toEqual([
		expect.stringMatching(/:2: .*"complete".*"completed"/),
		expect.stringMatching(/:3: .*"progess".*"progress"/),
	]);
});
