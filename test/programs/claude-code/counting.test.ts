import {expect, test} from 'vitest';
import {load} from '../../support/crew.ts';
import {jsonLines, scratch} from '../../support/scratch.ts';
import {readTranscripts, viewsOf} from '../../support/sessions.ts';
import {transcript} from '../../support/transcripts.js';

const s = transcript();

test('a response counts once, at the greatest of each of its counts', async () => {
	const {at, agent} = await readTranscripts([
		s.prompt(0),
		s.thinking(1, {id: 'm', usage: [5, 1, 100, 1000]}),
		s.text(2, {id: 'm', usage: [5, 40, 100, 1000]}),
		s.answer(3, {id: 'm', usage: [4, 30, 100, 1000]}),
		s.text(4, {model: '<synthetic>', usage: [7, 7, 7, 7]}),
	]);
	expect(at(1).tokens).toEqual([5, 1, 100, 1000]);
	expect(at(5).tokens).toEqual([5, 40, 100, 1000]);
	expect(agent(5)).toMatchObject({model: 'opus', context_tokens: 1104});
});

test.each([
	['is left', [], 1],
	['goes on', [s.prompt(20), s.answer(21)], 2],
])('a fork’s copy of a history counts once when the original %s', async (_, more, nudges) => {
	const history = [s.prompt(0), s.answer(1), s.prompt(2), s.answer(3)];
	const fork = transcript('s2');
	const {json, at, agent} = await readTranscripts([
		...history,
		...more,
		...history.map((line) => ({...line, sessionId: 's2', forkedFrom: {sessionId: 's1'}})),
		fork.prompt(10),
		fork.answer(11),
	]);
	expect(at(5).states).toEqual({s1: 'your_turn'});
	expect(json(30).nudges.by_recipient).toEqual({s1: nudges});
	expect(agent(30, 's1').tokens.output).toBe(10 + nudges * 10);
	expect(agent(30, 's2').tokens.output).toBe(10);
});

test('a sub-agent’s messages that are copied into its parent’s file count once', async () => {
	const a = transcript('s1', {agentId: 'a1'});
	const message = a.answer(2, {usage: [0, 500, 0, 0]});
	const {at, agent} = await readTranscripts([
		s.prompt(0),
		s.spawn(1, 'c1'),
		a.brief(1, 'c1'),
		s.line(2, 'progress', {data: {type: 'agent_progress', agentId: 'a1', message}}),
		message,
		s.returned(3, 'c1', 'a1'),
	]);
	expect(at(4).tokens).toEqual([1, 510, 0, 0]);
	expect(agent(4, 'a1').tokens.output).toBe(500);
});

test('todos are work: done, dropped or still open', async () => {
	const {json, at} = await readTranscripts([
		s.prompt(0),
		...s.todos(1, {A: 'in_progress', B: 'pending', C: 'pending'}),
		...s.todos(2, {B: 'in_progress', A: 'completed', C: 'pending'}),
		...s.todos(3, {A: 'completed', B: 'in_progress', D: 'pending'}),
	]);
	expect(at(1).open).toEqual(['s1.1', 's1.2', 's1.3']);
	expect(at(3)).toMatchObject({open: ['s1.2', 's1.4'], completed: 1, cancelled: 1});
	expect(json(20).stalls.open).toMatchObject([{agent: 's1', work: 's1.2'}]);
});

test('open todos last while their session works, however long that is', async () => {
	const hours = Array.from({length: 60}, (_, index) => 30 * (index + 1));
	const {at} = await readTranscripts([
		s.prompt(0),
		...s.todos(1, {A: 'pending'}),
		...hours.flatMap((minute) => [s.prompt(minute), s.answer(minute)]),
	]);
	expect(at(1800 + 24 * 60 - 1)).toMatchObject({open: ['s1.1'], lost: 0});
	expect(at(1800 + 24 * 60)).toMatchObject({open: [], lost: 1});
});

test('tasks are work that a session shares with its sub-agents', async () => {
	const a = transcript('s1', {agentId: 'a1'});
	const create = (id) => [
		s.call(1, `new-${id}`, 'TaskCreate', {subject: `Task ${id}`}),
		s.result(1, `new-${id}`, {task: {id}}),
	];
	const update = (by, minute, input) => [
		by.call(minute, `set-${minute}`, 'TaskUpdate', input),
		by.result(minute, `set-${minute}`),
	];
	const {json, at} = await readTranscripts([
		s.prompt(0),
		...create('1'),
		...create('2'),
		...update(s, 2, {taskId: '1', owner: 'ada'}),
		...update(s, 3, {taskId: '2', status: 'deleted'}),
		s.spawn(4, 'c1', {name: 'ada'}),
		a.brief(4, 'c1'),
		...update(a, 5, {taskId: '1', status: 'completed'}),
	]);
	expect(json(4).work.open[0]).toMatchObject({id: 's1#1', title: 'Task 1', producer: 'a1'});
	expect(at(5)).toMatchObject({open: ['a1'], completed: 1, cancelled: 1});
});

