import {describe, expect, test} from 'vitest';
import {
	call,
	entry,
	header,
	prompt,
	reply,
	result,
	sessionPath,
	usage,
} from '../../support/pi-sessions.js';
import {readSessionFiles} from '../../support/session-files.ts';
import {marker} from '../../support/transcripts.js';

const read = (lines, files) =>
	readSessionFiles({[sessionPath()]: [header(0), prompt(0), ...lines], ...files}, 's1');
const spawn = (minute, id, input) =>
	call(minute, id, 'subagent', {agent: 'scout', task: marker, ...input});
const returned = (minute, id, details) => result(minute, id, 'subagent', {details});
const launched = (minute, id, asyncId) =>
	returned(minute, id, {runId: asyncId, asyncId, results: []});
const notified = (minute, fields) =>
	entry(minute, 'custom_message', {customType: 'subagent-notify', content: marker, ...fields});
const childFile = (run, ...lines) => ({
	[sessionPath().replace('.jsonl', `/${run}/run-0/session.jsonl`)]: [
		header(1.1, `id-${run}`),
		...lines,
	],
});
const children = ({json}, minute) =>
	Object.fromEntries(
		json(minute)
			.agents.filter(({parent}) => parent)
			.map(({name, state}) => [name, state]),
	);

test.each(['ask', 'ask_user', 'AskUserQuestion'])(
	'%s is a question, and no stall',
	async (tool) => {
		const {state, at} = await read([call(1, 'c', tool)]);
		expect([state(30), at(30).stalls]).toEqual(['waiting (question)', [0, 0]]);
	},
);

test('a call with an action starts nothing', async () => {
	const crew = await read([spawn(1, 'c', {action: 'list'}), returned(2, 'c', {results: []})]);
	expect([children(crew, 1.5), children(crew, 3), crew.at(3).completed]).toEqual([{}, {}, 0]);
});

test('a call that is turned down completes nothing', async () => {
	const {at} = await read([spawn(1, 'c'), returned(1, 'c', {results: []})]);
	expect(at(3)).toMatchObject({open: [], completed: 0});
});

describe('sub-agents in the background', () => {
	const both = [
		spawn(1, 'a'),
		launched(1, 'a', 'r1'),
		spawn(2, 'b', {agent: 'critic'}),
		launched(2, 'b', 'r2'),
		reply(3),
	];

	test.each([
		['its id', {details: {runs: [{runId: 'r2', status: 'completed'}]}}, 1],
		['its id, as failed', {details: {runs: [{runId: 'r2', status: 'failed'}]}}, 0],
		['its agent', {content: `Background task completed: **critic**\n\n${marker}`}, 1],
		['its agent, as failed', {content: `Background task failed: **critic**\n\n${marker}`}, 0],
	])('run until a notice names one by %s', async (_, notice, completed) => {
		const crew = await read([both, prompt(4), reply(4), notified(5, notice), reply(6)]);
		expect(children(crew, 4.5)).toEqual({scout: 'working', critic: 'working'});
		expect(children(crew, 7)).toEqual({scout: 'working', critic: 'idle'});
		expect([crew.state(7), crew.json(7).needs_you, crew.at(7).completed]).toEqual([
			'working',
			[],
			completed,
		]);
		expect(await crew.kept()).not.toContain(marker);
	});

	test('go on through a notice about another agent', async () => {
		const crew = await read([both, notified(5, {content: 'Background task completed: **other**'})]);
		expect(children(crew, 7)).toEqual({scout: 'working', critic: 'working'});
	});

	test('count nothing for what a status call repeats', async () => {
		const results = [{agent: 'scout', usage: usage(2, 2000)}];
		const asked = (details) =>
			read([both, spawn(4, 'c', {action: 'status'}), returned(4, 'c', details)]);
		expect((await asked({results})).at(5).tokens).toEqual((await asked({})).at(5).tokens);
	});

	test('leave the turn to the person once the last has been answered', async () => {
		const notice = notified(5, {content: 'Background tasks completed (2): **scout**, **critic**'});
		const {state, at} = await read([both, notice, reply(6)]);
		expect([state(5.5), state(7), at(7).completed, at(7).nudges]).toEqual([
			'working',
			'your_turn',
			2,
			0,
		]);
	});
});

describe('a sub-agent with a file of its own', () => {
	const own = childFile('r1', prompt(1.1), call(2, 'x'), result(40, 'x'), reply(41));
	const summed = {
		results: [{agent: 'scout', exitCode: 0, usage: {...usage(2, 20), turns: 2}}],
		runId: 'r1',
	};

	test.each([
		['before the result', []],
		['after the result', [returned(42, 'c', summed)]],
		['in the background', [launched(1, 'c', 'r1')]],
	])('is one agent, and counts once, %s', async (_, rest) => {
		const crew = await read([spawn(1, 'c'), rest], own);
		expect([5, 17.5, 43].map((minute) => children(crew, minute))).toEqual([
			{scout: 'working'},
			{scout: 'stalled'},
			{scout: 'idle'},
		]);
		expect(crew.at(43)).toMatchObject({tokens: [3, 30, 0, 0], nudges: 0, completed: 1});
	});

	test('is told from another by its task, while neither has a result', async () => {
		const block = (agent) => ({
			type: 'toolCall',
			id: agent,
			name: 'subagent',
			arguments: {agent, task: `as ${agent}`},
		});
		const asked = (agent) =>
			entry(1.1, 'message', {message: {role: 'user', content: `Task: as ${agent}`}});
		const crew = await read([reply(1, 'toolUse', {content: [block('scout'), block('critic')]})], {
			...childFile('r1', asked('critic'), reply(2)),
			...childFile('r2', asked('scout')),
		});
		expect(children(crew, 3)).toEqual({scout: 'working', critic: 'idle'});
	});
});
