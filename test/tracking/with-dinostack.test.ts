import {describe, expect, test} from 'vitest';
import {snapshot} from '../support/command.ts';
import {jsonAt, load} from '../support/crew.ts';
import {complete, dino, hookStart, stamp, start} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {viewsOf} from '../support/sessions.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const steps = [10, 20, 30, 40];
const parent = [s.prompt(0), s.spawn(1, 'c1'), s.returned(61, 'c1', 'a1'), s.answer(62)];
const child = [
	a.brief(1, 'c1'),
	a.thinking(1.1),
	...steps.flatMap((minute) => [
		a.call(minute, `t${minute}`, 'Bash'),
		a.result(minute, `t${minute}`),
	]),
	a.answer(60),
];
const completion = complete(61, 'engineer', {task: 'T-1', agent_id: 'a1', tokens: {output: 777}});

function write(events, lines, place = scratch()) {
	return [place.write('shop/.agentic/events.jsonl', events), writeTranscripts(place, lines)];
}

const read = async (events, lines) => viewsOf(await load(write(events, lines)));

describe.each([
	['before the sub-agent starts', [start(0.9, 'engineer', {task: 'T-1', tool_use_id: 'c1'})]],
	['after it has started', [start(1.5, 'engineer', {task: 'T-1', tool_use_id: 'c1'})]],
	['with no id', [start(1.2, 'engineer', {task: 'T-1'})]],
	[
		'twice, the task coming second',
		[hookStart(1, 'engineer', {tool_use_id: 'c1'}), start(1.5, 'engineer', {task: 'T-1'})],
	],
])('a spawn that DinoStack logs %s', (_, starts) => {
	test('is one run under its role, with the transcript’s liveness and tokens', async () => {
		const {json, at, agent} = await read([...starts, completion], [...parent, ...child]);
		expect(at(50).states).toEqual({s1: 'working', engineer: 'working'});
		expect(at(50)).toMatchObject({open: ['T-1'], stalls: [0, 0], tokens: [6, 60, 0, 0]});
		expect(json(55).stalls.open).toMatchObject([{agent: 'engineer', work: 'T-1'}]);
		expect(at(70).states).toEqual({s1: 'your_turn', engineer: 'idle'});
		expect(at(70)).toMatchObject({completed: 1, stalls: [0, 1], tokens: [8, 80, 0, 0], nudges: 0});
		expect(agent(70, 'engineer')).toMatchObject({runs: 1, tokens: {output: 60}});
	});
});

test('a spawn that DinoStack logs only at its end is one run from its start', async () => {
	const {at, agent} = await read([completion], [...parent, ...child]);
	expect(at(50).states).toEqual({s1: 'working', engineer: 'working'});
	expect(at(70).states).toEqual({s1: 'your_turn', engineer: 'idle'});
	expect(at(70)).toMatchObject({completed: 1, stalls: [0, 1], tokens: [8, 80, 0, 0]});
	expect(agent(70, 'engineer').runs).toBe(1);
});

test('a spawn whose own transcript is missing keeps DinoStack’s tokens', async () => {
	const events = [start(1, 'engineer', {task: 'T-1', tool_use_id: 'c1'}), completion];
	const {at} = await read(events, parent);
	expect(at(70).states).toEqual({s1: 'your_turn', engineer: 'idle'});
	expect(at(70)).toMatchObject({completed: 1, tokens: [2, 797, 0, 0]});
});

test('the transcript ends a run of which DinoStack logs no completion', async () => {
	const {at} = await read([hookStart(1, 'engineer')], [...parent, ...child]);
	expect(at(50).states).toEqual({s1: 'working', engineer: 'working'});
	expect(at(3000)).toMatchObject({completed: 1, lost: 0, stalls: [0, 1]});
});

test('--agent takes the role or the sub-agent’s id', () => {
	const place = scratch();
	const events = [start(1, 'engineer', {task: 'T-1', tool_use_id: 'c1'})];
	const paths = write(events, [...parent, ...child], place);
	for (const name of ['engineer', 'a1']) {
		const {agents} = snapshot([...paths, '--at', stamp(30), '--agent', name], {place});
		expect(agents).toMatchObject([{id: 'engineer', running: 1}]);
	}
});

test('the conductor is the session, and the session’s total is not added to its tokens', async () => {
	const place = scratch();
	const other = transcript('s2');
	const total = {
		...dino(70, 'session_total', null, {session_uuid: 's2', tokens: {output: 500}}),
		session_uuid: 's2',
		developer_id: 'dev',
	};
	const lines = [s.prompt(0), s.answer(3), other.prompt(0), other.answer(1)];
	const paths = write([dino(2, 'conductor_overreach', null)], lines, place);
	const {json, at} = viewsOf(await load([...paths, place.write('shop/dev.jsonl', [total])]));
	expect(json(5).findings.open).toMatchObject([{agent: 's1', kind: 'protocol_drift'}]);
	expect(at(80).states).toEqual({s1: 'idle', s2: 'idle'});
	expect(at(80).tokens).toEqual([2, 20, 0, 0]);
});

test('a sub-agent that moves to a DinoStack task takes its findings along', async () => {
	const fails = (command, ...times) =>
		times.flatMap((at) => [a.call(at, `f${at}`, 'Bash', {command}), a.failure(at, `f${at}`)]);
	const passes = [a.call(12, 'ok', 'Bash'), a.result(12, 'ok')];
	const inputs = await load(
		write(
			[start(5, 'engineer', {task: 'T-1', tool_use_id: 'c1'})],
			[...parent, a.brief(1, 'c1'), ...fails('x', 2, 3, 4), ...fails('y', 7, 8, 9), ...passes],
		),
	);
	const findingsAt = (minute) => jsonAt(inputs, stamp(minute)).findings;
	const open = [{agent: 'engineer', work: 'T-1'}];
	expect([6, 10, 13].map(findingsAt)).toMatchObject([
		{open, total: 1},
		{open, total: 2},
		{open: [], total: 2},
	]);
});
