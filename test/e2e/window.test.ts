import fs from 'node:fs';
import {test} from 'vitest';
import {minutes} from '../support/rows.js';
import {ago, finished, machine} from '../support/running.ts';

test.each([
	['live', []],
	['in replay', ['replay']],
])('%s, widening the window opens older transcripts', async (_name, args) => {
	const m = machine();
	const old = ago(3 * 24 * 60);
	m.claude('s1', finished, {gitBranch: 'today'});
	const file = m.claude('s2', (s) => [s.prompt(old - 1), s.answer(old)], {gitBranch: 'veteran'});
	fs.utimesSync(file, new Date(minutes(old)), new Date(minutes(old)));
	const terminal = m.screen(args);
	await terminal.shows(/today/);
	// Live, the search that follows the start would find the file too.
	await new Promise((resolve) => setTimeout(resolve, 1500));
	await terminal.hides(/veteran/);
	terminal.type('w7d\r');
	await terminal.shows(/veteran/);
});
