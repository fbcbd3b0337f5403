import {expect, test} from 'vitest';
import {load} from '../../support/crew.ts';
import {minutes} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {viewsOf} from '../../support/sessions.ts';
import {track} from '../../support/tracking.ts';
import {transcript, transcriptPath, writeTranscripts} from '../../support/transcripts.js';

const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const day = 24 * 60;

const waiting = (minute, counts) => [s.answer(minute), s.system(minute, 'turn_duration', counts)];
const launched = [
	[s.prompt(0), s.spawn(1, 'c1'), s.returned(1, 'c1', 'a1', 'async_launched')],
	waiting(1.1, {pendingBackgroundAgentCount: 1}),
].flat();

test('a session works until it has answered its sub-agent’s result, and that is one long turn', () => {
	const {state, all, agent} = track([
		[launched, a.brief(1.1, 'c1'), a.thinking(10), a.thinking(20), a.answer(30)],
		[s.notified(30.01, 'a1'), waiting(30.1)],
	]);
	expect([2, 29, 30, 30.05].map((minute) => state(minute))).toEqual(Array(4).fill('working'));
	expect(agent(31)).toMatchObject({state: 'your_turn', runs: 1});
	expect(all('waits', 31)).toMatchObject([{note: {turnLength: minutes(30.1) - minutes(0)}}]);
	expect(all('stalls', 31)).toEqual([]);
});

test('a session that is never woken has its turn a minute after its sub-agent ends', () => {
	const {state} = track([launched, a.brief(1.1, 'c1'), a.answer(5)]);
	expect([state(5.9), state(6)]).toEqual(['working', 'your_turn']);
});

test('a session whose sub-agent is lost has no turn a day later', () => {
	const {at, all} = track([launched, a.brief(1.1, 'c1')]);
	expect(at(day + 2)).toMatchObject({states: {s1: 'idle', a1: 'idle'}, lost: 1});
	expect(all('waits', day + 2)).toEqual([]);
});

test('the count alone keeps a session working', () => {
	const {state} = track([s.prompt(0), waiting(1, {pendingWorkflowCount: 1})]);
	expect(state(120)).toBe('working');
});

const enqueued = (content) => s.line(5, 'queue-operation', {operation: 'enqueue', content});
const output = (status) => [
	s.call(5, 'c2', 'TaskOutput', {task_id: 'a1'}),
	s.result(5, 'c2', {task: {task_id: 'a1', status}}),
];

test.each([
	[
		'an agent notification',
		enqueued('<agent-notification><agent-id>a1</agent-id><status>completed</status>'),
		'idle',
	],
	['a queued notification', enqueued(s.notified(5, 'a1').message.content), 'idle'],
	['its output', output('completed'), 'idle'],
	['output while it runs', output('running'), 'working'],
	['a turn that counts no agent', [s.prompt(5), waiting(5)], 'idle'],
	['the session’s end', {type: 'cost-state', sessionId: 's1'}, 'idle'],
])('a background sub-agent after %s', (_, lines, expected) => {
	expect(track([launched, lines]).state(6, 'a1')).toBe(expected);
});

test('a workflow’s notification ends its own agents, whatever its status', async () => {
	const place = scratch();
	const launch = (id) => [
		s.call(1, id, 'Workflow'),
		s.result(1, id, {status: 'async_launched', taskId: `task-${id}`, runId: id}),
	];
	for (const [run, agentId] of [
		['w1', 'a1'],
		['w2', 'a2'],
	]) {
		const file = transcriptPath('s1', agentId).replace('subagents', `subagents/workflows/${run}`);
		place.write(file, [transcript('s1', {agentId}).prompt(2)]);
	}
	const ends = [
		s.notified(5, 'task-w1', 'failed'),
		s.answer(5),
		s.notified(9, 'task-w2'),
		s.answer(9),
	];
	writeTranscripts(place, [s.prompt(0), ...launch('w1'), ...launch('w2'), s.answer(1), ...ends]);
	const {at} = viewsOf(await load(place.at(transcriptPath())));
	expect([1.5, 6, 10].map((minute) => at(minute).states)).toEqual([
		{s1: 'working'},
		{s1: 'working', a1: 'idle', a2: 'working'},
		{s1: 'your_turn', a1: 'idle', a2: 'idle'},
	]);
});

const spawned = [
	[s.prompt(0), s.spawn(1, 'c1', {name: 'tester', prompt: 'Test it'})],
	[s.result(1, 'c1', {status: 'teammate_spawned', agent_id: 'tester@shop'}), s.answer(1.1)],
].flat();
const message = (text) =>
	`<teammate-message teammate_id="team-lead">\n${text}\n</teammate-message>`;

test.each([
	['a sub-agent’s file', a, 'a1'],
	['a session of its own', transcript('s2', {teamName: 'shop', agentName: 'tester'}), 's2'],
])('a teammate that writes %s is one agent under its lead', (_, mate, id) => {
	const {json, at} = track([
		spawned,
		[mate.prompt(2, message('Test it')), mate.thinking(2.1), mate.answer(5)],
		[mate.prompt(8, message('Again')), mate.answer(9)],
	]);
	expect(json(3).agents).toMatchObject([
		{id: 's1', state: 'working'},
		{id, name: 'tester', parent: 's1', state: 'working'},
	]);
	expect(at(6)).toMatchObject({states: {s1: 'your_turn', [id]: 'idle'}, open: []});
	expect(json(10).agents.find((agent) => agent.id === id)).toMatchObject({state: 'idle', runs: 2});
	expect(json(10).nudges.total).toBe(0);
});

test('a teammate that writes one file after another is still one agent', async () => {
	const place = scratch();
	const turn = (agentId, minute) => {
		const mate = transcript('s1', {agentId});
		const meta = transcriptPath('s1', agentId).replace('.jsonl', '.meta.json');
		place.write(meta, '{"agentType":"tester"}');
		return [mate.prompt(minute, message('Reworded')), mate.answer(minute + 1)];
	};
	const {json} = viewsOf(
		await load(writeTranscripts(place, [...spawned, ...turn('a1', 2), ...turn('a2', 5)])),
	);
	expect(json(9).agents).toMatchObject([{id: 's1'}, {id: 'a1', name: 'tester', runs: 2}]);
});

test('a teammate whose lead is not read is nobody’s turn', () => {
	const mate = transcript('s2', {teamName: 'shop', agentName: 'tester'});
	const {agent} = track([mate.prompt(0, message('Test it')), mate.answer(1)]);
	expect(agent(2, 's2')).toMatchObject({name: 'tester', state: 'idle'});
});

test('a teammate’s count of its own agents does not end the lead’s', () => {
	const mate = transcript('s2', {teamName: 'shop', agentName: 'tester'});
	const counts = [1, 0].map((count) =>
		mate.system(4, 'turn_duration', {pendingBackgroundAgentCount: count}),
	);
	const launch = [s.spawn(2, 'c2'), s.returned(2, 'c2', 'a1', 'async_launched'), s.answer(2)];
	const {state} = track([spawned, launch, mate.prompt(3, message('Test it')), counts]);
	expect(state(6, 'a1')).toBe('working');
});
