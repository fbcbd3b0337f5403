import {expect, test} from 'vitest';
import {opening, sessionPath, subagentPath} from '../../support/oh-my-pi-sessions.js';
import {call, entry, prompt, reply, result, usage} from '../../support/pi-sessions.js';
import {readSessionFiles} from '../../support/session-files.ts';
import {marker} from '../../support/transcripts.js';

const read = (lines, others = {}) =>
	readSessionFiles({[sessionPath()]: [opening(0), lines], ...others}, 's1');
const titled = (minute, title, source) => entry(minute, 'title_change', {title, source});
const exit = (minute) => entry(minute, 'custom', {customType: 'session_exit'});
const yielded = (minute, details) => [
	call(minute, `y${minute}`, 'yield'),
	result(minute, `y${minute}`, 'yield', {details}),
];

const counterPath = subagentPath(sessionPath(), 'Counter');
const counter = (...lines) => [
	opening(1, 'child', {parentSession: sessionPath()}),
	entry(1, 'session_init', {agent: 'scout', task: marker, systemPrompt: marker}),
	prompt(1),
	...lines,
];

test.each([
	['a last reply', [reply(1)], 'your_turn'],
	['a question', [call(1, 'c', 'ask')], 'waiting (question)'],
	['an exit at a question', [call(1, 'c', 'ask'), exit(2)], 'idle'],
	['a prompt after an exit', [reply(1), exit(2), prompt(9)], 'working'],
])('after %s', async (_, lines, state) => {
	expect((await read([prompt(0), lines])).state(10)).toBe(state);
});

test('a name holds from its own time, and the person’s outranks a generated one', async () => {
	const names = [
		titled(1, 'Tidy', 'auto'),
		titled(3, 'Shelves', 'user'),
		titled(5, 'Dust', 'auto'),
	];
	const {agent} = await read([prompt(0), names, reply(6)]);
	expect([0.5, 2, 6].map((minute) => agent(minute).name)).toEqual(['shop', 'Tidy', 'Shelves']);
});

test('what the program writes in a person’s role is no nudge', async () => {
	const nudgesWith = async (attribution) => {
		const line = prompt(2);
		Object.assign(line.message, {attribution});
		return (await read([prompt(0), reply(1), line, reply(3)])).all('nudges', 4).length;
	};
	expect([await nudgesWith('user'), await nudgesWith('agent')]).toEqual([1, 0]);
});

test('todos are work, unless they were abandoned', async () => {
	const tasks = [
		{content: 'Dust', status: 'in_progress'},
		{content: 'Sweep', status: 'abandoned'},
	];
	const listed = result(1, 'c', 'todo', {details: {phases: [{name: 'Shop', tasks}]}});
	const {kept} = await read([prompt(0), call(1, 'c', 'todo'), listed]);
	expect(await kept()).toContain('"todos":[{"title":"Dust","status":"in_progress"}]');
});

test('a sub-agent keeps its parent at work until it hands in its whole result', async () => {
	const {state, agent, kept} = await read(
		[prompt(0), call(1, 'c', 'task'), result(1, 'c', 'task'), reply(1.5)],
		{[counterPath]: counter(yielded(2, {type: ['findings']}), yielded(4, {status: 'success'}))},
	);
	expect([state(3), state(3, 'child')]).toEqual(['working', 'working']);
	expect([state(5), state(5, 'child')]).toEqual(['your_turn', 'idle']);
	expect(agent(3, 'child')).toMatchObject({program: 'oh-my-pi', parent: 's1'});
	expect(agent(3, 'child').name).toContain('Counter');
	expect(await kept()).not.toContain(marker);
});

test('a sub-agent’s own sub-agent lies one folder further down', async () => {
	const {agent} = await read([prompt(0)], {
		[counterPath]: counter(call(2, 'c', 'task')),
		[subagentPath(counterPath, 'Counter.Helper')]: [opening(2, 'grandchild'), prompt(2)],
	});
	expect(agent(3, 'grandchild').parent).toBe('child');
});

test('each call counts once: a side call, an advisor’s, and those that a fork has copied', async () => {
	const lines = [
		prompt(0),
		entry(1, 'model_usage', {model: 'house-1', usage: usage(1, 10)}),
		reply(3),
	];
	const child = counter(reply(2));
	const {all, agent} = await read(lines, {
		[counterPath]: child,
		[subagentPath(sessionPath(), '__advisor')]: [opening(1, 'advisor'), prompt(1), reply(2)],
		[sessionPath('s2')]: [opening(5, 's2', {parentSession: 's1', title: 'Copy'}), lines, prompt(6)],
		[subagentPath(sessionPath('s2'), 'Counter')]: child,
	});
	expect(all('usage', 7)).toHaveLength(4);
	expect(agent(7, 'child').parent).toBe('s1');
	expect(agent(7, 's2').name).toBe('Copy');
	expect(agent(7, 'advisor')).toBeUndefined();
});
