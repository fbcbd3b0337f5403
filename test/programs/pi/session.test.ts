import {expect, test} from 'vitest';
import {
	call,
	entry,
	failure,
	header,
	prompt,
	reply,
	result,
	sessionPath,
	usage,
} from '../../support/pi-sessions.js';
import {readSessionFiles} from '../../support/session-files.ts';
import {minutesBy} from '../../support/totals.ts';
import {marker} from '../../support/transcripts.js';

const read = (...lines) => readSessionFiles({[sessionPath()]: [header(0), ...lines]}, 's1');
const errorOf = (errorMessage) => reply(1, 'error', {errorMessage});
const takenBack = (minute, {id}) => entry(minute, 'context_edit', {targetId: id});

test.each([
	['a last reply', [reply(1)], 'your_turn'],
	['a reply that was cut short', [reply(1, 'length')], 'your_turn'],
	['an interrupt', [call(1, 'c'), result(1, 'c'), reply(1, 'aborted')], 'your_turn'],
	['an error', [failure(1, 400)], 'waiting (failed)'],
	['a refusal at a limit', [failure(1, 429)], 'waiting (limit)'],
	['an interrupt that is logged as an error', [errorOf('This operation was aborted')], 'your_turn'],
	['a status inside the message', [errorOf('Provider error (429): slow down')], 'waiting (limit)'],
	['words about a limit', [errorOf('You have hit your usage limit.')], 'waiting (limit)'],
	['a rate limit', [errorOf('{"type":"rate_limit_error"}')], 'waiting (limit)'],
	['a number that only holds 429', [errorOf('400: 14290 tokens are too many')], 'waiting (failed)'],
	['a question', [call(1, 'c', 'question')], 'waiting (question)'],
	['an answered question', [call(1, 'c', 'question'), result(2, 'c', 'question')], 'working'],
	['an edit that has not returned', [call(1, 'c', 'edit', {path: 'a.ts'})], 'working'],
])('after %s', async (_, lines, state) => {
	expect((await read(prompt(0), lines)).state(10)).toBe(state);
});

test('an error that is taken back is a retry, and never a wait', async () => {
	const error = failure(1, 429);
	const {state, all} = await read(prompt(0), error, takenBack(1.001, error), reply(2));
	expect([1, 1.001, 1.5, 2].map((minute) => state(minute))).toEqual([
		...['working', 'working', 'working'],
		'your_turn',
	]);
	expect(all('waits', 1.5)).toEqual([]);
});

test('a reply that follows an error with no prompt between shows that nobody was waited for', async () => {
	const {inputs, all} = await read(prompt(0), failure(1, 529), failure(2, 429), reply(4));
	expect(all('waits', 5).map(({kind}) => kind)).toEqual(['your_turn']);
	expect(minutesBy('agent', inputs, 4)).toEqual({s1: {working: 4}});
});

test('an error still waits when another line is hidden, and until the next prompt', async () => {
	const first = prompt(0);
	const {state, json} = await read(first, failure(1, 500), takenBack(2, first), prompt(5));
	expect([state(1.01), state(4), state(5)]).toEqual([
		'waiting (failed)',
		'waiting (failed)',
		'working',
	]);
	expect(json(4).needs_you).toMatchObject([{type: 'wait', reason: 'failed'}]);
});

test('a prompt is an intervention after a result, or if it was typed in the turn', async () => {
	const {json} = await read(
		[prompt(0), call(1, 'c'), result(3, 'c'), prompt(3, 2), reply(5)],
		[prompt(5, 4), reply(6), prompt(7), reply(8)],
	);
	expect(json(9).nudges).toMatchObject({total: 3, interventions: 2});
});

test('the recorded cost counts, side calls too, but only replies set the model and context', async () => {
	const {json, agent} = await read(
		entry(0, 'model_change', {modelId: 'router'}),
		prompt(0),
		reply(1, 'stop', {usage: usage(1, 2, 3, 4, 0.5), responseModel: 'house-2'}),
		entry(2, 'usage', {model: 'other', usage: usage(10, 0, 0, 0, 0.25)}),
		entry(3, 'compaction', {summary: marker, usage: usage(100, 0, 0, 0, 0.25)}),
		entry(4, 'branch_summary', {summary: marker, usage: usage(1000, 0, 0, 0, 1)}),
	);
	expect(json(5).tokens).toEqual({input: 1111, output: 2, cache_creation: 3, cache_read: 4});
	expect(json(5).cost).toMatchObject({usd: 2, unpriced_models: []});
	expect(agent(5)).toMatchObject({model: 'house-2', context_tokens: 10, state: 'your_turn'});
});

test('a cost of 0 is no price', async () => {
	expect((await read(prompt(0), reply(1))).json(2).cost.unpriced_models).toEqual(['house-1']);
});

test('it is named after its folder until the person names it', async () => {
	const {agent} = await read(prompt(0), reply(1), entry(2, 'session_info', {name: 'Checkout'}));
	expect([agent(1).name, agent(2).name]).toEqual(['shop', 'Checkout']);
});

