// A session that goes on under another id, in a file that begins with a copy of its lines.
import {expect, test} from 'vitest';
import {readSessionFiles} from '../../support/session-files.ts';
import {minutesBy} from '../../support/totals.ts';
import {transcript, transcriptPath} from '../../support/transcripts.js';

const [first, second, third] = ['s1', 's2', 's3'].map((id) => transcript(id));
const begun = [first.prompt(0), first.call(1, 'c', 'Bash'), first.result(2, 'c')];
const copies = (lines, sessionId) => lines.map((line) => ({...line, sessionId}));
const exited = {type: 'cost-state', sessionId: 's1'};
const movedTo = (from, minute, id) => [
	exited,
	from.line(minute, 'continued-in', {continuedInSessionId: id}),
];
const read = (files) =>
	readSessionFiles(
		Object.fromEntries(Object.entries(files).map(([id, lines]) => [transcriptPath(id), lines])),
		's1',
	);

test('a turn that moves is one turn of one agent', async () => {
	const {at, all, inputs} = await read({
		s2: [copies(begun, 's2'), second.answer(6)],
		s1: [begun, exited, movedTo(first, 3, 's2'), exited],
	});
	expect([1, 4, 7].map((minute) => at(minute).states)).toEqual([
		{s1: 'working'},
		{s1: 'working'},
		{s1: 'your_turn'},
	]);
	expect([at(7).tokens, at(7).nudges, all('runs', 7).length, all('marks', 7)]).toEqual([
		[2, 20, 0, 0],
		0,
		1,
		[],
	]);
	expect(minutesBy('agent', inputs, 6)).toEqual({s1: {working: 6}});
});

test('a second half that has only copies so far is no second agent', async () => {
	const {at} = await read({s1: [begun, movedTo(first, 3, 's2')], s2: copies(begun, 's2')});
	expect(at(4).states).toEqual({s1: 'working'});
});

test('it may move again', async () => {
	const middle = [...copies(begun, 's2'), second.answer(4)];
	const {at} = await read({
		s1: [begun, movedTo(first, 3, 's2')],
		s2: [middle, movedTo(second, 5, 's3')],
		s3: [copies(middle, 's3'), third.prompt(6)],
	});
	expect([at(7).states, at(7).nudges]).toEqual([{s1: 'working'}, 1]);
});

test('without its second half it is idle, and does not stall', async () => {
	const {at} = await read({s1: [begun, movedTo(first, 3, 's2')]});
	expect(at(30)).toMatchObject({states: {s1: 'idle'}, stalls: [0, 0]});
});