test('a session’s sprint is its branch, else its folder; equal labels are told apart', async () => {
	const begin = (id, fields) => transcript(id, fields).prompt(0);
	const {json} = await readTranscripts([
		begin('s1'),
		begin('s2'),
		begin('s3', {gitBranch: 'fix'}),
		begin('s4', {gitBranch: ''}),
	]);
	expect(json(1).agents.map(({name}) => name)).toEqual(['fix', 'main:s1', 'main:s2', 'shop']);
	expect(json(1).sprints.map(({id}) => id)).toEqual(['fix', 'main', 'shop']);
});

test('unknown lines pass without a word, and bad ones are counted', async () => {
	const file = scratch().write(
		'session.txt',
		`${jsonLines([
			{type: 'summary', summary: 'Earlier', leafUuid: 'x'},
			{type: 'from-the-future', timestamp: 7},
			s.prompt(0),
			{...s.prompt(1), timestamp: 'noon'},
			s.text(1, {usage: [-1, 0, 0, 0]}),
			{...s.prompt(1), message: {content: [null]}},
		])}{"type":"assis\n${jsonLines([s.answer(2)])}`,
	);
	const {inputs, at} = viewsOf(await load(file));
	expect(inputs.reports).toMatchObject([
		{format: 'claude-code', rows: 4, skipped: 4, warnings: []},
	]);
	expect(at(3)).toMatchObject({states: {s1: 'your_turn'}, nudges: 0, tokens: [1, 10, 0, 0]});
});

test('a result dated just before its call still answers it', async () => {
	const {at} = await readTranscripts([s.prompt(0), s.call(1, 'c1', 'Edit'), s.result(0.99, 'c1')]);
	expect(at(5).states.s1).toBe('working');
});

test('the prompt history is not taken for a transcript', async () => {
	const file = scratch().write('history.jsonl', [{display: 'Hi', timestamp: 1, sessionId: 's1'}]);
	expect((await load(file)).reports).toMatchObject([{format: undefined}]);
});

test('a relay’s one id for every response spans neither turns nor sessions', async () => {
	const other = transcript('s2');
	const reply = (by, minute, input) => by.answer(minute, {id: 'relay', usage: [input, 1, 0, 0]});
	const {at} = await readTranscripts([
		...[s.prompt(0), reply(s, 1, 100), s.prompt(2), reply(s, 3, 20)],
		...[other.prompt(2), reply(other, 3, 3)],
	]);
	expect(at(4).tokens).toEqual([123, 3, 0, 0]);
});

test('a fork’s copy under a new line id adds only what the original lacks', async () => {
	const original = s.answer(1, {id: 'm', usage: [5, 1, 0, 0]});
	const forkedFrom = {sessionId: 's1', messageUuid: original.uuid};
	const copy = {...transcript('s2').answer(1, {id: 'm', usage: [5, 30, 0, 0]}), forkedFrom};
	const {json} = await readTranscripts([s.prompt(0), original, copy]);
	expect(json(2).agents).toMatchObject([{id: 's1', tokens: {input: 5, output: 30}}]);
});

test('an advisor is billed on top, and the context is the last message’s or a compaction’s', async () => {
	const line = s.answer(1, {usage: [4, 60, 0, 200]});
	line.message.usage.iterations = [
		{type: 'message', input_tokens: 2, cache_read_input_tokens: 90},
		{type: 'advisor_message', model: 'sage', input_tokens: 1000, output_tokens: 9},
		{type: 'message', input_tokens: 2, cache_read_input_tokens: 110},
	];
	const {agent} = await readTranscripts([
		...[s.prompt(0), line, {...line, uuid: 'again'}],
		s.system(3, 'compact_boundary', {compactMetadata: {postTokens: 12}}),
	]);
	expect(agent(2)).toMatchObject({
		model: 'opus',
		context_tokens: 112,
		tokens: {input: 1004, output: 69},
	});
	expect(agent(3)).toMatchObject({state: 'your_turn', context_tokens: 12});
});
