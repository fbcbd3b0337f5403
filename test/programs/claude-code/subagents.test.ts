import {expect, test} from 'vitest';
import {figures, jsonAt, load} from '../../support/crew.ts';
import {minutes} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {readTranscripts, viewsOf} from '../../support/sessions.ts';
import {stepThrough} from '../../support/stepping.ts';
import {transcript, transcriptPath, writeTranscripts} from '../../support/transcripts.js';

const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const b = transcript('s1', {agentId: 'a2'});

test('a transcript and its sub-agents’ files, grown line by line, pass through each state', async () => {
	const place = scratch();
	const {look} = await stepThrough(place.write(transcriptPath(), ''));
	const script = [
		[s.prompt(0), 0, {s1: 'working'}],
		[s.call(1, 'c0', 'AskUserQuestion'), 1, {s1: 'waiting'}],
		[s.result(2, 'c0'), 2, {s1: 'working'}],
		[s.spawn(3, 'c1'), 3, {s1: 'working'}],
		[a.brief(3, 'c1'), 3, {s1: 'working', a1: 'working'}],
		[a.call(4, 'c2', 'Deploy'), 19, {s1: 'working', a1: 'stalled'}],
		[a.result(20, 'c2'), 20, {s1: 'working', a1: 'working'}],
		[a.call(21, 'c3', 'Write'), 22, {s1: 'working', a1: 'waiting'}],
		[a.result(23, 'c3'), 23, {s1: 'working', a1: 'working'}],
		[a.answer(24), 24, {s1: 'working', a1: 'idle'}],
		[s.returned(24, 'c1', 'a1'), 39, {s1: 'stalled', a1: 'idle'}],
		[s.spawn(40, 'c4'), 40, {s1: 'working', a1: 'idle'}],
		[s.returned(40, 'c4', 'a2', 'async_launched'), 40, {s1: 'working', a1: 'idle', a2: 'working'}],
		[b.brief(40, 'c4'), 40, {s1: 'working', a1: 'idle', a2: 'working'}],
		[s.answer(41), 41, {s1: 'working', a1: 'idle', a2: 'working'}],
		[b.call(42, 'c5', 'Deploy'), 57, {s1: 'working', a1: 'idle', a2: 'stalled'}],
		[s.notified(58, 'a2', 'killed'), 58, {s1: 'working', a1: 'idle', a2: 'idle'}],
		[s.answer(59), 119, {s1: 'idle', a1: 'idle', a2: 'idle'}],
	];
	let last;
	for (const [line, minute, states] of script) {
		writeTranscripts(place, [line]);
		last = figures(jsonAt(await look(), minutes(minute)));
		expect(last.states, `at minute ${minute}`).toEqual(states);
	}
	expect(last).toMatchObject({open: [], completed: 1, cancelled: 1, stalls: [0, 3], nudges: 0});
});

test('sub-agents are matched to their calls by the prompt, in whatever order they start', async () => {
	const nested = transcript('s1', {agentId: 'a3'});
	const {json} = await readTranscripts([
		s.prompt(0),
		s.spawn(1, 'c1', {name: 'ada', description: 'First'}, {id: 'm'}),
		s.spawn(1, 'c2', {subagent_type: 'Explore', description: 'Second'}, {id: 'm'}),
		b.brief(0.99, 'c2'),
		a.brief(2, 'c1'),
		a.spawn(3, 'c3', {description: 'Third'}),
		nested.prompt(3, 'A reworded brief'),
		nested.thinking(4),
	]);
	expect(json(5).agents.map(({id, name, parent}) => [id, name, parent])).toEqual([
		['a2', 'Explore', 's1'],
		['a1', 'ada', 's1'],
		['a3', 'engineer', 'a1'],
		['s1', 'main', null],
	]);
	expect(json(5).work.open.map(({title}) => title)).toEqual(['Second', 'First', 'Third']);
	expect(json(60).stalls.open.map(({agent}) => agent)).toEqual(['a2', 'a3']);
});

