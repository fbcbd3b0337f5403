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
