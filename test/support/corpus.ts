// Good files of every format, by name: the fixtures, and sessions built here.
import fs from 'node:fs';
import * as codex from './rollouts.js';
import {fixture, jsonLines} from './scratch.ts';
import {transcript, transcriptPath} from './transcripts.js';

const session = transcript();
const child = transcript('s1', {agentId: 'a1'});

const sessions = {
	[transcriptPath()]: [
		session.prompt(0),
		session.todos(1, {Plan: 'completed', Build: 'in_progress'}),
		session.call(2, 't1', 'Bash'),
		session.failure(3, 't1'),
		session.system(4, 'api_error'),
		session.spawn(5, 'c1'),
		session.returned(6, 'c1', 'a1', 'async_launched'),
		session.queued(7),
		session.notified(30, 'a1'),
		session.interrupt(31),
		session.command(32, 'review'),
		session.answer(33),
	],
	[transcriptPath('s1', 'a1')]: [
		child.brief(5, 'c1'),
		child.call(6, 't2', 'Read'),
		child.result(28, 't2'),
		child.answer(29),
	],
	[codex.rolloutPath('x1')]: [
		codex.header(0, 'x1'),
		codex.prompt(1),
		codex.call(2, 'c1', 'update_plan', {plan: [{step: 'Build', status: 'in_progress'}]}),
		codex.result(3, 'c1'),
		codex.count(4, [950, 100, 10]),
		codex.answer(30),
	],
	[codex.rolloutPath('x2')]: [
		codex.childHeader(5, 'x2', 'x1'),
		codex.prompt(6),
		codex.count(7, [100, 0, 10]),
	],
};

export const corpus = new Map([
	...fs
		.readdirSync(fixture('.'), {recursive: true})
		.filter((name) => /\.(jsonl?|md)$/.test(name) && name !== 'README.md')
		.map((name) => [name, fs.readFileSync(fixture(name), 'utf8')]),
	...Object.entries(sessions).map(([name, lines]) => [name, jsonLines(lines.flat())]),
]);
