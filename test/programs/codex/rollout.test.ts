import {describe, expect, test} from 'vitest';
import {load} from '../../support/crew.ts';
import {
	answer,
	call,
	childHeader,
	count,
	event,
	header,
	item,
	line,
	prompt,
	result,
	rolloutPath,
} from '../../support/rollouts.js';
import {stamp} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {viewsOf} from '../../support/sessions.ts';

/** Writes each rollout, and names the first. */
async function read(...rollouts) {
	const place = scratch();
	const files = rollouts.map((lines) =>
		place.write(rolloutPath(lines[0].payload.id), lines.flat()),
	);
	return viewsOf(await load(files[0]));
}

test('turns, tools, prompts and an interrupt', async () => {
	const {json, agent} = await read([
		header(0, 's1'),
		prompt(0),
		call(1, 'c1', 'exec_command'),
		event(20, 'turn_aborted', {reason: 'interrupted'}),
		prompt(21),
		item(22, 'reasoning'),
		event(23, 'user_message'),
		answer(24),
		prompt(30),
		call(31, 'c2', 'request_user_input'),
	]);
	expect([2, 16, 20, 21, 24, 60].map((minute) => agent(minute).state)).toEqual([
		'working',
		'stalled',
		'your_turn',
		'working',
		'your_turn',
		'waiting',
	]);
	expect(agent(2)).toMatchObject({
		doing: 'exec_command',
		requested_model: 'gpt',
		served_model: null,
	});
	expect(agent(60).runs).toBe(3);
	expect(json(60).nudges).toMatchObject({total: 3, interventions: 2, follow_ups: 1});
});

describe('progress', () => {
	const begun = [header(0, 's1'), prompt(0), count(1, [10, 0, 1]), call(1, 'c1', 'exec')];

	test.each([
		['a count that has moved', count(10, [10, 0, 1], [20, 0, 2]), 25],
		['a compaction', line(10, 'compacted', {}), 25],
		['a completed item', event(10, 'item_completed', {item: {type: 'CommandExecution'}}), 25],
		['the end of a command', event(10, 'exec_command_end'), 25],
		['a repeated count', count(10, [10, 0, 1]), 16],
		['a prompt', event(10, 'item_completed', {item: {type: 'UserMessage'}}), 16],
	])('after %s', async (_, step, start) => {
		const {json} = await read([...begun, step]);
		expect(json(30).stalls).toMatchObject({total: 1, open: [{started_at: stamp(start)}]});
	});

	test('does not hold off the end of a turn, or begin one', async () => {
		const last = event(2, 'agent_message', {phase: 'final_answer'});
		const after = [count(2, [10, 0, 1], [20, 0, 2]), line(5, 'compacted', {})];
		const {agent} = await read([header(0, 's1'), prompt(0), last, after]);
		expect(agent(30)).toMatchObject({state: 'your_turn', runs: 1});
	});

	test.each([30, 30.1])('must follow a prompt at %d for a hung turn to resume', async (minute) => {
		const again = [event(30, 'task_started'), event(minute, 'user_message')];
		const {json} = await read([...begun, again, item(33, 'reasoning')]);
		expect(json(32).nudges).toMatchObject({stalls_nudged: 1, stalls_resumed: 0});
		expect(json(33).nudges).toMatchObject({stalls_nudged: 1, stalls_resumed: 1});
	});
});

test('a prompt is read in either spelling, and once if it comes in both', async () => {
	const newer = (minute) => event(minute, 'item_completed', {item: {type: 'UserMessage'}});
	const alone = await read([header(0, 's1'), newer(0), answer(1), newer(2)]);
	const both = await read([header(0, 's1'), prompt(0), newer(0), answer(1), prompt(2), newer(2)]);
	expect([alone.at(3).nudges, both.at(3).nudges]).toEqual([1, 1]);
});

test('a rollout that marks no turns ends one at its last message', async () => {
	const {at, agent} = await read([
		header(0, 's1'),
		line(0, 'turn_context', {model: 'gpt'}),
		event(0, 'user_message'),
		event(1, 'agent_message'),
	]);
	expect(agent(1).model).toBe('gpt');
	expect(at(30)).toMatchObject({states: {s1: 'your_turn'}, stalls: [0, 0]});
});

test('tokens count when the total moves, and a full context is a finding', async () => {
	const {at, agent} = await read([
		header(0, 's1'),
		prompt(0),
		event(1, 'token_count', {info: null}),
		count(1, [400, 100, 10]),
		count(2, [400, 100, 10]),
		count(3, [900, 400, 20], [1300, 500, 30]),
		count(4, [200, 0, 0], [1300, 500, 30]),
	]);
	expect(at(4).tokens).toEqual([800, 30, 0, 500]);
	expect([2, 3, 4].map((minute) => [agent(minute).context_pct, at(minute).findings])).toEqual([
		[41, [0, 0]],
		[92, [1, 1]],
		[20, [0, 1]],
	]);
});