test('a launch whose sub-agent has no file is running, and never a stall', async () => {
	const {at} = await readTranscripts([
		s.prompt(0),
		s.spawn(1, 'c1'),
		s.returned(1, 'c1', 'a1', 'async_launched'),
		s.answer(2),
		s.prompt(100),
		s.notifiedInTurn(101, 'a1'),
		s.answer(102),
	]);
	expect(at(90)).toMatchObject({states: {a1: 'working'}, open: ['a1']});
	expect(at(200)).toMatchObject({states: {a1: 'idle'}, completed: 1, stalls: [0, 0], nudges: 1});
});

test('an interrupt ends the sub-agents in the foreground only', async () => {
	const {at} = await readTranscripts([
		s.prompt(0),
		s.spawn(1, 'c1'),
		a.brief(1, 'c1'),
		s.returned(1, 'c1', 'a1', 'async_launched'),
		s.spawn(2, 'c2'),
		b.brief(2, 'c2'),
		s.interrupt(3),
	]);
	expect(at(3)).toMatchObject({states: {s1: 'working', a1: 'working', a2: 'idle'}, cancelled: 1});
});

test('a resumed sub-agent has a second run on the same work', async () => {
	const {at, agent} = await readTranscripts([
		s.prompt(0),
		s.spawn(1, 'c1'),
		a.brief(1, 'c1'),
		a.answer(2),
		s.returned(2, 'c1', 'a1'),
		a.prompt(5),
		a.answer(6),
	]);
	expect([3, 5, 6].map((minute) => at(minute).completed)).toEqual([1, 0, 1]);
	expect(agent(6, 'a1').runs).toBe(2);
});

test('warm-ups and compaction spend tokens but are not agents', async () => {
	const place = scratch();
	const write = (agentId, lines) =>
		place.write(transcriptPath(`agent-${agentId}`), lines(transcript('s1', {agentId})));
	write('w1', (warm) => [warm.answer(0)]);
	write('w2', (warm) => [warm.prompt(1, 'Warmup'), warm.answer(2)]);
	write('a1', (real) => [real.brief(1, 'c1'), real.answer(3)]);
	const compaction = transcript('s1', {agentId: 'acompact-1'});
	writeTranscripts(place, [
		s.prompt(0),
		s.spawn(1, 'c1'),
		compaction.prompt(1),
		compaction.text(2),
	]);
	const {at} = viewsOf(await load(place.at(transcriptPath())));
	expect(at(4).states).toEqual({s1: 'working', a1: 'idle'});
	expect(at(4).tokens).toEqual([5, 50, 0, 0]);
});

test('a sub-agent that is written into the session’s own file is told apart', async () => {
	const side = (line, uuid, parentUuid) => ({...line, isSidechain: true, uuid, parentUuid});
	const {at} = await readTranscripts([
		s.prompt(0),
		s.spawn(1, 'c1'),
		side(s.brief(1, 'c1'), 'u1', null),
		side(s.text(2), 'u2', 'u1'),
		s.result(3, 'c1'),
	]);
	expect(at(2).states).toEqual({s1: 'working', u1: 'working'});
	expect(at(3)).toMatchObject({states: {s1: 'working', u1: 'idle'}, nudges: 0, completed: 1});
});

test('a sub-agent’s file alone is named by its meta file', async () => {
	const place = scratch();
	const file = place.write(transcriptPath('s1', 'a1'), [a.brief(0, 'c1')]);
	place.write(
		transcriptPath('s1', 'a1').replace('.jsonl', '.meta.json'),
		'{"agentType":"Plan","description":"Sketch"}',
	);
	expect(viewsOf(await load(file)).json(1)).toMatchObject({
		agents: [{id: 'a1', name: 'Plan'}],
		work: {open: [{title: 'Sketch'}]},
	});
});

test('a prompt to the session counts as a nudge to a stalled sub-agent of a sub-agent', async () => {
	const nested = transcript('s1', {agentId: 'a3'});
	const {json} = await readTranscripts([
		s.prompt(0),
		s.spawn(1, 'c1'),
		a.brief(1, 'c1'),
		a.spawn(2, 'c3'),
		nested.brief(2, 'c3'),
		s.queued(20),
		nested.thinking(25),
	]);
	expect(json(26).nudges).toMatchObject({total: 1, stalls_nudged: 1, stalls_resumed: 1});
});
