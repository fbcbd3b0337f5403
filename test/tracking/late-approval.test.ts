import {expect, test} from 'vitest';
import * as codex from '../support/rollouts.js';
import {minutes} from '../support/rows.js';
import {readSessionFiles} from '../support/session-files.ts';

test('a command that is approved late stalls only once it has run for the limit', async () => {
	const item = {type: 'CommandExecution', command: ['true'], exit_code: 0};
	const lines = [
		codex.header(0, 'x1'),
		codex.prompt(0),
		codex.call(1, 'c', 'exec_command'),
		codex.event(70, 'item_completed', {item, started_at_ms: minutes(41)}),
		codex.result(70, 'c'),
		codex.answer(71),
	];
	const {all, state} = await readSessionFiles({[codex.rolloutPath('x1')]: lines}, 'x1');
	expect([...all('stalls', 80)]).toMatchObject([
		{start: minutes(56), end: minutes(70), note: {quietSince: minutes(41)}},
	]);
	expect([40, 55, 57].map((minute) => state(minute))).toEqual([
		'waiting (permission)',
		'working',
		'stalled',
	]);
});
