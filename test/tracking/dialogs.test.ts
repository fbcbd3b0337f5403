import {expect, test} from 'vitest';
import {noDigest} from '../../source/store/digest.ts';
import {minutes} from '../support/rows.js';
import {report, track} from '../support/tracking.ts';

const thread = {program: 'any', session: 's1', folder: '/projects/shop'};
let count = 0;
const at = (minute, action) => ({
	event: {at: minutes(minute), file: {path: 'log'}, line: ++count, thread, id: count, action},
});

const prompt = (minute, fields) => at(minute, {type: 'prompt', joinsTurn: false, ...fields});
const call = (minute, id, fields) =>
	at(minute, {type: 'call', response: noDigest, call: id, tool: 'shell', ...fields});
const result = (minute, id, fields) =>
	at(minute, {type: 'result', call: id, failure: noDigest, ...fields});
const opened = (minute, id, reason = 'permission') =>
	at(minute, {type: 'wait', dialog: 100 + id, call: id, reason});
const closed = (minute, id) => at(minute, {type: 'progress', dialog: 100 + id});

const inMinutes = (time) => (time - minutes(0)) / 60_000;
const waitsOf = (crew, minute) =>
	crew
		.all('waits', minute)
		.filter(({kind}) => kind === 'waiting')
		.map(({start, end, provenance}) => [inMinutes(start), end && inMinutes(end), provenance])
		.sort(([a], [b]) => a - b);

test('a recorded dialog is a wait from its request to its answer, and no stall', () => {
	const crew = track([prompt(0), call(1, 1), opened(2, 1), closed(40, 1)]);
	expect([1.5, 2, 39, 40, 54, 56].map((minute) => crew.state(minute))).toEqual([
		'working',
		'waiting (permission)',
		'waiting (permission)',
		'working',
		'working',
		'stalled',
	]);
	expect(waitsOf(crew, 60)).toEqual([[2, 40, 'recorded']]);
});

test('neither a guess nor hindsight changes a recorded wait', () => {
	const crew = track([
		prompt(0),
		call(1, 1, {dueWithin: 10_000, isInstant: true}),
		opened(1.1, 1),
		closed(5, 1),
		result(9, 1, {decidedBy: 'person'}),
	]);
	expect(crew.state(8)).toBe('working');
	expect(waitsOf(crew, 10)).toEqual([[expect.closeTo(1.1), 5, 'recorded']]);
});

test('dialogs that are opened together are one wait after another', () => {
	const asked = [prompt(0), call(1, 1), call(1, 2), opened(2, 1), opened(3, 2, 'question')];
	const crew = track([...asked, closed(5, 1), closed(8, 2)]);
	expect([4, 6, 9].map((minute) => crew.state(minute))).toEqual([
		'waiting (permission)',
		'waiting (question)',
		'working',
	]);
	expect(waitsOf(crew, 10)).toEqual([
		[2, 5, 'recorded'],
		[5, 8, 'recorded'],
	]);
});

test.each([
	['its call’s result', result(5, 1), 'working'],
	['an interrupt', at(5, {type: 'end', ending: 'interrupted'}), 'your_turn'],
	['the end of the session', at(5, {type: 'close'}), 'idle'],
	['the death of its process', [report(3, 'alive'), report(5, 'gone')], 'idle'],
])('a dialog ends with %s', (_, ending, state) => {
	const crew = track([prompt(0), call(1, 1), opened(2, 1), ending]);
	expect([crew.state(4), crew.state(6)]).toEqual(['waiting (permission)', state]);
	expect(waitsOf(crew, 6)).toEqual([[2, 5, 'recorded']]);
});

test('an answer to a dialog that was never opened changes nothing', () => {
	const crew = track([prompt(0), call(1, 1), opened(2, 1), closed(3, 7)]);
	expect(crew.state(4)).toBe('waiting (permission)');
});
