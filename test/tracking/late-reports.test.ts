import {expect, test} from 'vitest';
import {report, track} from '../support/tracking.ts';
import {transcript} from '../support/transcripts.js';

test('a wait stays its call’s when the call returns before the process says so', () => {
	const session = transcript();
	const {all} = track([
		session.prompt(0),
		session.call(1, 'c', 'Bash'),
		report(1.01, 'permission'),
		session.result(3, 'c'),
		report(3.01, 'busy'),
	]);
	expect(all('waits', 4).map(({note}) => note.tool)).toEqual(['Bash']);
});

const s = transcript();
const approved = (line) => ({
	...line,
	permissionDecision: {decision: 'accept', source: 'user_temporary'},
});
const inOneReply = (first, second) => [
	first,
	{...second, message: {...second.message, id: first.message.id}},
];

test.each([
	['in two replies', [s.call(1, 'a', 'Bash')], [s.result(3, 'a'), s.call(3.001, 'b', 'Edit')]],
	[
		'in one reply',
		inOneReply(s.call(1, 'a', 'Bash'), s.call(1, 'b', 'Edit')),
		[approved(s.result(3, 'a'))],
	],
])(
	'two prompts %s keep their own calls, though no work was seen between them',
	(_, before, after) => {
		const {all} = track([
			s.prompt(0),
			...before,
			report(1.01, 'permission', {since: 1.001}),
			...after,
			report(3.01, 'permission', {since: 3.002}),
			report(5.01, 'busy', {since: 5}),
		]);
		expect(all('waits', 6).map(({note}) => note.tool)).toEqual(['Bash', 'Edit']);
	},
);

test('a call that returns by itself during another’s prompt does not take that wait', () => {
	const {all} = track([
		s.prompt(0),
		...inOneReply(s.call(1, 'a', 'Grep'), s.call(1, 'b', 'Edit')),
		report(1.01, 'permission', {since: 1.001}),
		s.result(1.02, 'a'),
		report(5.01, 'busy', {since: 5}),
	]);
	expect(all('waits', 6).map(({note}) => note.tool)).toEqual(['Edit']);
});