test('a fork is a session of its own, without the lines that it copied', async () => {
	const copied = [prompt(0), reply(1)];
	const fork = [header(2, 's2', {parentSession: 'a'}), copied, prompt(3), reply(4)];
	const files = {[sessionPath()]: [header(0), copied], [sessionPath('s2')]: fork};
	const {at, agent} = await readSessionFiles(files, 's2');
	expect(at(5)).toMatchObject({nudges: 0, tokens: [2, 20, 0, 0]});
	expect([agent(1), agent(5).parent ?? null]).toEqual([undefined, null]);
});

test('a file of version 1 and its rewritten form count once', async () => {
	const lines = [header(0), prompt(0), reply(1), prompt(2), reply(3)];
	const old = lines.map(({id, parentId, ...line}, index) => (index ? line : {...line, id}));
	const {at} = await readSessionFiles({'old/a.jsonl': old, 'new/a.jsonl': lines});
	expect(at(5)).toMatchObject({nudges: 1, tokens: [2, 20, 0, 0]});
});

test('each result of the todo tool restates the list', async () => {
	const todos = (minute, done) => [
		call(minute, `t${minute}`, 'todo'),
		result(minute, `t${minute}`, 'todo', {
			details: {todos: [{text: 'Plan', done}, {text: 'Build'}]},
		}),
	];
	const {json} = await read(prompt(0), todos(1, false), todos(2, true));
	expect(
		json(1)
			.work.open.map(({title}) => title)
			.sort(),
	).toEqual(['Build', 'Plan']);
	expect(json(2).work).toMatchObject({open: [{title: 'Build'}], completed: 1});
});

test('one call that fails three times running is a finding', async () => {
	const fails = (at) => [call(at, `c${at}`), result(at, `c${at}`, 'bash', {isError: true})];
	const {json} = await read(prompt(0), [1, 2, 3].map(fails));
	expect([json(2).findings.total, json(3).findings.by_kind]).toEqual([0, {repeated_failure: 1}]);
});

test('two sessions that edit one file collide', async () => {
	const edits = (id, path) => [
		[header(0, id), prompt(0)],
		[call(1, 'c', 'edit', {path}), result(2, 'c', 'edit')],
	];
	const files = {'a.jsonl': edits('s1', 'a.ts'), 'b.jsonl': edits('s2', '/projects/shop/a.ts')};
	expect((await readSessionFiles(files)).json(3).findings.by_kind).toEqual({edit_collision: 1});
});

const child = (status, fields) => ({
	agent: 'scout',
	task: marker,
	status,
	messages: [reply(2, 'stop', {usage: usage(100, 0)}).message],
	usage: {input: 100, output: 0, cost: 0, turns: 1},
	...fields,
});
const spawn = (input) => call(1, 'c', 'subagent', input);
const returned = (minute, ...results) => result(minute, 'c', 'subagent', {details: {results}});
const childrenOf = ({agents}) => agents.filter(({parent}) => parent);

test('a sub-agent stalls after 30 minutes, its parent not at all, and its tokens count once', async () => {
	const lines = [spawn({agent: 'scout', task: marker}), returned(40, child('completed'))];
	const {json, state, at, kept} = await read(prompt(0), lines, reply(41));
	const states = [30, 32, 41].map((minute) => childrenOf(json(minute))[0].state);
	expect(states).toEqual(['working', 'stalled', 'idle']);
	expect(childrenOf(json(41))).toMatchObject([{name: 'scout', tokens: {input: 100}}]);
	expect([state(32), at(41).tokens[0]]).toEqual(['working', 102]);
	expect(await kept()).not.toContain(marker);
});

test('parallel tasks are a sub-agent each, and a chain is one', async () => {
	const steps = [{agent: 'scout'}, {agent: 'worker'}];
	const end = returned(5, child('completed'), child('failed', {messages: []}));
	const parallel = (await read(prompt(0), spawn({tasks: steps}), end)).json(6);
	const chain = (await read(prompt(0), spawn({chain: steps}), end)).json(6);
	const spent = (json) => childrenOf(json).map(({name, tokens}) => `${name} ${tokens.input}`);
	expect(spent(parallel).sort()).toEqual(['scout 100', 'worker 100']);
	expect(spent(chain)).toEqual(['scout+worker 200']);
});

test('a sub-agent whose call never returns ends with the next prompt', async () => {
	const {json} = await read(prompt(0), spawn({agent: 'scout'}), prompt(10), reply(11));
	expect(
		json(50)
			.agents.map(({state}) => state)
			.sort(),
	).toEqual(['idle', 'your_turn']);
});

test('bad lines are counted, and a file with no header goes by its name', async () => {
	const bad = [{...prompt(1), timestamp: 'soon'}, reply(1, 'stop', {usage: {input: -1}})];
	const files = {[sessionPath()]: [prompt(0), bad, entry(1, 'label'), reply(2)]};
	const {json, state} = await readSessionFiles(files, 's1');
	expect([json(3).sources[0].skipped, state(3)]).toEqual([2, 'your_turn']);
});