test('a plan’s steps are work', async () => {
	const plan = (minute, ...statuses) => [
		call(minute, `p${minute}`, 'update_plan', {
			plan: statuses.map((status, index) => ({step: `Step ${index}`, status})),
		}),
		result(minute, `p${minute}`),
	];
	const {at} = await read([
		header(0, 's1'),
		prompt(0),
		plan(1, 'in_progress', 'pending'),
		plan(2, 'completed', 'in_progress'),
		item(3, 'function_call', {name: 'update_plan', arguments: '{"plan":['}),
	]);
	expect(at(3)).toMatchObject({open: ['s1.2'], completed: 1});
});

test.each([
	['Exit code: 1\nOutput:\nno', 1],
	['Wall time: 1s\nProcess exited with code 2\nOutput:\n', 1],
	['{"output":"no","metadata":{"exit_code":1,"duration_seconds":0}}', 1],
	['Exit code: 0\nOutput:\nExit code: 1', 0],
	['Output:\nExit code: 1', 0],
])('three results of %j make %i findings', async (output, findings) => {
	const tries = [1, 2, 3].flatMap((n) => [call(n, `c${n}`, 'shell'), result(n, `c${n}`, output)]);
	expect((await read([header(0, 's1'), prompt(0), tries])).at(4).findings[1]).toBe(findings);
});

test('a session’s file brings its sub-agents, and waiting for them is no stall', async () => {
	const {json, at} = await read(
		[header(0, 's1'), prompt(0), call(1, 'c1', 'wait_agent')],
		[childHeader(1, 't1', 's1'), prompt(1), call(2, 'c2', 'wait', {ids: ['t2']})],
		[childHeader(2, 't2', 't1'), prompt(2), answer(30)],
		[
			header(2, 't3', {source: {subagent: {other: 'guardian'}}, parent_thread_id: 's1'}),
			prompt(2),
			count(3, [5, 0, 5]),
		],
		[header(0, 'unrelated'), prompt(0)],
	);
	expect(json(20).agents.map(({id, name, parent, state}) => [id, name, parent, state])).toEqual([
		['t2', 'nick-t2', 't1', 'stalled'],
		['s1', 'main', null, 'working'],
		['t1', 'nick-t1', 's1', 'working'],
	]);
	expect(at(30)).toMatchObject({nudges: 0, open: ['t1'], completed: 1, tokens: [5, 5, 0, 0]});
});

describe('a fork’s copied history is skipped', () => {
	const history = [prompt(0), count(1, [100, 0, 1]), answer(1), prompt(2), answer(3)].flat();
	const copy = history.map((line) => ({...line, timestamp: stamp(10)}));
	const own = [
		prompt(11),
		count(11, [100, 0, 1]),
		count(12, [200, 0, 2], [300, 0, 3]),
		answer(12),
	].flat();
	const forkHeader = (fields) => header(10, 's2', {forked_from_id: 's1', ...fields});
	const without = (lines, field) =>
		lines.map((line) => ({...line, payload: {...line.payload, [field]: undefined}}));
	const numbered = (lines) => lines.map((line, ordinal) => ({...line, ordinal}));

	test.each([
		[
			'by its parent’s turns',
			[forkHeader(), without(copy, 'started_at'), own],
			[header(0, 's1'), history],
		],
		['by when its turns began', [forkHeader(), copy, own]],
		[
			'by its ordinals',
			numbered([
				header(10, 's2', {subagent_history_start_ordinal: copy.length + 1}),
				...copy,
				...own,
			]),
		],
		[
			'by when it was written',
			[forkHeader(), header(10, 's1'), without(copy, 'started_at'), without(own, 'started_at')],
		],
	])('%s', async (_, ...rollouts) => {
		const {at} = await read(...rollouts);
		expect(at(10.5).states).toEqual({});
		expect(at(13)).toMatchObject({states: {s2: 'your_turn'}, nudges: 0, tokens: [200, 2, 0, 0]});
	});
});

test('a fork that marks no turns is told from its parent by prompts and running totals', async () => {
	const turn = (minute, message, last, total) => [
		event(minute, 'user_message', {message}),
		count(minute, last, total),
		event(minute, 'agent_message'),
	];
	const history = (minute) => [
		...turn(minute, 'One', [100, 0, 1]),
		...turn(minute + 1, 'Two', [200, 0, 2], [300, 0, 3]),
	];
	const {at} = await read(
		[
			header(10, 's2', {forked_from_id: 's1'}),
			history(11),
			turn(13, 'One', [5, 0, 5], [305, 0, 8]),
		],
		[header(0, 's1'), history(0)],
	);
	expect(at(12.5).states).toEqual({});
	expect(at(20)).toMatchObject({states: {s2: 'your_turn'}, nudges: 0, tokens: [5, 5, 0, 0]});
});
